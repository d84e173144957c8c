"""Frames that NumPy packs, held against the same samples in I420, Y42B and GRAY16."""

import numpy as np
import pytest
from launching import HOLE, launch, read_lines

WIDTH, HEIGHT = 64, 32


def interleave(*planes):
    return np.stack(planes, axis=-1)


PLANES = {
    "I420": lambda y, u, v: (y, u, v),
    "Y42B": lambda y, u, v: (y, u, v),
    "YV12": lambda y, u, v: (y, v, u),
    "NV21": lambda y, u, v: (y, interleave(v, u)),
    "NV16": lambda y, u, v: (y, interleave(u, v)),
    "YVYU": lambda y, u, v: (interleave(y[:, 0::2], v, y[:, 1::2], u),),
    "P010_10LE": lambda y, u, v: (y, interleave(u, v)),
    "GRAY16_LE": lambda y, u, v: (y,),
}


def pack(name, yuv):
    return b"".join(plane.tobytes() for plane in PLANES[name](*yuv))


def noise(low, high, chroma_rows=HEIGHT // 2, seed=1):
    random = np.random.default_rng(seed)
    shapes = [(HEIGHT, WIDTH)] + 2 * [(chroma_rows, WIDTH // 2)]
    return [random.integers(low, high, shape) for shape in shapes]


def as_8_bits(yuv):
    return [plane.astype(np.uint8) for plane in yuv]


def as_10_bits(yuv):
    return [(plane << 6).astype("<u2") for plane in yuv]


def process(folder, name, yuv, elements):
    (folder / "in").write_bytes(pack(name, yuv))
    launch(
        f"filesrc location={{folder}}/in blocksize={len(pack(name, yuv))} ! "
        f"video/x-raw,format={name},width={WIDTH},height={HEIGHT},framerate=1/1,colorimetry=bt601 "
        f"! {elements} ! filesink location={{folder}}/out",
        folder=folder,
    )
    return (folder / "out").read_bytes()


def unpack_planar(data, like):
    ends = np.cumsum([plane.size for plane in like])
    parts = np.split(np.frombuffer(data, np.uint8), ends[:-1])
    return [part.reshape(plane.shape) for part, plane in zip(parts, like, strict=True)]


@pytest.mark.parametrize(
    ("name", "planar"), [("YV12", "I420"), ("NV21", "I420"), ("NV16", "Y42B"), ("YVYU", "Y42B")]
)
def test_same_results_as_planar(tmp_path, backend, name, planar):
    yuv = as_8_bits(noise(0, 256, HEIGHT if planar == "Y42B" else HEIGHT // 2))
    drawing = f"cudasegtree backend={backend} regions=9 output=boundaries ! video/x-raw,format=RGBA"
    assert process(tmp_path, name, yuv, drawing) == process(tmp_path, planar, yuv, drawing)

    blur = f"cudapermuto backend={backend} sigma-space=2 sigma-color=0.3"
    expected = unpack_planar(process(tmp_path, planar, yuv, blur), yuv)
    assert process(tmp_path, name, yuv, blur) == pack(name, expected)


def test_p010_colors_are_its_top_8_bits(tmp_path, backend):
    yuv = noise(0, 1024)
    drawing = f"cudasegtree backend={backend} regions=9 output=boundaries ! video/x-raw,format=RGBA"
    assert process(tmp_path, "P010_10LE", as_10_bits(yuv), drawing) == process(
        tmp_path, "I420", as_8_bits([plane >> 2 for plane in yuv]), drawing
    )


def test_p010_is_filtered_in_10_bits(tmp_path, backend):
    """The detail is all in the two low bits. An 8-bit picture holds it at 64 times the gain."""
    detail = noise(0, 4)
    blur = f"cudapermuto backend={backend} sigma-space=0.7 sigma-color=1000"
    deep = as_10_bits([512 + plane for plane in detail])
    amplified = as_8_bits([64 * plane for plane in detail])
    filtered = np.frombuffer(process(tmp_path, "P010_10LE", deep, blur), "<u2")
    expected = unpack_planar(process(tmp_path, "I420", amplified, blur), amplified)

    assert not (filtered % 64).any()
    difference = filtered.astype(int) - 512 * 64 - np.frombuffer(pack("P010_10LE", expected), "u1")
    assert np.abs(difference).max() <= 33


@pytest.mark.parametrize("bit_depth", [0, 10])
def test_p010_is_matched_in_10_bits(tmp_path, backend, bit_depth):
    """The texture is all in the two low bits. bit-depth is for grey formats alone."""
    y, u, v = noise(512, 516)
    y[HEIGHT // 2 :] = np.roll(y[: HEIGHT // 2], -5, axis=1)
    yuv = as_10_bits([y, u, v])
    matcher = f"cudasgm backend={backend} layout=top-bottom num-disparities=16 output=disparity"
    caps = "video/x-raw,format=GRAY16_LE"
    actual = process(tmp_path, "P010_10LE", yuv, f"{matcher} bit-depth={bit_depth} ! {caps}")

    assert actual == process(tmp_path, "GRAY16_LE", yuv, f"{matcher} ! {caps}")
    disparity = np.frombuffer(actual, "<i2")
    assert np.mean((disparity != HOLE) & (np.abs(disparity / 16 - 5) < 0.5)) > 0.7


def test_p010_corners_see_10_bits(tmp_path, backend):
    def corners(name, yuv):
        process(tmp_path, name, yuv, f"cudafast backend={backend} threshold=2 ! visionjsonenc")
        return read_lines(tmp_path / "out")[0]["keypoints"]

    yuv = noise(500, 540)
    actual = corners("P010_10LE", as_10_bits(yuv))
    assert actual == corners("GRAY16_LE", as_10_bits(yuv))
    assert actual != corners("P010_10LE", as_10_bits([plane & ~3 for plane in yuv]))
