"""cudasgm's alignment on real scenes, and what it and the camera put in the JSON."""

import collections
import re

import cv2
import numpy as np
import pytest
import yaml
from launching import SAMPLES, launch, read_lines, read_png, run_rig, write_png
from scoring import read_truth, score

# In rows, degrees and percent.
WORST = np.array([4, 0.3, 0.5])
BARREL = -0.1


def read_gray(path):
    return read_png(path, "L")


def views_of(scene):
    return [read_gray(scene / f"{side}.png") for side in ("left", "right")]


def range_of(scene):
    return 256 if scene.name == "jadeplant" else 128


def disturb(view, rows, degrees, percent):
    """Moves it down, turns it clockwise and enlarges it."""
    height, width = view.shape
    middle = ((width - 1) / 2, (height - 1) / 2)
    matrix = cv2.getRotationMatrix2D(middle, -degrees, 1 + percent / 100)
    matrix[1, 2] += rows
    return cv2.warpAffine(
        view, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def put_behind_lenses(views, folder):
    """Raw views, and the properties that rectify them into these again."""
    height, width = views[0].shape
    camera = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
    lens = np.array([BARREL, 0, 0, 0, 0])
    for name, offset in (("left", 0), ("right", -0.1 * width)):
        parts = {
            "camera_matrix": camera,
            "distortion_coefficients": lens[None],
            "rectification_matrix": np.eye(3),
            "projection_matrix": np.column_stack([camera, [offset, 0, 0]]),
        }
        info = {"image_width": width, "image_height": height, "distortion_model": "plumb_bob"} | {
            key: {"rows": len(part), "cols": len(part[0]), "data": part.flatten().tolist()}
            for key, part in parts.items()
        }
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(info))

    pixels = np.dstack(np.meshgrid(range(width), range(height))).astype(np.float32)
    sources = cv2.undistortPoints(pixels.reshape(-1, 1, 2), camera, lens, P=camera)
    raw = [
        cv2.remap(
            view,
            sources.reshape(pixels.shape),
            None,
            cv2.INTER_CUBIC,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for view in views
    ]
    return raw, f"calibration={folder}/left.yaml calibration-extra={folder}/right.yaml"


def watch(folder, pairs, properties, disparities=128):
    """Each pair's JSON line, and all warnings. It searches only the end of the range, for speed."""
    height, width = pairs[0][0].shape
    frames = [np.pad(np.vstack(pair), ((0, 0), (0, -width % 4))) for pair in pairs]
    np.stack(frames).tofile(folder / "video.raw")
    printed = launch(
        f"filesrc location={{folder}}/video.raw blocksize={frames[0].size} ! "
        f"video/x-raw,format=GRAY8,width={width},height={2 * height},framerate=10/1 ! "
        f"cudasgm layout=top-bottom output=view num-disparities=1 min-disparity={disparities - 1} "
        f"median=false speckle-size=0 {properties} ! "
        "visionjsonenc ! filesink location={folder}/out.json",
        env={"LC_ALL": "C"},
        folder=folder,
    )
    lines = read_lines(folder / "out.json")
    assert len(lines) == len(pairs)
    return lines, re.findall(r"WARNING: from element \S+ (.*)", printed.stdout + printed.stderr)


def move_truth(truth, correction):
    """The true disparities of the pair whose right view has had this correction."""
    height, width = truth.shape
    u = np.arange(width) - truth - (width - 1) / 2
    v = np.arange(height)[:, None] - (height - 1) / 2
    return truth + correction["scale"] * u - correction["roll"] * v


@pytest.mark.parametrize(
    ("name", "measure", "margin"), [("middlebury", "bad1", 1.0), ("kitti", "d1", 0.3)]
)
@pytest.mark.parametrize("calibrated", [False, True], ids=["rectified", "calibrated"])
def test_accuracy(backend, data, tmp_path, name, measure, margin, calibrated):
    errors = collections.defaultdict(list)
    for index, scene in enumerate(sorted(data(f"stereo/{name}").iterdir())):
        views = views_of(scene)
        truth, known = read_truth(scene)
        (left, right), files = put_behind_lenses(views, tmp_path) if calibrated else (views, "")
        # The eight scenes take the eight combinations of signs.
        disturbed = disturb(right, *WORST * [(-1) ** (index >> bit) for bit in range(3)])
        for case, view in [("off", right), ("undisturbed", right), ("disturbed", disturbed)]:
            picture, line = run_rig(
                write_png(tmp_path / "left.png", left),
                write_png(tmp_path / "right.png", view),
                tmp_path,
                f"backend={backend} num-disparities={range_of(scene)} output=disparity {files} "
                f"alignment={'off' if case == 'off' else 'correct'}",
            )
            found = picture.astype(np.uint16).view(np.int16)
            errors[case].append(score(found, truth, known)[measure])
            if case == "undisturbed":
                moved = move_truth(truth, line["alignment"]["correction"])
                errors["undisturbed, truth moved"].append(score(found, moved, known)[measure])

    means = {case: np.mean(scores) for case, scores in errors.items()}
    for case, scores in errors.items():
        print(f"{name}, {case}: {measure} {means[case]:.2f}", np.round(scores, 2))
    assert means["disturbed"] <= means["off"] + margin
    # The truth describes the views as they are, with their own errors. Pipes' right view is 0.2%
    # too small, and putting that right counts as 3 points of wrong disparities in that scene.
    assert means["undisturbed"] <= means["off"] + margin / 5
    assert means["undisturbed, truth moved"] <= means["off"]


def test_no_false_warning_on_pairs(backend, data, tmp_path):
    for scene in sorted(data("stereo").glob("*/*")):
        lines, warnings = watch(tmp_path, [views_of(scene)], f"backend={backend}", range_of(scene))
        assert warnings == [], scene
        assert lines[0]["alignment"]["row_error"] < 0.5


def read_drive(data, frames):
    folder = data("odometry/kitti07")
    return [
        [read_gray(path), read_gray(folder / "right" / path.name)]
        for path in sorted((folder / "left").iterdir())[frames]
    ]


def read_euroc(data):
    folder = data("rigs/euroc")
    pairs = [
        [read_gray(folder / f"{side}_{number:03}.png") for side in ("left", "right")]
        for number in range(10)
    ]
    files = f"calibration={folder}/cam0_sensor.yaml calibration-extra={folder}/cam1_sensor.yaml"
    return pairs, files


def test_no_false_warning_on_video(backend, data, tmp_path):
    for pairs, files in [(read_drive(data, slice(None)), ""), read_euroc(data)]:
        lines, warnings = watch(tmp_path, pairs, f"backend={backend} {files}")
        assert warnings == []
        assert max(line["alignment"]["row_error"] for line in lines) < 0.5


def test_rig_with_empty_borders(backend, data, tmp_path):
    folder = data("rigs/usb-720p")
    properties = (
        f"backend={backend} calibration={folder}/intrinsics.yml calibration-size=1280x720 "
        f"calibration-extra={folder}/extrinsics.yml calibration-unit=cm"
    )
    left, right = (read_gray(folder / f"{side}_01.png") for side in ("left", "right"))
    walls = np.random.default_rng(1).normal(170, 2, (2, *left.shape)).astype(np.uint8)
    # Its chessboard is at a disparity of about 200.
    for pair, faults, is_known in [
        ([left, right], [], True),
        (walls, [], False),
        ([left, walls[1]], ["right-covered"], False),
    ]:
        (line,), warnings = watch(tmp_path, [pair], properties, 256)
        assert line["alignment"]["faults"] == faults
        assert len(warnings) == len(faults)
        assert (line["alignment"]["row_error"] is not None) == is_known


@pytest.mark.parametrize("scene", ["kitti/000020", "middlebury/recycle"])
def test_faults_of_a_pair(backend, data, tmp_path, scene):
    left, right = views_of(data(f"stereo/{scene}"))
    noise = np.random.default_rng(1).normal(0, 3, (2, *left.shape))
    dark = (6 + noise).clip(0).astype(np.uint8)
    # Light through a finger or a lens cap.
    blurred = (cv2.GaussianBlur(right, (0, 0), 40) / 2 + noise[1]).clip(0).astype(np.uint8)
    cases = [
        ([left, disturb(right, 1, 0, 0)], 128, "rows", "alignment=correct"),
        ([left, disturb(right, 0, 0.3, 0)], 128, "rows", "alignment=correct"),
        ([right, left], 128, "swapped", "swap-views"),
        ([left, right], 32, "too-near", "num-disparities"),
        ([dark[0], right], 128, "left-covered", "left camera seems to be covered"),
        ([left, blurred], 128, "right-covered", "right camera seems to be covered"),
        ([left, disturb(right, 70, 0, 0)], 128, "unmatched", "calibration"),
    ]
    for pair, disparities, fault, words in cases:
        (line,), warnings = watch(tmp_path, [pair], f"backend={backend}", disparities)
        assert line["alignment"]["faults"] == [fault]
        assert len(warnings) == 1
        assert words in warnings[0]

    (line,), warnings = watch(tmp_path, [dark], f"backend={backend} alignment=correct")
    assert warnings == []
    assert line["alignment"]["row_error"] is None
    assert not any(line["alignment"]["correction"].values())


def test_frozen_camera(backend, data, tmp_path):
    drive = read_drive(data, slice(12))
    pairs = [[left, drive[0][1]] for left, _ in drive]
    lines, warnings = watch(tmp_path, pairs, f"backend={backend}")
    assert lines[-1]["alignment"]["faults"] == ["right-frozen"]
    assert len(warnings) == 1
    assert "right camera seems to be frozen" in warnings[0]


def corrections_of(lines):
    """In the units of disturb()."""
    corrections = [line["alignment"]["correction"] for line in lines]
    return np.array([[c["shift"], np.degrees(c["roll"]), 100 * c["scale"]] for c in corrections])


def test_knock_while_driving(backend, data, tmp_path):
    pairs = read_drive(data, slice(19))
    for pair in pairs[9:]:
        pair[1] = disturb(pair[1], *WORST)
    lines, warnings = watch(tmp_path, pairs, f"backend={backend} alignment=correct")
    before, after = corrections_of(lines)[[8, 18]]
    assert (np.abs(after - before - WORST) < [0.15, 0.02, 0.07]).all()
    assert warnings == []


def test_steady_on_a_still_rig(backend, data, tmp_path):
    pairs, files = read_euroc(data)
    lines, _ = watch(tmp_path, pairs, f"backend={backend} alignment=correct {files}")
    assert (np.ptp(corrections_of(lines), axis=0) < [0.03, 0.005, 0.02]).all()
    assert lines[-1]["alignment"]["row_error"] < 0.1


def describe_camera(folder, properties):
    black = np.zeros((94, 168), np.uint8)
    return watch(folder, [[black, black]], f"backend=cpu {properties}", 1)[0][0]


def test_center(tmp_path):
    camera = describe_camera(tmp_path, "focal-length=100 baseline=0.1 center-x=70.25")["camera"]
    assert (camera["center_x"], camera["center_y"]) == (70.25, 46.5)
    camera = describe_camera(tmp_path, "focal-length=100 baseline=0.1 center-y=0")["camera"]
    assert (camera["center_x"], camera["center_y"]) == (83.5, 0)
    assert camera["rotation"] == np.eye(3).flatten().tolist()


def test_rotation(tmp_path):
    left, right = SAMPLES / "ros-left.yaml", SAMPLES / "ros-right.yaml"
    line = describe_camera(tmp_path, f"alignment=off calibration={left} calibration-extra={right}")
    stored = yaml.safe_load(left.read_text())["rectification_matrix"]["data"]
    assert line["camera"]["rotation"] == pytest.approx(stored, abs=1e-9)
    assert "alignment" not in line
