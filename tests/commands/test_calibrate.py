"""gcv calibrate and gcv inspect."""

import re
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
from commanding import gcv
from launching import SAMPLES, launch, read_png

SIZE, BASELINE = (640, 480), 0.1
BOARD = ("--board", "9x6", "--square", "25mm")


def read_matrices(path):
    file = cv2.FileStorage(str(path), cv2.FILE_STORAGE_READ)
    assert (file.getNode("unit").string(), file.getNode("image_width").real()) == ("m", 640)
    return {name: file.getNode(name).mat() for name in ("K1", "D1", "K2", "D2", "R", "T")}


def assert_real_baseline(path):
    squares = np.linalg.norm(read_matrices(path)["T"]) / 0.025
    print(f"{squares:.4f} squares")
    assert squares == pytest.approx(3.328, rel=0.01)


def test_real_chessboard(data, tmp_path):
    folder, rig = data("chessboard"), tmp_path / "rig.yaml"
    printed = gcv("calibrate", *BOARD, "--output", rig, folder / "left*.jpg", folder / "right*.jpg")
    assert_real_baseline(rig)
    assert "That is good" in printed
    assert re.search(r"covered \d+%", printed)
    assert "Warning" not in printed + gcv("inspect", rig)

    picture = read_png(tmp_path / "rig-rectified.png")
    assert picture.shape == (480, 1280, 3)
    run = launch(
        "-q cudasgm name=s backend=cpu calibration={rig} num-disparities=256 alignment=off "
        "output=rectified ! "
        "pngenc ! filesink location={out} filesrc location={folder}/left01.jpg ! jpegdec ! "
        "s.sink_left "
        "filesrc location={folder}/right01.jpg ! jpegdec ! s.sink_right",
        rig=rig,
        folder=folder,
        out=tmp_path / "out.png",
    )
    assert run.stdout == ""
    rows = [
        cv2.findChessboardCorners(view.copy(), (9, 6))[1][:, 0, 1]
        for view in np.hsplit(read_png(tmp_path / "out.png", "L"), 2)
    ]
    assert np.median(abs(rows[0] - rows[1])) < 0.3


def test_bad_pairs_are_dropped(data, tmp_path):
    folder = shutil.copytree(data("chessboard"), tmp_path / "board", copy_function=shutil.copyfile)
    for name, change in {
        "03": lambda p: np.roll(p, 14, axis=0),
        "06": lambda p: p[::-1, ::-1],
        "08": lambda p: 0 * p,
    }.items():
        path = str(folder / f"right{name}.jpg")
        cv2.imwrite(path, change(cv2.imread(path)))
    printed = gcv("calibrate", *BOARD, folder / "left*.jpg", folder / "right*.jpg", cwd=tmp_path)
    assert re.search(r"Left out left03: it is [\d.]+ pixels off", printed)
    assert "left06: the board was found upside down" in printed
    assert "left08: no board in the right view" in printed
    assert_real_baseline(tmp_path / "rig.yaml")


def test_two_videos(data, tmp_path):
    for side in ("left", "right"):
        launch(
            f"multifilesrc location={{folder}}/{side}%02d.jpg start-index=1 "
            "caps=image/jpeg,framerate=5/1 ! "
            "jpegdec ! videoconvert ! jpegenc quality=98 ! matroskamux ! filesink location={out}",
            folder=data("chessboard"),
            out=tmp_path / f"{side}.mkv",
        )
    gcv("calibrate", *BOARD, "left.mkv", "right.mkv", cwd=tmp_path)
    assert_real_baseline(tmp_path / "rig.yaml")


def photograph(pattern, square, is_fisheye, folder):
    """A rig's views of a pattern that has `square` pixels for each 25 mm."""
    focal, random = (230 if is_fisheye else 520), np.random.default_rng(1)
    y, x = (np.indices((2 * SIZE[1], 2 * SIZE[0])) + 0.5) / 2 - np.reshape(
        SIZE[::-1], (2, 1, 1)
    ) / 2
    angle = np.hypot(x, y) / focal
    rays = np.dstack(
        [x, y, np.hypot(x, y) / np.tan(angle) if is_fisheye else np.full_like(x, focal)]
    )
    for number in range(14):
        turn = cv2.Rodrigues(random.uniform(-0.45, 0.45, 3))[0]
        middle = random.uniform((-0.03, -0.06, 0.42), (0.13, 0.06, 0.55)) * (
            1,
            1,
            0.45 if is_fisheye else 1,
        )
        for side, shift in (("left", 0), ("right", BASELINE)):
            hits = rays @ np.linalg.inv(np.column_stack([turn[:, :2], middle - (shift, 0, 0)])).T
            places = (
                hits[..., :2] / np.maximum(hits[..., 2:], 1e-6) * square / 0.025
                + np.array(pattern.shape[::-1]) / 2
            )
            view = cv2.remap(
                pattern, places.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=255
            )
            cv2.imwrite(
                str(folder / f"{side}{number}.png"),
                cv2.resize(view, SIZE, interpolation=cv2.INTER_AREA),
            )
    return focal


