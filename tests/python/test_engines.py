"""The engines on arrays: equal to the elements, wherever the arrays are."""

import copy
import gc
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import gcv
import numpy as np
import pytest
from launching import SAMPLES
from numpy.testing import assert_allclose, assert_array_equal

CAMERA = gcv.Camera(161.6, 161.6, 100.5, 74.5, 0.3168)
CHAIN = (
    "stereotestsrc camera=fly num-buffers=4 ! video/x-raw,width=404,height=150 ! "
    "cudasgm backend=cpu num-disparities=48 focal-length=161.6 baseline=0.3168 output=view ! "
    "cudapermuto backend=cpu mode=disparity ! cudafast backend=cpu orientation=true "
    "max-corners=300 ! "
    "cudasegtree backend=cpu regions=30 output=view ! cudatrack backend=cpu ! visionodometry "
    "backend=cpu"
)
FIELDS = {
    "disparity": "disparity confidence",
    "keypoints": "x y strength level",
    "tracks": "id x y previous_x previous_y disparity age",
    "regions": "labels area box centroid disparity color",
}


def test_equal_to_the_elements(library, pairs):
    """Results are compared last, so that a later call would have spoilt any that it shared."""
    sgm, refiner, tree = gcv.Sgm(num_disparities=48), gcv.Refiner(), gcv.Segtree(regions=30)
    fast, tracker = gcv.Fast(orientation=True, max_corners=300), gcv.Tracker()
    odometry, results = gcv.Odometry(CAMERA), []
    for pair in pairs:
        left, right = map(library.put, pair)
        found = {
            "disparity": refiner.refine(left, sgm.match(left, right)),
            "keypoints": fast.detect(left),
        }
        found["regions"] = tree.segment(left, found["disparity"])
        found["tracks"] = tracker.track(left, found["keypoints"], found["disparity"])
        results.append(found | {"pose": odometry.update(found["tracks"])})
    del sgm, refiner, tree, fast, tracker, odometry
    gc.collect()

    for found, frame in zip(results, gcv.frames(CHAIN), strict=True):
        for kind, names in FIELDS.items():
            for name in names.split():
                assert_array_equal(
                    library.get(getattr(found[kind], name)), getattr(getattr(frame, kind), name)
                )
        assert_allclose(library.get(found["keypoints"].angle), frame.keypoints.angle, atol=1e-3)
        assert_array_equal(
            library.get(found["regions"].level_labels(2)), frame.regions.level_labels(2)
        )
        assert_array_equal(found["pose"].position, frame.pose.position)
        assert_allclose(
            library.get(CAMERA.points(found["disparity"].disparity))[..., 2], frame.depth, rtol=1e-6
        )
        assert found["keypoints"].found == frame.keypoints.found > len(frame.keypoints) == 300
    assert frame.pose.state == "tracking"
    assert np.linalg.norm(frame.pose.position) > 0.05
    assert frame.regions.level_labels(-1).max() == 0


def test_disparity_is_pixels_with_nan_for_holes(library):
    right = np.random.default_rng(1).integers(0, 256, (40, 90), np.uint8)
    found = gcv.Sgm(num_disparities=16).match(
        library.put(np.roll(right, 7, axis=1)), library.put(right)
    )
    pixels = library.get(found.disparity)
    assert pixels.dtype == np.float32
    assert_allclose(pixels[:, 20:-5], 7, atol=0.2)
    assert np.isnan(pixels[:, :4]).all()


def test_sixteen_bits(pairs):
    plain = gcv.Sgm(num_disparities=32).match(*pairs[0])
    deep = gcv.Sgm(num_disparities=32, bit_depth=12).match(
        *(view.astype(np.uint16) << 4 for view in pairs[0])
    )
    assert_array_equal(deep.sixteenths, plain.sixteenths)


@pytest.mark.parametrize("layout", ["padded", "every-other", "transposed", "one-row"])
def test_strided_arrays(library, pairs, layout):
    views = [view[:1] if layout == "one-row" else view for view in pairs[0]]
    if layout == "every-other":
        strided = [library.put(view.repeat(2, axis=1))[:, ::2] for view in views]
    elif layout == "transposed":
        strided = [library.put(view.T.copy()).T for view in views]
    else:
        strided = [library.put(np.pad(view, 3))[3:-3, 3:-3] for view in views]
    sgm = gcv.Sgm(num_disparities=32)
    assert_array_equal(
        library.get(sgm.match(*strided).sixteenths),
        sgm.match(*map(np.ascontiguousarray, views)).sixteenths,
    )


def test_reversed_broadcast_and_read_only_arrays(pairs):
    gray = pairs[0][0][::-1, ::-1]
    color = np.broadcast_to(gray[..., None], (*gray.shape, 3))
    assert_array_equal(
        gcv.Segtree().segment(color).labels, gcv.Segtree().segment(color.copy()).labels
    )


