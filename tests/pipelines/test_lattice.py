"""cudapermuto against the exact bilateral filter, Krähenbühl's DenseCRF and ground truth."""

import cv2
import numpy as np
import pytest
from launching import launch, read_png, write_png
from scipy import ndimage


def exact_bilateral(picture, y, x, sigma_space, sigma_color):
    reach = 5 * sigma_space
    rows = np.arange(max(y - reach, 0), min(y + reach + 1, picture.shape[0]))[:, None]
    columns = np.arange(max(x - reach, 0), min(x + reach + 1, picture.shape[1]))
    window = picture[rows, columns]
    distance = ((rows - y) ** 2 + (columns - x) ** 2) / sigma_space**2
    distance = distance + ((window - picture[y, x]) ** 2).sum(axis=2) / sigma_color**2
    weights = np.exp(-distance / 2)[..., None]
    return (weights * window).sum(axis=(0, 1)) / weights.sum()


def test_bilateral_is_near_the_exact_filter(backend, data, tmp_path):
    photo = data("photos/castle.png")
    launch(
        f"filesrc location={{photo}} ! pngdec ! cudapermuto backend={backend} sigma-space=16 "
        "sigma-color=0.125 ! pngenc compression-level=1 ! filesink location={out}",
        photo=photo,
        out=tmp_path / "out.png",
    )
    picture, found = read_png(photo) / 255, read_png(tmp_path / "out.png") / 255
    points = np.random.default_rng(1).integers(0, picture.shape[:2], (1000, 2))
    errors = [found[y, x] - exact_bilateral(picture, y, x, 16, 0.125) for y, x in points]
    decibels = -10 * np.log10(np.mean(np.square(errors)))
    print(f"bilateral: {decibels:.2f} dB")
    assert decibels >= 48


@pytest.mark.parametrize("name", ["bench", "ducks"])
def test_crf_agrees_with_densecrf(backend, data, tmp_path, name):
    launch(
        f"cudapermuto name=p backend={backend} mode=crf classes=2 ! pngenc ! "
        "filesink location={out} "
        "filesrc location={rough} ! decodebin ! p.sink "
        "filesrc location={photo} ! decodebin ! p.sink_guide",
        rough=data(f"crf/{name}-rough.png"),
        photo=data(f"crf/{name}.png"),
        out=tmp_path / "out.png",
    )
    agreement = np.mean(
        read_png(tmp_path / "out.png") == read_png(data(f"crf/{name}-expected.png"))
    )
    print(f"crf {name}: {100 * agreement:.2f}%")
    assert agreement >= 0.99


def filter_with_guide(pixels, photo, folder, properties):
    launch(
        f"cudapermuto name=p wait-guide=true {properties} ! pngenc compression-level=1 ! "
        "filesink location={folder}/out.png "
        "filesrc location={pixels} ! pngdec ! p.sink "
        "filesrc location={photo} ! decodebin ! p.sink_guide",
        pixels=write_png(folder / "in.png", pixels),
        photo=photo,
        folder=folder,
    )
    return read_png(folder / "out.png")


def test_holes_make_no_phantom_depth(backend, data, tmp_path):
    """A phantom is 5% nearer than anything within 12 pixels."""
    scene = data("stereo/middlebury/motorcycle")
    disparity = read_png(scene / "disp.png")
    depth = np.where(disparity > 0, 2e7 // disparity.clip(1), 0).astype(np.uint16)
    nearest = ndimage.minimum_filter(np.where(depth > 0, depth, 65535), 25)
    phantoms = {}
    for holes in ("false", "true"):
        found = filter_with_guide(
            depth[2::4, 2::4],
            scene / "left.png",
            tmp_path,
            f"backend={backend} sigma-space=4 sigma-color=0.05 zero-is-hole={holes}",
        )
        phantoms[holes] = 100 * np.mean((found > 0) & (found < 0.95 * nearest))
        wrong = 100 * np.mean(abs(found[depth > 0] / depth[depth > 0] - 1) > 0.05)
        empty = 100 * np.mean(found == 0)
        print(f"{holes}: {phantoms[holes]:.2f}% phantoms, {wrong:.2f}% wrong, {empty:.2f}% holes")
        assert empty < 1
    assert phantoms["true"] < 0.05 < 2 < phantoms["false"]


def roughen(mask):
    """As a network might give it: some pixels out of place, and at a sixteenth of the size."""
    height, width = mask.shape
    errors = np.random.default_rng(0).normal(0, 4, (2, 8, 8))
    errors = [cv2.resize(axis, (width, height), interpolation=cv2.INTER_CUBIC) for axis in errors]
    moved = ndimage.map_coordinates(
        255.0 * mask, np.indices(mask.shape) + errors, order=1, mode="nearest"
    )
    small = cv2.resize(moved, (width // 16, height // 16), interpolation=cv2.INTER_AREA)
    return small.round().astype(np.uint8)


def test_a_rough_mask_gets_better(backend, data, tmp_path):
    """The object is the second largest segment. The other photos chose the default sigma."""
    overlaps = []
    for photo in sorted(data("bsds500").glob("*.jpg"))[1::2]:
        segments = read_png(min(photo.parent.glob(f"{photo.stem}_gt*.png")), "L")
        truth = segments == np.argsort(np.bincount(segments.ravel()))[-2]
        rough = roughen(truth)
        refined = filter_with_guide(rough, photo, tmp_path, f"backend={backend} mode=mask")
        masks = np.array([cv2.resize(rough, truth.shape[::-1]), refined]) > 127
        overlaps.append((masks & truth).sum(axis=(1, 2)) / (masks | truth).sum(axis=(1, 2)))
    enlarged, refined = 100 * np.mean(overlaps, axis=0)
    print(f"intersection over union: {enlarged:.1f}% enlarged, {refined:.1f}% refined")
    assert refined > enlarged
