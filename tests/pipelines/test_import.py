"""visionimport, and the files that other tools open."""

import cv2
import numpy as np
import pytest
from launching import HOLE, SAMPLES, launch, read_lines, read_png, refusal, write_png
from numpy.testing import assert_allclose, assert_array_equal

EVERY_VALUE = np.arange(1 << 16, dtype=np.uint16).reshape(256, 256)
SIXTEENTHS = EVERY_VALUE.view(np.int16)
PNG = "pngenc ! filesink location={out}"


def convert(values, elements, folder, name="out.png"):
    run = launch(
        f"filesrc location={{values}} ! pngdec ! {elements}",
        values=write_png(folder / "in.png", values),
        out=folder / name,
    )
    assert "WARNING" not in run.stdout
    return folder / name


def imported(values, properties, backend, folder):
    return read_png(convert(values, f"visionimport backend={backend} {properties} ! {PNG}", folder))


def test_our_disparity_comes_back_exactly(backend, tmp_path):
    found = imported(EVERY_VALUE, "input=disparity output=disparity", backend, tmp_path)
    assert_array_equal(found, EVERY_VALUE)


def test_disparity_in_other_steps(backend, tmp_path):
    found = imported(EVERY_VALUE, "input=disparity scale=0.125 output=disparity", backend, tmp_path)
    doubled = 2 * EVERY_VALUE.astype(int)
    assert_array_equal(
        found.astype(np.int16), np.where((doubled > 0) & (doubled < 32768), doubled, HOLE)
    )


@pytest.mark.parametrize("baseline", [0, 0.05])
def test_depth_keeps_the_documented_precision(backend, tmp_path, baseline):
    found = imported(
        EVERY_VALUE, f"focal-length=640 baseline={baseline} output=depth", backend, tmp_path
    )
    product = 640 * baseline or 200
    metres = EVERY_VALUE / 1000
    within = (metres >= 0.1) & (metres <= 60)
    bound = metres**2 / (32 * product - metres) + 0.0005
    assert (abs(found / 1000 - metres) <= bound + 1e-9)[within].all()
    assert found[0, 0] == 0
    assert baseline or (found == EVERY_VALUE)[within & (metres <= 1.75)].all()


def test_a_calibration_gives_the_camera(backend, tmp_path):
    """Middlebury's has an offset, so far depths get negative disparities."""
    depth = np.linspace(500, 9000, 94 * 168).astype(np.uint16).reshape(94, 168)
    properties = f"calibration={SAMPLES}/middlebury.txt"
    assert_allclose(
        imported(depth, f"{properties} output=depth", backend, tmp_path), depth, rtol=0.02
    )
    elements = (
        f"visionimport backend={backend} {properties} ! visionjsonenc ! filesink location={{out}}"
    )
    summary = read_lines(convert(depth, elements, tmp_path, "out.json"))[0]["disparity"]
    lowest, count = summary["min_disparity"], summary["num_disparities"]
    assert lowest <= summary["min"] < summary["max"] <= lowest + count - 1


@pytest.mark.parametrize("baseline", [0, 0.1])
def test_every_element_works_on_imported_depth(backend, tmp_path, baseline):
    on = f"backend={backend}"
    run = launch(
        "stereotestsrc camera=fly layout=left num-buffers=8 ! tee name=t "
        "t. ! queue ! visionjsonenc ! filesink location={folder}/truth "
        f"t. ! queue ! visionrender {on} output=depth keep-metas=false ! i.sink "
        f"t. ! queue ! visionrender {on} output=view keep-metas=false ! i.sink_color "
        f"visionimport name=i {on} focal-length=512 baseline={baseline} ! "
        "video/x-raw,format=GRAY8 ! "
        f"cudapermuto {on} mode=disparity ! cudadepthfilter {on} max-distance=20 ! "
        f"cudasegtree {on} regions=20 output=view ! cudafast {on} ! cudatrack {on} ! "
        f"visionodometry {on} ! visionjsonenc ! filesink location={{folder}}/found",
        folder=tmp_path,
    )
    truth, found = (read_lines(tmp_path / name)[-1] for name in ("truth", "found"))
    assert "WARNING" not in run.stdout
    assert_allclose(found["pose"]["position"], truth["pose"]["position"], atol=0.005)
    assert all(1 < region["distance"] < 7 for region in found["regions"])