GRAY = np.zeros((8, 12), np.uint8)


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        (lambda: gcv.Sgm().match(GRAY.astype(float), GRAY), TypeError, "left holds float64"),
        (lambda: gcv.Sgm().match(GRAY.astype(">u2"), GRAY), TypeError, "must hold uint8 or uint16"),
        (lambda: gcv.Sgm().match(GRAY, GRAY.tolist()), TypeError, "not a list"),
        (lambda: gcv.Sgm().match(GRAY, GRAY[1:]), gcv.InputError, "right has the shape"),
        (lambda: gcv.Sgm().match(GRAY[:0], GRAY[:0]), gcv.InputError, "left has the shape"),
        (lambda: gcv.Fast().detect(np.dstack([GRAY] * 3)), gcv.InputError, "must be grey"),
        (lambda: gcv.Fast().detect(np.zeros((1, 9000), np.uint8)), gcv.Error, "8192"),
        (lambda: gcv.Sgm(num_disparities=999).match(GRAY, GRAY), gcv.SettingsError, "999"),
        (lambda: gcv.Sgm(num_disparities=2**32 + 8), gcv.SettingsError, "out of range"),
        (lambda: gcv.Sgm(paths=4.5), TypeError, "paths cannot be 4.5"),
        (lambda: gcv.Sgm(census="best"), gcv.SettingsError, "not one of sparse"),
        (lambda: setattr(gcv.Sgm(), "disparities", 8), AttributeError, "no setting disparities"),
        (lambda: gcv.Segtree().segment(np.dstack([GRAY] * 2)), gcv.SettingsError, "channels"),
        (lambda: gcv.Refiner().refine(GRAY, GRAY), TypeError, "must be a gcv.Disparity"),
        (lambda: gcv.Lattice([1, 2]).build(np.zeros((4, 3))), gcv.SettingsError, "or 3 of them"),
        (lambda: gcv.Lattice().build(np.full((4, 3), np.nan)), gcv.InputError, "finite"),
        (lambda: gcv.Lattice().filter(np.zeros((4, 3))), gcv.SettingsError, "Call build"),
        (
            lambda: gcv.Crf().infer(GRAY, np.zeros((8, 12), np.float32)),
            gcv.InputError,
            "scores has",
        ),
        (lambda: gcv.Calibration.load("/no/rig.yaml"), gcv.SettingsError, "/no/rig.yaml"),
    ],
)
def test_refusals(call, exception, words):
    with pytest.raises(exception, match=words):
        call()


def test_settings_can_change_and_be_copied(pairs):
    sgm = gcv.Sgm(num_disparities=8)
    assert np.nanmax(sgm.match(*pairs[0]).disparity) <= 7
    sgm.num_disparities = 48
    assert np.nanmax(sgm.match(*pairs[0]).disparity) > 12
    assert_array_equal(
        copy.deepcopy(sgm).match(*pairs[0]).sixteenths, sgm.match(*pairs[0]).sixteenths
    )


def test_tracker_with_nothing_to_see_and_after_a_reset(library, pairs):
    fast, tracker = gcv.Fast(), gcv.Tracker()
    blank, view = library.put(0 * pairs[0][0]), library.put(pairs[0][0])
    tracks = tracker.track(blank, fast.detect(blank))
    assert len(library.get(tracks.x)) == 0
    assert gcv.Odometry(CAMERA).update(tracks).state == "lost"
    tracker.track(view, fast.detect(view))
    assert library.get(tracker.track(view, fast.detect(view)).age).max() == 1
    tracker.reset()
    assert library.get(tracker.track(view, fast.detect(view)).age).max() == 0


def test_rectifier(library, pairs):
    rig = gcv.Calibration.load(SAMPLES / "kalibr.yaml", view_size=(200, 112), alpha=1)
    source = (
        "stereotestsrc num-buffers=1 ! video/x-raw,width=400,height=112",
        "cudasgm name=s backend=cpu num-disparities=32 rectify-alpha=1 output=view",
    )
    (raw,), (expected,) = (
        gcv.frames(source[0]),
        gcv.frames(" ! ".join(source), {"s.calibration": SAMPLES / "kalibr.yaml"}),
    )
    rectifier = gcv.Rectifier(rig)
    views = rectifier.rectify(*map(library.put, np.hsplit(raw.picture, 2)))
    found = rectifier.mask(gcv.Sgm(num_disparities=32).match(*views))

    assert_array_equal(library.get(views[0]), expected.picture)
    assert_array_equal(library.get(found.sixteenths), expected.disparity.sixteenths)
    assert rig.camera == expected.camera
    assert copy.deepcopy(rectifier).calibration is rig
    with pytest.raises(gcv.InputError, match=r"view_size=\(202, 150\)"):
        rectifier.rectify(*map(library.put, pairs[0]))


