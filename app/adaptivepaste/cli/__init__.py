"""The `adaptivepaste` command. A subcommand's module is imported on use, so that `--help` is instant."""

import atexit
import gc
import os
from collections.abc import Sequence
from pkgutil import resolve_name

from adaptivepaste.cli.arguments import create_parser
from adaptivepaste.cli.output import print_error
from adaptivepaste_engine.errors import Refusal


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(create_parser().parse_args(arguments))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The arrays are small, so more threads only spin.
    gc.set_threshold(50_000)  # Analysis allocates many objects and few cycles.
    atexit.register(gc.freeze)  # Collecting every module's objects at exit would take about 80 ms.
    try:
        return resolve_name(f"adaptivepaste.{options.pop('handler')}")(**options) or 0
    except Refusal as refusal:
        print_error(str(refusal))
        return 1
    except KeyboardInterrupt:
        return 130