@pytest.mark.parametrize("lens", ["pinhole", "fisheye"])
@pytest.mark.parametrize("board", ["chessboard", "charuco"])
def test_a_known_rig(tmp_path, board, lens):
    options = ["--fisheye"] * (lens == "fisheye")
    if board == "chessboard":
        pattern = np.kron(np.indices((7, 10)).sum(axis=0) % 2, np.full((48, 48), 255)).astype(
            np.uint8
        )
    else:
        pytest.importorskip("cv2", "4.8")
        markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
        pattern = cv2.aruco.CharucoBoard((9, 6), 25, 18.75, markers).generateImage((9 * 48, 6 * 48))
        options += ["--marker", "18.75mm"]
    focal = photograph(pattern, 48, lens == "fisheye", tmp_path)
    printed = gcv("calibrate", *BOARD, *options, "left*.png", "right*.png", cwd=tmp_path)

    found = read_matrices(tmp_path / "rig.yaml")
    assert f"left lens is {lens}" in printed
    assert found["K1"][0, 0] == pytest.approx(focal, rel=0.02)
    np.testing.assert_allclose(found["T"].ravel(), (-BASELINE, 0, 0), atol=0.002)


def test_a_live_board_must_stand_still():
    from gcv.commands.boards import Sighting
    from gcv.commands.collector import Collector

    collector, corners = Collector(SIZE, needs_stillness=True), np.indices((2, 54, 2)).sum(axis=0)
    reasons = [
        collector.add(Sighting("", None, corners + shift)) for shift in (0, 9, 9.5, 9.5, 90, 90)
    ]
    assert [reason and reason.split()[-1] for reason in reasons] == [
        "moving",
        "moving",
        None,
        "before",
        "moving",
        None,
    ]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--board 8x8 --square 25mm left0[1-3].jpg right0[1-3].jpg", 1, "counts the inner corners"),
        ("--board 9x6 --square 25 left*.jpg right*.jpg", 2, "with its unit"),
        ("--board 9x6 --square 25mm left*.jpg right0*.jpg", 1, "13 left pictures, but 9"),
        ("--board 9x6 --square 25mm right*.jpg left*.jpg", 1, "Exchange LEFT and RIGHT"),
        ("--board 9x6 --square 25mm /dev/null /dev/zero", 1, "/dev/"),
    ],
)
def test_refusals(data, tmp_path, words, status, cause):
    assert cause in gcv(
        "calibrate",
        "-o",
        tmp_path / "rig.yaml",
        *words.split(),
        status=status,
        cwd=data("chessboard"),
    )


@pytest.mark.parametrize(
    ("module", "words", "remedy"),
    [
        ("cv2", ["calibrate", *BOARD, "a", "b"], "pip install 'opencv-python-headless"),
        ("mcap_ros2", ["record", "-o", "a", "b"], "pip install mcap-ros2-support"),
        ("rclpy", ["ros", "a"], "source /opt/ros"),
    ],
)
def test_a_missing_extra_names_its_command(module, words, remedy):
    program = f"import sys; sys.modules[{module!r}] = None; import gcv.__main__"
    run = subprocess.run(
        [sys.executable, "-B", "-c", program, *words], capture_output=True, text=True
    )
    assert run.returncode == 1
    assert remedy in run.stderr


def test_inspect(tmp_path):
    (tmp_path / "rig.txt").write_text(
        "P0: 700 0 600 0 0 700 180 0 0 0 1 0\nP1: 700 0 600 -350 0 700 180 0 0 0 1 0\n"
    )
    assert "calibration-size" in gcv("inspect", tmp_path / "rig.txt", status=1)
    printed = gcv("inspect", tmp_path / "rig.txt", "--calibration-size", "1200x360")
    for words in (
        "KITTI",
        "1200x360, rectified already",
        "0.5 m",
        "2.76 m with 128",
        "1% at 14 m",
        "81 by 29",
    ):
        assert words in printed
    assert "Kalibr" in gcv("inspect", SAMPLES / "kalibr.yaml")
