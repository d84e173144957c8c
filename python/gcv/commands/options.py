"""What several commands share: options for a calibration, and the extras."""

import argparse
import importlib
from types import ModuleType

from ..errors import Error

# By the names of cudasgm's properties, which its messages use.
CALIBRATION_OPTIONS = {
    "calibration-extra": "the second file, for tools that write two",
    "calibration-unit": "for a file that states no unit: m, cm, mm, in, or a length such as 24.5mm",
    "calibration-size": "the size that it was made at, such as 1280x720, if the file states none",
    "calibration-cameras": "the left and the right camera of a file with several, such as 2,3",
    "calibration-keys": "which keys hold what, such as K1=front/matrix,K2=back/matrix",
}


def add_calibration_options(parser: argparse.ArgumentParser) -> None:
    for name, meaning in CALIBRATION_OPTIONS.items():
        parser.add_argument(f"--{name}", metavar=name.partition("-")[2].upper(), help=meaning)
    parser.add_argument(
        "--swap-views", action="store_true", help="the file's second camera is the left one"
    )


def import_extra(name: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(name, __package__)
    except ModuleNotFoundError as error:
        raise Error(
            f"This command needs the module {error.name}. Install it with: pip install {extra}"
        ) from error
