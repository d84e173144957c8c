"""cudatrack and visionodometry, on public scenes and on stereotestsrc's room."""

import re

import cv2
import numpy as np
import pytest
from launching import launch, read_lines, refusal
from scipy.spatial.transform import Rotation

ROOM = "focal-length=512 baseline=0.1 num-disparities=64"


def find_poses(sources, matcher, backend, folder, options="", **paths):
    """The JSON lines of the whole chain, and what gst-launch-1.0 printed."""
    run = launch(
        f"{options} cudasgm name=s backend={backend} {matcher} output=view ! "
        f"cudafast backend={backend} ! cudatrack backend={backend} ! "
        f"visionodometry backend={backend} ! visionjsonenc ! filesink location={{out}} {sources}",
        out=folder / "poses.json",
        **paths,
    )
    return read_lines(folder / "poses.json"), run.stdout


def as_matrices(poses):
    matrices = np.tile(np.eye(4), (len(poses), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat([pose["orientation"] for pose in poses]).as_matrix()
    matrices[:, :3, 3] = [pose["position"] for pose in poses]
    return matrices


def steps_of(matrices):
    return np.linalg.inv(matrices[:-1]) @ matrices[1:]


def step_errors(poses, truth):
    """In metres and radians, in the axes of the covariance."""
    found, true = steps_of(as_matrices(poses)), steps_of(truth)
    turns = Rotation.from_matrix(found[:, :3, :3] @ true[:, :3, :3].transpose(0, 2, 1))
    return np.hstack([(found - true)[:, :3, 3], turns.as_rotvec()])


def score_tracks(scene, starts, ends):
    """The percent of all that end within a pixel, and of those found that are over 3 off."""
    flow = cv2.imread(str(scene / "flow.png"), cv2.IMREAD_UNCHANGED)[
        tuple(starts.astype(int).T[::-1])
    ]
    errors = np.linalg.norm(starts + (flow[:, :0:-1] - 32768.0) / 64 - ends, axis=1)[flow[:, 0] > 0]
    return 100 * np.mean(errors <= 1), 100 * np.mean(errors[~np.isnan(errors)] > 3)


def track_with_opencv(scene, starts):
    frames = [
        cv2.cvtColor(cv2.imread(str(scene / f"frame{i}.png")), cv2.COLOR_BGR2GRAY) for i in (0, 1)
    ]
    ends, forth, _ = cv2.calcOpticalFlowPyrLK(*frames, starts, None)
    returns, back, _ = cv2.calcOpticalFlowPyrLK(*frames[::-1], ends, None)
    is_near = np.linalg.norm(returns - starts, axis=1, keepdims=True) <= 1
    return np.where(forth & back & is_near, ends, np.nan)


def test_tracks_are_better_than_opencv_s(backend, data, tmp_path):
    scores = []
    for scene in sorted(data("flow").iterdir()):
        launch(
            "multifilesrc location={scene}/frame%d.png caps=image/png,framerate=10/1 ! pngdec ! "
            f"cudafast backend={backend} max-corners=1000 ! "
            f"cudatrack backend={backend} max-tracks=1000 spacing=0 ! visionjsonenc ! "
            "filesink location={out}",
            scene=scene,
            out=tmp_path / "out.json",
        )
        first, second = (
            {track["id"]: (track["x"], track["y"]) for track in line["tracks"]}
            for line in read_lines(tmp_path / "out.json")
        )
        starts = np.array(list(first.values()), np.float32)
        ours = np.array([second.get(key, (np.nan, np.nan)) for key in first])
        scores.append(
            [score_tracks(scene, starts, e) for e in (ours, track_with_opencv(scene, starts))]
        )
    (good, wrong), (peer_good, peer_wrong) = np.mean(scores, axis=0)
    print(f"good {good:.1f}%, wrong {wrong:.2f}%; OpenCV {peer_good:.1f}%, {peer_wrong:.2f}%")
    assert good >= peer_good
    assert wrong <= 0.8 * peer_wrong


def test_a_still_rig_keeps_its_tracks_and_its_place(backend, data, tmp_path):
    cameras = " ".join(
        f"multifilesrc location={{rig}}/{side}_%03d.png loop=true num-buffers=60 "
        f"caps=image/png,framerate=20/1 ! pngdec ! s.sink_{side}"
        for side in ("left", "right")
    )
    matcher = "num-disparities=64 calibration={rig}/cam0_sensor.yaml "
    matcher += "calibration-extra={rig}/cam1_sensor.yaml"
    lines, _ = find_poses(cameras, matcher, backend, tmp_path, rig=data("rigs/euroc"))
    lasting = sum(track["age"] == 59 for track in lines[59]["tracks"]) / len(lines[0]["tracks"])
    farthest = max(np.linalg.norm(line["pose"]["position"]) for line in lines)
    print(f"{100 * lasting:.1f}% last, {1000 * farthest:.2f} mm away")
    assert lasting >= 0.95
    assert farthest < 0.002


def test_a_drive(backend, data, tmp_path):
    drive = data("odometry/kitti07")
    cameras = " ".join(
        f"multifilesrc location={{drive}}/{side}/%06d.jpg caps=image/jpeg,framerate=10/1 ! "
        f"jpegdec ! s.sink_{side}"
        for side in ("left", "right")
    )
    lines, _ = find_poses(cameras, "calibration={drive}/calib.txt", backend, tmp_path, drive=drive)
    poses = [line["pose"] for line in lines]
    truth = np.insert(np.loadtxt(drive / "poses.txt").reshape(-1, 3, 4), 3, (0, 0, 0, 1), axis=1)
    truth = np.linalg.inv(truth[0]) @ truth
    metres, radians = np.linalg.norm(step_errors(poses, truth).reshape(-1, 2, 3), axis=2).mean(
        axis=0
    )
    length = np.linalg.norm(steps_of(truth)[:, :3, 3], axis=1).sum()
    drift = np.linalg.norm(poses[-1]["position"] - truth[-1, :3, 3]) / length
    print(
        f"{1000 * metres:.2f} mm, {np.degrees(radians):.4f} degrees, {100 * drift:.2f}% of "
        f"{length:.1f} m"
    )
    assert metres <= 0.0095
    assert np.degrees(radians) <= 0.035
    assert drift <= 0.012


def film(source, folder):
    """The room's frames, and the camera's true poses."""
    launch(
        f"stereotestsrc {source} ! tee name=t ! queue ! filesink location={{folder}}/frames "
        "t. ! queue ! visionjsonenc ! filesink location={folder}/truth",
        folder=folder,
    )
    truth = as_matrices([line["pose"] for line in read_lines(folder / "truth")])
    return np.fromfile(folder / "frames", np.uint8).reshape(-1, 480, 1280), truth


def find_poses_in(frames, backend, folder):
    frames.tofile(folder / "frames")
    source = "filesrc location={frames} ! rawvideoparse format=gray8 width=1280 height=480 ! s."
    lines, printed = find_poses(
        source, f"layout=side-by-side {ROOM}", backend, folder, "-m", frames=folder / "frames"
    )
    return [line["pose"] for line in lines], re.findall(
        r"visionodometry, state=\(string\)(\w+)", printed
    )


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        pytest.param("camera=turn num-buffers=20", slice(None), id="turning"),
        pytest.param(
            "camera=fly num-buffers=30",
            [0, 1, 2, 7, 8, 12, 13, 14, 20, 24, 29],
            id="dropped-frames",
        ),
        pytest.param("camera=fly passer-by=true num-buffers=20", slice(None), id="passer-by"),
        pytest.param("camera=shake passer-by=true num-buffers=60", slice(None), id="shaking"),
    ],
)
def test_motion_in_the_room(backend, tmp_path, source, kept):
    frames, truth = film(source, tmp_path)
    poses, messages = find_poses_in(frames[kept], backend, tmp_path)
    errors = step_errors(poses, truth[kept])
    covariances = np.reshape([pose["covariance"] for pose in poses[1:]], (-1, 6, 6))
    surprise = np.einsum("ni,nij,nj->n", errors, np.linalg.inv(covariances), errors)
    print(f"at most {1000 * abs(errors[:, :3]).max():.1f} mm, and {surprise.max():.1f} variances")

    assert messages == []
    assert abs(errors[:, :3]).max() < 0.005
    assert np.degrees(abs(errors[:, 3:]).max()) < 0.1
    # With six degrees of freedom, one step in a thousand is over the limit by chance.
    assert 0.1 < surprise.max() < 22.5
    np.testing.assert_allclose(
        as_matrices([p["step"] for p in poses[1:]]), steps_of(as_matrices(poses)), atol=1e-9
    )


