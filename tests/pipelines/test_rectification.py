"""Rectification against OpenCV, and on real rigs."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest
from launching import SAMPLES, run_rig, write_png

SIZE = (320, 240)
PERIOD = 16
QUICK = "num-disparities=1 output=rectified"


def random_rig(seed, terms):
    """Two cameras and their pose. No terms at all stands for a fisheye."""
    random = np.random.default_rng(seed)
    spread = [0.05, 0.02, 0.003, 0.003, 0.01, 0.02, 0.01, 0.01, *[0.003] * 4, 0.02, 0.02]
    rig = {
        "R": cv2.Rodrigues(random.normal(0, 0.03, 3))[0],
        "T": random.normal([-0.1, 0, 0], 0.004),
    }
    for side in "12":
        fx, fy, cx, cy = random.normal([260, 260, 160, 120] if terms else [170, 170, 160, 120], 4)
        rig["M" + side] = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        lens = (
            random.normal([-0.15] + [0] * 13, spread)[:terms]
            if terms
            else random.normal(0, 0.01, 4)
        )
        rig["D" + side] = lens.reshape((1, -1) if seed % 2 else (-1, 1))
    return rig


def save(path, **values):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for key, value in values.items():
        storage.write(key, value)
    storage.release()
    return path


def measure_maps(folder, properties, size=SIZE):
    """Where each rectified pixel came from, modulo PERIOD, as the phase of waves in the input."""
    phases = []
    for place in np.meshgrid(*map(np.arange, size)):
        wave = 127.5 + 127.5 * np.exp(2j * np.pi * place / PERIOD).view(float).reshape(
            *place.shape, 2
        )
        picture = np.dstack([wave.round(), np.full(place.shape, 255)]).astype(np.uint8)
        path = write_png(folder / "waves.png", picture)
        both, line = run_rig(path, path, folder, f"{QUICK} {properties}")
        phase = np.arctan2(both[..., 1] - 127.5, both[..., 0] - 127.5) * PERIOD / (2 * np.pi)
        phases.append(np.where(both[..., 2] > 0, phase, np.nan))
    return np.split(np.dstack(phases), 2, axis=1), line["camera"]


def opencvs_maps(rig, side, fisheye, *view):
    lens = rig["M" + side], rig["D" + side]
    if "xi" + side in rig:
        return cv2.omnidir.initUndistortRectifyMap(
            *lens, rig["xi" + side], *view, cv2.omnidir.RECTIFY_PERSPECTIVE
        )
    return (cv2.fisheye if fisheye else cv2).initUndistortRectifyMap(*lens, *view)


def assert_maps_match(measured, camera, rig, fisheye=False, size=SIZE):
    pinhole = np.array(
        [
            [camera["focal_x"], 0, camera["center_x"]],
            [0, camera["focal_y"], camera["center_y"]],
            [0, 0, 1],
        ]
    )
    no_lens = np.zeros(4)
    turns = cv2.stereoRectify(
        rig["M1"], no_lens, rig["M2"], no_lens, size, rig["R"], rig["T"][:, None]
    )[:2]
    for side, turn, ours in zip("12", turns, measured, strict=True):
        theirs = np.dstack(opencvs_maps(rig, side, fisheye, turn, pinhole, size, cv2.CV_32FC1))
        inside = ((theirs >= 0) & (theirs <= np.subtract(size, 1))).all(axis=2)
        outside = ((theirs < -0.6) | (theirs > np.subtract(size, 0.4))).any(axis=2)
        error = (ours - theirs + PERIOD / 2) % PERIOD - PERIOD / 2
        assert inside.mean() > 0.4
        assert np.linalg.norm(error[inside], axis=1).max() < 0.05
        assert np.isnan(ours[outside]).all()


@pytest.mark.parametrize("terms", [4, 5, 8, 12, 14, 0])
def test_maps_are_opencvs(backend, tmp_path, terms):
    rig = random_rig(terms, terms)
    name = "rig.xml" if terms % 4 else "rig.yml"
    path = save(tmp_path / name, **rig, fisheye_model=int(terms == 0), size=np.int32(SIZE))
    measured, camera = measure_maps(tmp_path, f"backend={backend} calibration={path}")
    assert_maps_match(measured, camera, rig, fisheye=terms == 0)
    assert not np.isnan(measured).any()


def test_omni_maps_are_opencvs(backend, tmp_path):
    if not hasattr(cv2, "omnidir"):
        pytest.skip("OpenCV has no omnidir module")
    rig = random_rig(2, 4)
    for side in "12":
        rig["xi" + side] = np.array([[0.9]])
        rig["M" + side][0, 1] = 0.5
    np.savez(tmp_path / "rig.npz", **rig, size=SIZE)
    measured, camera = measure_maps(tmp_path, f"backend={backend} calibration={tmp_path}/rig.npz")
    assert_maps_match(measured, camera, rig)
    assert not np.isnan(measured).any()


def test_kalibr_fisheye_is_opencvs(backend, data, tmp_path):
    path = data("calibration/kalibr/euroc_equidistant_camchain.yaml")
    chain = pytest.importorskip("yaml").safe_load(path.read_text())
    pose = np.array(chain["cam1"]["T_cn_cnm1"])
    rig = {"R": pose[:3, :3], "T": pose[:3, 3]}
    for side, camera in zip("12", chain.values(), strict=True):
        fx, fy, cx, cy = camera["intrinsics"]
        rig["M" + side] = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        rig["D" + side] = np.array(camera["distortion_coeffs"])
    measured, camera = measure_maps(tmp_path, f"backend={backend} calibration={path}", (752, 480))
    assert_maps_match(measured, camera, rig, fisheye=True, size=(752, 480))


def test_alpha_and_the_files_own_camera(tmp_path):
    rig = random_rig(1, 5)
    lenses = [rig[key] for key in ("M1", "D1", "M2", "D2")]
    own = cv2.stereoRectify(*lenses, SIZE, rig["R"], rig["T"][:, None], alpha=0.7)
    path = save(
        tmp_path / "rig.yml", **rig, **dict(zip(["R1", "R2", "P1", "P2"], own, strict=False))
    )
    for alpha in (-1, 0, 1):
        properties = f"backend=cpu calibration={path} rectify-alpha={alpha}"
        measured, camera = measure_maps(tmp_path, properties)
        theirs = (
            own
            if alpha < 0
            else cv2.stereoRectify(*lenses, SIZE, rig["R"], rig["T"][:, None], alpha=alpha)
        )
        assert_maps_match(measured, camera, rig)
        assert np.isnan(measured).any() == (alpha != 0)
        assert camera["focal_x"] == pytest.approx(theirs[2][0, 0], rel=1e-12 if alpha < 0 else 0.05)


def vertical_offset(left, right):
    """The median over SIFT matches that pass the ratio test."""
    (points, words), (others, other_words) = (
        cv2.SIFT_create().detectAndCompute(np.ascontiguousarray(view), None)
        for view in (left, right)
    )
    pairs = cv2.BFMatcher().knnMatch(words, other_words, k=2)
    good = [best for best, rival in pairs if best.distance < 0.7 * rival.distance]
    assert len(good) > 50
    return np.median([abs(points[m.queryIdx].pt[1] - others[m.trainIdx].pt[1]) for m in good])


@pytest.mark.parametrize(
    ("rig", "files", "limit"),
    [
        ("euroc", ("cam0_sensor.yaml", "cam1_sensor.yaml"), 0.25),
        ("usb-720p", ("intrinsics.yml", "extrinsics.yml"), 0.9),
    ],
)
def test_real_rigs_line_up(backend, data, tmp_path, rig, files, limit):
    folder = data(f"rigs/{rig}")
    properties = (
        f"backend={backend} calibration={folder / files[0]} calibration-extra={folder / files[1]}"
    )
    lefts = sorted(folder.glob("left*.png"))
    assert lefts
    for left in lefts:
        right = left.with_name(left.name.replace("left", "right"))
        both, _ = run_rig(left, right, tmp_path, f"{QUICK} {properties}")
        offset = vertical_offset(*np.split(both[..., :3], 2, axis=1))
        print(f"{left.name}: {offset:.3f} px")
        assert offset <= limit < vertical_offset(cv2.imread(str(left)), cv2.imread(str(right)))


@pytest.mark.parametrize(
    "name",
    ["basalt-1/euroc_ds_calib.json", "openvins-1/kalibr_imucam_chain.yaml", "orbslam-3/EuRoC.yaml"],
)
def test_other_tools_calibrations_of_euroc_line_up(data, tmp_path, name):
    left = min(data("rigs/euroc").glob("left*.png"))
    right = left.with_name(left.name.replace("left", "right"))
    properties = f"backend=cpu {QUICK} calibration={data('calibration-cases') / name}"
    both, _ = run_rig(left, right, tmp_path, properties)
    offset = vertical_offset(*np.split(both[..., :3], 2, axis=1))
    print(f"{name}: {offset:.3f} px")
    assert offset <= 0.25


@pytest.mark.parametrize(
    ("files", "more", "size", "focal", "baseline"),
    [
        (["opencv/stereo.xml"], "", (640, 480), 545.81318, 59.573462 / 545.81318),
        (
            ["ros/zed_left.yaml", "ros/zed_right.yaml"],
            "",
            (640, 360),
            348.19443,
            359.466975 / 696.388858,
        ),
        (["kitti/calib_cam_to_cam.txt"], "", (1242, 375), 721.5377, 387.5744 / 721.5377),
        (
            ["kitti/calib_cam_to_cam.txt"],
            "calibration-cameras=2,3",
            (1242, 375),
            721.5377,
            384.38148 / 721.5377,
        ),
        (["zed/SN1267.conf"], "", (672, 376), None, 0.12),
    ],
)
def test_tools_own_files(data, tmp_path, files, more, size, focal, baseline):
    black = write_png(tmp_path / "black.png", np.zeros(size[::-1], np.uint8))
    names = zip(["calibration", "calibration-extra"], files, strict=False)
    paths = " ".join(f"{key}={data('calibration') / name}" for key, name in names)
    camera = run_rig(black, black, tmp_path, f"backend=cpu {QUICK} {paths} {more}")[1]["camera"]
    assert camera["baseline"] == pytest.approx(baseline)
    assert camera["focal_x"] == (pytest.approx(focal) if focal else pytest.approx(350, rel=0.05))


def test_decimal_comma_locale(tmp_path):
    german = ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"]
    if not shutil.which("localedef") or subprocess.run(german, capture_output=True).returncode:
        pytest.skip("there is no German locale to compile")
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/locale", "decimal_point"], env=env) == b",\n"

    noise = write_png(
        tmp_path / "noise.png", np.random.default_rng(1).integers(0, 256, (94, 168), np.uint8)
    )
    for name in ("opencv.xml", "kalibr.yaml", "kitti.txt", "zed.conf", "middlebury.txt"):
        properties = f"backend=cpu {QUICK} calibration={SAMPLES / name} calibration-unit=2.5cm"
        picture, line = run_rig(noise, noise, tmp_path, properties, env)
        expected_picture, expected_line = run_rig(noise, noise, tmp_path, properties)
        np.testing.assert_array_equal(picture, expected_picture)
        assert line == expected_line
