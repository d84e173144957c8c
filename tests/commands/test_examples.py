"""The manual's commands run, in the order of their pages."""

import importlib.util
import re
import shlex
import shutil

from commanding import gcv
from launching import ROOT


def test_commands(data, tmp_path):
    for picture in data("chessboard").glob("*.jpg"):
        shutil.copy(picture, tmp_path)
    names = "calibrate|inspect|depth" + "|record" * bool(importlib.util.find_spec("mcap_ros2"))
    text = "".join(
        (ROOT / page).read_text() for page in ("docs/commands.md", "docs/ros.md", "README.md")
    )
    for command in re.findall(rf"^gcv ((?:{names}) (?:'[^']*'|\\\n|.)*)", text, re.MULTILINE):
        gcv(*shlex.split(command.replace("\\\n", ""), comments=True), cwd=tmp_path)
    assert len(list((tmp_path / "depth").iterdir())) == 13
    assert (tmp_path / "cloud.ply").stat().st_size > 640 * 480
