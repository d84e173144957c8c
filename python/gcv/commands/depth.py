"""Finds the depth of pairs of pictures or of two videos.

It writes a file for each pair into a folder, or one file for one pair.
"""

import argparse
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError, SettingsError
from ..pipeline import Pipeline, Setting
from .options import CALIBRATION_OPTIONS, add_calibration_options
from .views import Views, add_view_arguments

# The suffix, the picture that the encoder gets, and the encoder.
FORMATS = {
    "depth": (".png", "depth", "pngenc"),
    "heatmap": (".png", "heatmap", "pngenc"),
    "kitti": (".png", "kitti", "pngenc"),
    "pfm": (".pfm", "view", "visionpfmenc"),
    "ply": (".ply", "view", "visionplyenc"),
    "pcd": (".pcd", "view", "visionpcdenc"),
}
SUFFIXES = {suffix for suffix, _, _ in FORMATS.values()}
MATCHER_OPTIONS = [
    "calibration",
    "focal-length",
    "baseline",
    "num-disparities",
    "swap-views",
    *CALIBRATION_OPTIONS,
]


def read_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text} must look like PROPERTY=VALUE")
    return name, value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_view_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("depth"),
        help="a folder (depth), or a file for one pair",
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="depth is a 16-bit PNG of millimetres, and kitti one of disparities. By default it "
        "follows the output's suffix; a PNG is depth if the rig is known, and else a heatmap",
    )
    parser.add_argument(
        "--calibration", metavar="FILE", help="the rig's; without it the views must be rectified"
    )
    parser.add_argument(
        "--focal-length", type=float, metavar="PIXELS", help="for rectified views with no file"
    )
    parser.add_argument("--baseline", type=float, metavar="METRES", help="likewise")
    parser.add_argument(
        "--num-disparities", type=int, metavar="COUNT", help="how many to search (128)"
    )
    parser.add_argument(
        "--refine", action="store_true", help="fill holes, and fit edges to the picture"
    )
    parser.add_argument("--backend", choices=("auto", "cuda", "cpu"), default="auto")
    parser.add_argument(
        "--set",
        type=read_setting,
        action="append",
        default=[],
        metavar="PROPERTY=VALUE",
        help="any other property of cudasgm",
    )
    add_calibration_options(parser)


def choose_format(options: argparse.Namespace) -> str:
    suffix = options.output.suffix.lower()
    usual = "depth" if options.calibration or options.baseline else "heatmap"
    name: str = options.format or (suffix[1:] if suffix[1:] in FORMATS else usual)
    if suffix in SUFFIXES and suffix != FORMATS[name][0]:
        raise SettingsError(
            f"--format {name} gives a {FORMATS[name][0]} file, not {options.output}"
        )
    return name


def is_one_file(output: Path) -> bool:
    return output.suffix.lower() in SUFFIXES


def check_output(output: Path, suffix: str, views: Views) -> None:
    if is_one_file(output) and views.count != 1:
        raise SettingsError(f"{output} is one file, but there are several pairs. Name a folder")
    targets = {output.resolve()} | {
        (output / (left.stem + suffix)).resolve() for left in views.files[0]
    }
    if targets & {file.resolve() for files in views.files for file in files}:
        raise SettingsError(
            f"The results would replace the pictures in {output}. Name another place"
        )
    if len(targets) <= len(views.files[0]):
        raise InputError(
            "Two left pictures have the same name but for their folder or suffix. Rename one"
        )


def run(options: argparse.Namespace) -> None:
    views, name = Views(options.left, options.right), choose_format(options)
    suffix, output, encoder = FORMATS[name]
    check_output(options.output, suffix, views)

    given = {key: getattr(options, key.replace("-", "_")) for key in MATCHER_OPTIONS}
    settings = {key: value for key, value in given.items() if value is not None} | dict(options.set)
    properties: dict[str, Setting] = {f"matcher.{key}": value for key, value in settings.items()}
    refiner = (
        f"output=view ! cudapermuto mode=disparity backend={options.backend}"
        if options.refine
        else ""
    )
    results = views.match(
        f"backend={options.backend} {refiner} output={output}",
        properties,
        Pipeline.pull_bytes,
        f"{encoder} name=gcv_end",
    )
    written = 0
    for stem, contents in tqdm(results, total=views.count, unit="pair"):
        path = options.output if is_one_file(options.output) else options.output / (stem + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        written += 1
    print(f"Wrote {name} for {written} pair{'s' * (written != 1)} to {options.output}")