@pytest.mark.parametrize("cover", ["black", "noise"])
def test_too_little_to_see(backend, tmp_path, cover):
    frames, truth = film("camera=fly num-buffers=14", tmp_path)
    frames[5:8] = np.random.default_rng(1).integers(
        0, 256 if cover == "noise" else 1, frames[5:8].shape
    )
    poses, messages = find_poses_in(frames, backend, tmp_path)

    assert messages == ["lost", "tracking"]
    assert [pose["state"] for pose in poses] == ["tracking"] * 5 + ["lost"] * 4 + ["tracking"] * 5
    for pose in poses[5:9]:
        assert (pose["position"], pose["orientation"]) == (
            poses[4]["position"],
            poses[4]["orientation"],
        )
        assert (pose["inliers"], pose["covariance"][0]) == (0, 1e6)
    assert abs(step_errors(poses[8:], truth[8:])).max() < 0.005


@pytest.mark.parametrize(
    ("elements", "remedy"),
    [
        ("cudatrack", "Put cudafast upstream"),
        ("cudasgm output=view ! cudafast ! cudatrack ! visionodometry", "Set calibration"),
        (f"cudasgm {ROOM} output=view ! cudafast ! visionodometry", "Put cudatrack upstream"),
    ],
)
def test_what_is_missing_is_named(elements, remedy):
    assert remedy in refusal(f"stereotestsrc num-buffers=1 ! {elements} ! fakesink")
