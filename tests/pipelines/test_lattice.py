"""cudapermuto against the exact bilateral filter and Krähenbühl's DenseCRF."""

import numpy as np
import pytest
from launching import launch, read_png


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