@pytest.mark.parametrize(
    ("pipeline", "words"),
    [
        ("video/x-raw,format=GRAY16_LE ! visionimport ! fakesink", "Set focal-length"),
        ("video/x-raw,format=GRAY8 ! visionimport input=disparity ! fakesink", "not GRAY8"),
        (
            "video/x-raw,format=GRAY16_LE ! visionimport name=i input=disparity ! fakesink "
            "videotestsrc ! video/x-raw,width=64,height=48 ! i.sink_color",
            "sink_color is 64x48",
        ),
    ],
)
def test_refusals(pipeline, words):
    assert words in refusal(f"videotestsrc num-buffers=1 ! {pipeline}")


def test_kitti_png(backend, tmp_path):
    out = convert(
        EVERY_VALUE,
        f"visionimport backend={backend} input=disparity output=kitti ! {PNG}",
        tmp_path,
    )
    stored = cv2.imread(str(out), cv2.IMREAD_UNCHANGED)
    fits = (SIXTEENTHS >= 0) & (SIXTEENTHS < 16 * 256)
    assert_array_equal(stored, np.where(fits, np.maximum(16 * EVERY_VALUE, 1), 0))

    back = imported(stored, "input=disparity scale=0.00390625 output=disparity", backend, tmp_path)
    assert_array_equal(back.astype(np.int16), np.where(fits, SIXTEENTHS, HOLE))


def test_pfm(backend, tmp_path):
    values = EVERY_VALUE.reshape(128, 512)
    elements = (
        f"visionimport backend={backend} input=disparity ! visionpfmenc ! filesink location={{out}}"
    )
    stored = cv2.imread(str(convert(values, elements, tmp_path, "out.pfm")), cv2.IMREAD_UNCHANGED)
    assert_array_equal(
        stored.ravel(), np.where(SIXTEENTHS == HOLE, np.inf, SIXTEENTHS / 16).ravel()
    )


@pytest.mark.parametrize("step", [1, 7])
def test_clouds_with_a_step(backend, tmp_path, step):
    pypcd4, meshio = (pytest.importorskip(name) for name in ("pypcd4", "meshio"))
    random = np.random.default_rng(1)
    colors = random.integers(0, 256, (30, 45, 3), np.uint8)
    sixteenths = np.where(random.random((30, 45)) < 0.2, HOLE, random.integers(1, 900, (30, 45)))
    launch(
        "filesrc location={values} ! pngdec ! i.sink filesrc location={colors} ! pngdec ! "
        "i.sink_color "
        f"visionimport name=i backend={backend} input=disparity focal-length=50 baseline=0.2 ! "
        "tee name=t "
        f"t. ! queue ! visionpcdenc step={step} ! filesink location={{folder}}/out.pcd "
        f"t. ! queue ! visionplyenc step={step} ! filesink location={{folder}}/out.ply",
        values=write_png(tmp_path / "values.png", sixteenths.astype(np.uint16)),
        colors=write_png(tmp_path / "colors.png", colors),
        folder=tmp_path,
    )
    y, x = step * np.array(np.nonzero(sixteenths[::step, ::step] != HOLE))
    z = 160 / sixteenths[y, x]
    cloud = pypcd4.PointCloud.from_path(tmp_path / "out.pcd")
    points = cloud.numpy(("x", "y", "z"))
    assert_allclose(points, np.column_stack([(x - 22) * z / 50, (y - 14.5) * z / 50, z]), rtol=1e-6)
    assert_array_equal(cloud.decode_rgb(cloud.pc_data["rgb"].copy()), colors[y, x])
    assert_array_equal(meshio.read(tmp_path / "out.ply").points, points)


def test_lossless_video(tmp_path):
    launch(
        "stereotestsrc num-buffers=5 ! video/x-raw,width=320,height=120 ! "
        "cudasgm backend=cpu num-disparities=64 output=view ! tee name=t "
        "t. ! queue ! visionrender backend=cpu output=disparity ! filesink location={folder}/near "
        "t. ! queue ! visionrender backend=cpu output=disparity keep-metas=false ! "
        "pngenc compression-level=1 ! qtmux fragment-duration=100 ! filesink "
        "location={folder}/video.mov",
        folder=tmp_path,
    )
    launch(
        "filesrc location={folder}/video.mov ! qtdemux ! pngdec ! "
        "visionimport backend=cpu input=disparity output=disparity ! filesink "
        "location={folder}/far",
        folder=tmp_path,
    )
    near, far = (np.fromfile(tmp_path / name, np.int16) for name in ("near", "far"))
    assert near.size == 5 * 160 * 120
    assert_array_equal(far, near)
