"""Pipelines whose output a release fixes. Add cases, but never change one that is recorded.

Each spells out every setting that affects its result, so that defaults may change. The input is
made here, so that it does not depend on GStreamer's version.
"""

import hashlib

import numpy as np
from launching import SAMPLES, launch

# The aspect of the sample calibrations.
WIDTH, HEIGHT = 168, 94
# For the pictures that are recorded whole.
SMALL = np.s_[15:63, 40:112]


def make_views():
    """A colour pair: a box 11 pixels apart, before a wall 4.5 apart."""
    # NumPy keeps RandomState's sequence, but not that of default_rng().
    random = np.random.RandomState(1)

    def texture():
        patches = random.randint(30, 200, (HEIGHT // 9 + 1, WIDTH // 13 + 3, 3))
        surface = patches.repeat(9, axis=0).repeat(13, axis=1)[:HEIGHT, : WIDTH + 16]
        return surface + random.randint(0, 28, (HEIGHT, WIDTH + 16, 1))

    wall, box = texture(), texture()
    left, right = wall[:, :WIDTH].copy(), (wall[:, 4 : WIDTH + 4] + wall[:, 5 : WIDTH + 5]) // 2
    left[25:70, 70:120] = right[25:70, 59:109] = box[25:70, 70:120]
    return [(view + random.randint(0, 4, view.shape)).astype(np.uint8) for view in (left, right)]


def make_inputs():
    """By name: the format, the width and height, and the bytes."""
    left, right = make_views()
    gray, size = left[..., 1], (WIDTH, HEIGHT)
    deep = [view[..., 1].astype("<u2") * 16 + view[..., 0] % 16 for view in (left, right)]
    small_size = left[SMALL].shape[1::-1]
    classes = np.where(left[SMALL][..., 0] % 5 == 0, 255, np.roll(gray[SMALL], 2, axis=1) // 90)
    inputs = {
        "left": ("rgb", size, left),
        "right": ("rgb", size, right),
        "gray": ("gray8", size, gray),
        "left12": ("gray16-le", size, deep[0]),
        "right12": ("gray16-le", size, deep[1]),
        "nv12": ("nv12", size, np.append(gray, left[::2, ::2, ::2])),
        "yuy2": ("yuy2", size, left[..., 1:]),
        "side-by-side": ("rgb", (2 * WIDTH, HEIGHT), np.hstack([left, right])),
        "bottom-top": ("rgb", (WIDTH, 2 * HEIGHT), np.vstack([right, left])),
        "frames": ("gray8", size, np.stack([gray, gray, gray, gray | 1, np.triu(gray)])),
        "small": ("rgb", small_size, left[SMALL]),
        "small-gray": ("gray8", small_size, gray[SMALL]),
        "small-pair": ("rgb", (144, 48), np.hstack([left[SMALL], right[SMALL]])),
        "half": ("gray8", (36, 24), gray[SMALL][::2, ::2]),
        "classes": ("gray8", small_size, classes.astype(np.uint8)),
    }
    return {name: (kind, size, pixels.tobytes()) for name, (kind, size, pixels) in inputs.items()}


INPUTS = make_inputs()


def source(name):
    kind, (width, height), _ = INPUTS[name]
    colorimetry = "colorimetry=bt601" if kind in ("nv12", "yuy2") else ""
    return (
        f"filesrc location={{folder}}/{name}.raw ! rawvideoparse format={kind} width={width} "
        f"height={height} framerate=25/1 {colorimetry}"
    )


def element(name, spelled_out):
    """Returns a function that describes the element, with some of these settings replaced."""

    def describe(replaced=""):
        settings = dict(word.split("=") for word in f"{spelled_out} {replaced}".split())
        words = (f"{key}={value}" for key, value in settings.items())
        return f"{name} backend={{backend}} {' '.join(words)}"

    return describe


sgm = element(
    "cudasgm",
    "output=view bit-depth=0 layout=separate swap-views=false pairing=time right-offset=0 "
    "num-disparities=24 min-disparity=0 census=sparse paths=4 p1=24 p2=200 p2-edge=16 "
    "uniqueness=5 subpixel=true lr-check=true median=true speckle-size=30 speckle-range=1 "
    "focal-length=200 baseline=0.125 disparity-offset=0.5",
)
fast = element(
    "cudafast",
    "output=view bit-depth=0 threshold=20 arc-length=9 nonmax=true cell-size=0 max-per-cell=1 "
    "max-corners=0 levels=1 scale-factor=2 orientation=false",
)
segtree = element(
    "cudasegtree", "output=view bit-depth=0 metric=region regions=40 level=-1 min-size=0"
)
permuto = element(
    "cudapermuto",
    "output=view bit-depth=0 mode=bilateral sigma-space=4 sigma-color=0.125 wait-guide=false "
    "classes=3 label-confidence=0.7 iterations=5 smoothness-sigma=3 smoothness-weight=3 "
    "appearance-weight=10",
)
compare = element("cudaframecompare", "bit-depth=0 drop-repeats=false frozen-after=0")
render = element("visionrender", "bit-depth=0")


def stereo(settings="", left="left", right="right"):
    return f"{source(left)} ! s.sink_left {source(right)} ! s.sink_right {sgm(settings)} name=s"


def guided(settings, picture, guide):
    return (
        f"{source(picture)} ! p.sink {source(guide)} ! p.sink_guide "
        f"{permuto('wait-guide=true ' + settings)} name=p"
    )


def chain(*parts):
    return " ! ".join(parts)


RGBA, GRAY8, GRAY16 = (f"video/x-raw,format={name}" for name in ("RGBA", "GRAY8", "GRAY16_LE"))
DISPARITY_OUTPUTS = {
    "heatmap": RGBA,
    "disparity": GRAY16,
    "disparity8": GRAY8,
    "depth": GRAY16,
    "confidence": GRAY8,
}
KEYPOINT_OUTPUTS = {"corners": RGBA, "strength": GRAY8}
REGION_OUTPUTS = {"labels": GRAY16, "regions": RGBA, "palette": RGBA, "boundaries": RGBA}
VIEW = {"view": "video/x-raw,format=RGB"}
CALIBRATED = (
    "focal-length=0 baseline=0 disparity-offset=0 rectify-alpha=0.5 "
    "calibration={samples}/ros-left.yaml calibration-extra={samples}/ros-right.yaml"
)
MATCHERS = {
    "textbook": "census=quadrants p1=20 p2=100 p2-edge=0 uniqueness=0 subpixel=false "
    "lr-check=false median=false speckle-size=0",
    "full-8-paths": "census=full paths=8 p1=48 p2=255 p2-edge=32 num-disparities=70",
    "symmetric-negative": "census=symmetric p1=20 p2=180 min-disparity=-5 speckle-range=2",
    "gradient": "census=gradient p1=18 p2=90 p2-edge=24",
    "pyramid": "search=pyramid num-disparities=70",
}
DETECTORS = {
    "arc-12-all": "arc-length=12 threshold=9 nonmax=false",
    "grid": "cell-size=16 max-per-cell=2 max-corners=50",
    "pyramid": "levels=4 scale-factor=1.3",
}
CUTS = {"edge": "metric=edge", "level": "level=2", "min-size": "regions=12 min-size=60"}
REFINE = chain(source("small-pair"), sgm("layout=side-by-side"))


def exact_cases():
    """Compared by a digest of the bytes."""
    left = source("left")
    for output, caps in (VIEW | DISPARITY_OUTPUTS | {"rectified": RGBA}).items():
        yield f"cudasgm-{output}", chain(stereo(f"output={output}"), caps)
    for name, caps in {"BGRx": "BGRx", "NV12": "NV12,colorimetry=bt709"}.items():
        yield (
            f"cudasgm-heatmap-{name}",
            chain(stereo("output=heatmap"), f"video/x-raw,format={caps}"),
        )
    for name, settings in MATCHERS.items():
        for output in ("disparity", "confidence"):
            matcher = stereo(f"{settings} output={output}")
            yield f"cudasgm-{name}-{output}", chain(matcher, DISPARITY_OUTPUTS[output])
    yield (
        "cudasgm-12-bit",
        chain(stereo("bit-depth=12 output=disparity", "left12", "right12"), GRAY16),
    )
    for name, settings in {
        "side-by-side": "layout=side-by-side",
        "bottom-top": "layout=top-bottom swap-views=true",
    }.items():
        yield f"cudasgm-{name}", chain(source(name), sgm(f"{settings} output=disparity"), GRAY16)
    yield "cudasgm-calibrated", chain(stereo(f"{CALIBRATED} output=rectified"), RGBA)

    for output, caps in (VIEW | KEYPOINT_OUTPUTS).items():
        yield f"cudafast-{output}", chain(left, fast(f"levels=3 output={output}"), caps)
    for name, settings in DETECTORS.items():
        yield f"cudafast-{name}", chain(left, fast(f"{settings} output=strength"), GRAY8)
    for name, depth in {"gray": 0, "left12": 12, "yuy2": 0}.items():
        detector = fast(f"bit-depth={depth} output=strength")
        yield f"cudafast-of-{name}", chain(source(name), detector, GRAY8)

    for output, caps in (VIEW | REGION_OUTPUTS).items():
        yield f"cudasegtree-{output}", chain(left, segtree(f"output={output}"), caps)
    for name, settings in CUTS.items():
        yield f"cudasegtree-{name}", chain(left, segtree(f"{settings} output=labels"), GRAY16)
    for name in ("gray", "nv12"):
        yield f"cudasegtree-of-{name}", chain(source(name), segtree("output=regions"), RGBA)

    for output, caps in (VIEW | DISPARITY_OUTPUTS | KEYPOINT_OUTPUTS | REGION_OUTPUTS).items():
        renderer = render(f"output={output}")
        yield f"visionrender-{output}", chain(stereo(), fast("levels=3"), segtree(), renderer, caps)

    yield "cudaframecompare-drop-repeats", chain(source("frames"), compare("drop-repeats=true"))
    yield "visionplyenc", chain(stereo(), "visionplyenc bit-depth=0")
    yield (
        "visionplyenc-12-bit",
        chain(stereo("bit-depth=12", "left12", "right12"), "visionplyenc bit-depth=12"),
    )
    yield "cudasgm-kitti", chain(stereo("output=kitti"), GRAY16)
    yield "visionpcdenc", chain(stereo(), "visionpcdenc bit-depth=0 step=2")
    yield "visionpfmenc", chain(stereo(), "visionpfmenc")
    scene = "video/x-raw,width=160,height=96,framerate=25/1"
    for layout in ("side-by-side", "top-bottom", "left", "right"):
        yield (
            f"stereotestsrc-{layout}",
            chain(f"stereotestsrc num-buffers=2 layout={layout}", scene),
        )
    yield (
        "stereotestsrc-truth",
        chain("stereotestsrc num-buffers=2 layout=left", scene, render("output=disparity"), GRAY16),
    )


EXACT = dict(exact_cases())

# Compared key by key, since later releases may add keys.
JSON = {
    "all-metas": chain(
        stereo(),
        fast("max-corners=3 levels=2 orientation=true"),
        segtree("regions=3"),
        compare(),
        "visionjsonenc",
    ),
    "no-camera": chain(
        stereo("focal-length=0 baseline=0 disparity-offset=0 speckle-size=99999"),
        fast("max-corners=1"),
        segtree("regions=1"),
        "visionjsonenc",
    ),
    "comparison": chain(source("frames"), compare(), "visionjsonenc"),
}

# The lattice sums floats, in an order that depends on the backend, so these are recorded as
# pictures. A value may be one step off where it is rounded, and a near tie may fall the other way.
# Each has the pipeline and the largest error of a sample, or None where ties allow any.
APPROXIMATE = {
    "cudapermuto-bilateral": (chain(source("small"), permuto()), 1),
    "cudapermuto-joint": (guided("", "small-gray", "small"), 1),
    "cudapermuto-upsampling": (guided("", "half", "small-gray"), 1),
    "cudapermuto-crf": (
        guided("mode=crf sigma-space=20 sigma-color=0.05", "classes", "small"),
        None,
    ),
} | {
    f"cudapermuto-{output}": (
        chain(REFINE, permuto(f"mode=disparity sigma-space=3 sigma-color=0.04 output={output}")),
        None,
    )
    for output in DISPARITY_OUTPUTS
}


def run_case(description, backend, folder):
    """Returns the file that the pipeline has written."""
    for name, (_, _, pixels) in INPUTS.items():
        (folder / f"{name}.raw").write_bytes(pixels)
    launch(
        chain(description, "filesink location={folder}/out"),
        backend=backend,
        folder=folder,
        samples=SAMPLES,
    )
    return folder / "out"


def run_approximate(name, backend, folder):
    return run_case(chain(APPROXIMATE[name][0], "pngenc compression-level=9"), backend, folder)


def digest(path):
    content = path.read_bytes()
    return {"bytes": str(len(content)), "sha256": hashlib.sha256(content).hexdigest()[:16]}
