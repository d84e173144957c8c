"""Records this build as the release that it says it is. `./dev record-release` runs this."""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import compat_outputs as outputs
import compat_surface as surface
from launching import ROOT


def write_table(path, table):
    path.write_text("".join(surface.format_line(*row) + "\n" for row in table.items()))


def freeze_headers(folder):
    for header in (ROOT / "include").rglob("*.h"):
        frozen = folder / header.relative_to(ROOT)
        frozen.parent.mkdir(parents=True, exist_ok=True)
        lines = surface.strip_comments(header.read_text()).splitlines()
        frozen.write_text("".join(line.rstrip() + "\n" for line in lines if line.strip()))


def record_outputs(folder, scratch):
    digests = {
        name: outputs.digest(outputs.run_case(description, "cpu", scratch))
        for name, description in outputs.EXACT.items()
    }
    write_table(folder / "outputs.txt", digests)
    for name, description in outputs.JSON.items():
        shutil.copy(outputs.run_case(description, "cpu", scratch), folder / f"{name}.jsonl")
    for name in outputs.APPROXIMATE:
        shutil.copy(outputs.run_approximate(name, "cpu", scratch), folder / f"{name}.png")


def main():
    release = re.search(r"Version +(\S+)", surface.run("gst-inspect-1.0", "cudavision"))[1]
    if release in surface.RELEASES:
        sys.exit(f"{release} is recorded already: raise the version in meson.build first")
    if not surface.has_cuda():
        sys.exit("A release is recorded from a build with CUDA, which has all the caps")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, release)
        freeze_headers(folder)
        for name, describe in surface.PARTS.items():
            try:
                write_table(folder / f"{name}.txt", describe())
            except surface.Unavailable as reason:
                sys.exit(f"Cannot record {name}: {reason}")
        record_outputs(folder, Path(scratch))
        shutil.copytree(folder, surface.RECORDS / release)
    (surface.RECORDS / "releases.txt").write_text("\n".join([*surface.RELEASES, release, ""]))
    print(f"Recorded {surface.RECORDS / release}")


if __name__ == "__main__":
    main()
