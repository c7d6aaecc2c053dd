"""The repetitions, timings and peak memory of one benchmark."""

import os
import resource
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from statistics import median
from types import ModuleType

import psutil

from .cases import Case, Size

_IDLE_SECONDS = 0.15


@dataclass
class Run:
    cases: list[Case]
    seconds: float
    cache_directory: Path
    home: Path = Path()
    """A temporary `ADAPTIVEPASTE_HOME`."""
    milliseconds: dict[str, dict[Size, list[float]]] = field(default_factory=dict)
    """By label, then by size."""
    findings: dict[str, str] = field(default_factory=dict)
    """Results that are not timings of a paste, by description."""
    own_megabytes: float = 0
    child_megabytes: float = 0

    def repeat_cases[T](self, cases: Sequence[T]) -> Iterator[T]:
        """Yield all of `cases` once, and again while another whole round fits in `seconds`."""
        start, round_count = time.perf_counter(), 0
        while not round_count or (time.perf_counter() - start) * (1 + 1 / round_count) < self.seconds:
            yield from cases
            round_count += 1

    @contextmanager
    def record_time(self, label: str, size: Size) -> Iterator[None]:
        start = time.perf_counter()
        yield
        elapsed = 1000 * (time.perf_counter() - start)
        self.milliseconds.setdefault(label, {}).setdefault(size, []).append(elapsed)

    def get_median(self, label: str, size: Size) -> float:
        return median(self.milliseconds[label][size])


def execute_benchmark(function: str, run: Run) -> Run:
    """Call `module:function` with `run`. Use a new process, because peak memory cannot be reset."""
    module, name = function.split(":")
    with tempfile.TemporaryDirectory() as directory:
        run.home = Path(directory, "app")
        run.home.mkdir()
        os.environ["ADAPTIVEPASTE_HOME"] = str(run.home)
        getattr(import_module(f"{__package__}.{module}"), name)(run)
    run.own_megabytes, run.child_megabytes = (
        resource.getrusage(who).ru_maxrss * 1024 / 1e6
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return run


def get_cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def wait_until_idle(process: psutil.Process) -> None:
    """Return once `process` has used no CPU time for `_IDLE_SECONDS`."""
    previous = None
    while previous != (previous := get_cpu_seconds(process)):
        time.sleep(_IDLE_SECONDS)


def import_test_helper(module: str) -> ModuleType:
    """Import `module` from tests/. It has no type annotations, so mypy must not follow the import."""
    if (directory := str(Path(__file__).parents[1] / "tests")) not in sys.path:
        sys.path.insert(0, directory)
    return import_module(module)