def test_lattice_has_a_sigma_for_each_feature(library):
    random, sigmas = np.random.default_rng(1), (0.1, 30, 2)
    features = (random.random((30, 40, 3)) * sigmas * 5).astype(np.float32)
    values = np.dstack([np.sin(features / sigmas), np.ones((30, 40))]).astype(np.float32)
    sums = library.get(gcv.Lattice(sigmas).build(library.put(features)).filter(library.put(values)))

    points = (features / sigmas).reshape(-1, 3)
    exact = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2) @ values.reshape(-1, 4)
    assert abs((sums / sums[..., 3:]).reshape(-1, 4) - exact / exact[:, 3:]).mean() < 0.03


def test_lattice_is_differentiable(tensors):
    from gcv.torch import lattice_filter

    random, autograd = np.random.default_rng(1), tensors.module.autograd
    features = tensors.put(random.random((12, 3)))
    values = tensors.put(random.random((12, 2))).requires_grad_()
    lattice = gcv.Lattice([0.2, 0.3, 0.5]).build(features)
    assert autograd.gradcheck(lambda v: lattice_filter(lattice, v), values, atol=1e-7, rtol=1e-6)
    assert autograd.gradgradcheck(lambda v: lattice_filter(lattice, v) ** 2, values)
    # Or the check would pass without `reverse`.
    assert not lattice.filter(values).allclose(lattice.filter(values, reverse=True))

    total = lattice_filter(lattice, values).sum()
    lattice.build(features)
    with pytest.raises(gcv.SettingsError, match="built again"):
        total.backward()


@pytest.mark.parametrize("planar", [False, True])
def test_crf_follows_the_guide(library, planar):
    truth = np.tri(40, 50, dtype=np.uint8)
    scores = (np.eye(3)[truth] + np.random.default_rng(1).normal(0, 1, (40, 50, 3))).astype(
        np.float32
    )
    found = gcv.Crf(planar=planar).infer(
        library.put(200 * truth), library.put(np.moveaxis(scores, 2, 0) if planar else scores)
    )
    assert np.mean(library.get(found.labels) == truth) > 0.99
    assert_allclose(library.get(found.probabilities).sum(axis=0 if planar else 2), 1, atol=1e-5)


def test_threads_can_share_an_engine(library, pairs):
    sgm = gcv.Sgm(num_disparities=32)
    expected = [sgm.match(*pair).sixteenths for pair in pairs] * 4
    views = [[library.put(view) for view in pair] for pair in pairs] * 4
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: library.get(sgm.match(*pair).sixteenths), views))
    assert_array_equal(found, expected)


def test_the_gil_is_released(pairs):
    """Nothing else would make the other thread give way."""
    views, started = [np.tile(view, (4, 4)) for view in pairs[0]], threading.Event()
    sgm, interval, seen = gcv.Sgm(), sys.getswitchinterval(), set()
    sgm.match(*views)

    def work():
        while not started.is_set():
            sgm.match(*views)

    thread = threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        thread.start()
        for _ in range(20):
            time.sleep(0.002)
            seen.add(sys._current_frames()[thread.ident].f_code.co_name)
    finally:
        started.set()
        sys.setswitchinterval(interval)
        thread.join()
    assert "call" in seen


def test_work_goes_on_the_caller_s_stream(gpu, pairs):
    """The views are written only after a long kernel, on a stream that no other waits for."""
    torch, cuda = pytest.importorskip("torch"), gpu.module.cuda
    sgm = gcv.Sgm(num_disparities=32)
    expected = sgm.match(*pairs[0]).sixteenths
    views, blanks = ([gpu.put(view * factor) for view in pairs[0]] for factor in (1, 0))
    is_torch = gpu.module is torch
    stream = cuda.Stream() if is_torch else cuda.Stream(non_blocking=True)
    with cuda.stream(stream) if is_torch else stream:
        sgm.match(*blanks)
        with torch.cuda.stream(stream if is_torch else torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(500_000_000)
        for blank, view in zip(blanks, views, strict=True):
            blank[...] = view
        found = sgm.match(*blanks)
        assert not (stream.query() if is_torch else stream.done)
        assert_array_equal(gpu.get(found.sixteenths), expected)


def test_gpu_arrays_are_read_where_they_are(gpu, pairs):
    view = gpu.put(np.pad(pairs[0][0], 8))[8:-8, 8:-8]
    with gcv._engine.Call(gcv.Fast(), view) as call:
        plane = call.read("view", view, ("uint8",), call.shape)
    assert plane.data == view.__cuda_array_interface__["data"][0]
    with pytest.raises(gcv.InputError, match="same device"):
        gcv.Sgm().match(view, pairs[0][1])
