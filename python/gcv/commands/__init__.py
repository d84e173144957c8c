"""The command `gcv`."""

import argparse
import sys
import warnings
from collections.abc import Sequence

from tqdm import tqdm

from ..errors import Error
from . import calibrate, depth, inspect, record, ros

INTERRUPTED = 130


def show_warning(message: Warning | str, *where: object, **how: object) -> None:
    tqdm.write(f"Warning: {message}", sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    end = words.index("--ros-args") if "--ros-args" in words else len(words)
    parser = argparse.ArgumentParser(prog="gcv", description="From two cameras to depth and pose.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (calibrate, inspect, depth, ros, record):
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=summary, description=module.__doc__
        )
        command.set_defaults(run=module.run, ros_arguments=words[end:])
        module.add_arguments(command)
    options = parser.parse_args(words[:end])

    warnings.showwarning = show_warning
    try:
        options.run(options)
    except (Error, OSError) as error:
        print(f"gcv: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
