"""Measure each bundled graph on the CPU and on CUDA, and cache which device `device = "auto"` selects."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

import msgspec
import numpy as np

from adaptivepaste import settings
from adaptivepaste_engine import Engine, Paste, Refusal
from adaptivepaste_engine.engine import MODELS
from adaptivepaste_engine.prediction import runtime
from adaptivepaste_engine.prediction.routing import CPU_ROUTER, DeviceRouter

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

GRAPH_PATHS = tuple(MODELS / f"{name}.onnx" for name in ("wiring", "naming", "code2vec"))
_RUN_COUNT = 7
_MAX_CUDA_TIME_RATIO = 0.9  # A smaller gain is within the noise of the measurement.

_SAMPLE_SOURCE = """\
import csv


def summarize_orders(orders_path, customer_names, minimum_total):
    with open(orders_path) as orders_file:
        orders = list(csv.DictReader(orders_file))
    prices = [float(order["price"]) for order in orders]
    result = {"order_count": len(orders)}

    return result
"""
# It needs all three graphs: `my_list` is unbound, `csv` shadows an import, and `foo` is a meaningless name.
_SAMPLE_SNIPPET = """\
def foo(values):
    return sum(values) / len(values)

result = foo(my_list)
for name in sorted(names):
    csv = ",".join([name, str(result > threshold)])
    print(csv)
"""


class GraphMeasurement(NamedTuple):
    path: Path
    cpu_ms: float
    cuda_ms: float | None = None
    cuda_problem: str | None = None
    """Why CUDA is unusable for this graph: it did not start, a run failed, or its choices differ."""

    @property
    def prefers_cuda(self) -> bool:
        is_faster = self.cuda_ms is not None and self.cuda_ms < _MAX_CUDA_TIME_RATIO * self.cpu_ms
        return is_faster and not self.cuda_problem


class ProposalMeasurement(NamedTuple):
    choices: object
    total_ms: float
    graph_ms: Mapping[Path, float]


class _TimingRouter(DeviceRouter):
    def __init__(self, cuda_paths: Iterable[Path]) -> None:
        super().__init__(cuda_paths)
        self.graph_seconds = defaultdict[Path, float](float)

    def run(self, path: Path, cpu_session: InferenceSession, inputs: Mapping[str, Any]) -> Any:
        start = perf_counter()
        outputs = super().run(path, cpu_session, inputs)
        self.graph_seconds[path] += perf_counter() - start
        return outputs


def measure_proposal(engine: Engine, cuda_paths: Iterable[Path] = ()) -> ProposalMeasurement:
    """Adapt the sample paste with `cuda_paths` on CUDA. Times are medians, after one untimed run."""
    router, paste = _TimingRouter(cuda_paths), Paste(_SAMPLE_SOURCE, _SAMPLE_SNIPPET, line=9)
    total_seconds, graph_seconds = [], []
    with router.activate():
        proposal = engine.propose(paste)
        for _ in range(_RUN_COUNT):
            router.graph_seconds.clear()
            start = perf_counter()
            engine.propose(paste)
            total_seconds.append(perf_counter() - start)
            graph_seconds.append(router.graph_seconds.copy())
    best_options = {row.id: row.options[0].name for row in proposal.rows if row.options}
    graph_ms = {path: _compute_median_ms([run[path] for run in graph_seconds]) for path in GRAPH_PATHS}
    return ProposalMeasurement((best_options, proposal.choose()), _compute_median_ms(total_seconds), graph_ms)


def _compute_median_ms(seconds: list[float]) -> float:
    return 1000 * float(np.median(seconds))


def measure_graphs(engine: Engine) -> list[GraphMeasurement]:
    """Move one graph at a time to CUDA, and compare its time and the proposal's choices with the CPU's."""
    cpu, measurements = measure_proposal(engine), []
    problem: str | None
    for path in GRAPH_PATHS:
        try:
            cuda = measure_proposal(engine, [path])
        except Refusal as refusal:
            cuda_ms, problem = None, str(refusal)
        else:
            cuda_ms = cuda.graph_ms[path]
            problem = None if cuda.choices == cpu.choices else "CUDA's choices differ from the CPU's."
        measurements.append(GraphMeasurement(path, cpu.graph_ms[path], cuda_ms, problem))
    return measurements


def save_selection(cuda_paths: Iterable[Path]) -> None:
    """Cache that the graphs at `cuda_paths` run on CUDA, and the others on the CPU. Raises OSError."""
    selection = dict.fromkeys(GRAPH_PATHS, False) | dict.fromkeys(cuda_paths, True)
    cache_path = _get_cache_path()
    cache_path.parent.mkdir(parents=True, exist_ok=True)
    cache_path.write_bytes(msgspec.json.encode({_make_key(p): value for p, value in selection.items()}))


def load_selection() -> list[Path] | None:
    """Return the graphs that run on CUDA, or None if the cache is missing, invalid or stale."""
    try:
        uses_cuda = msgspec.json.decode(_get_cache_path().read_bytes(), type=dict[str, bool])
        return [path for path in GRAPH_PATHS if uses_cuda[_make_key(path)]]
    except OSError, ValueError, KeyError, msgspec.DecodeError:
        return None


def create_router(device: runtime.Device) -> DeviceRouter:
    """Return the router that a process starts with. Raises Refusal if `device` is "cuda" and CUDA fails."""
    return DeviceRouter(GRAPH_PATHS) if device == "cuda" else CPU_ROUTER


def create_auto_router() -> DeviceRouter:
    """Open the cached selection, measuring first if there is none. Slow: call it in the background."""
    with suppress(OSError, Refusal):
        if runtime.has_driver():
            if (cuda_paths := load_selection()) is None:
                save_selection([])  # If CUDA crashes the process, the next start does not try it again.
                cuda_paths = [graph.path for graph in measure_graphs(Engine()) if graph.prefers_cuda]
                save_selection(cuda_paths)
            return DeviceRouter(cuda_paths, can_fall_back=True)
    return CPU_ROUTER


def _get_cache_path() -> Path:
    return settings.get_cache_directory() / "devices.json"


def _make_key(path: Path) -> str:
    return f"onnxruntime {runtime.get_version()} {path.name} {crc32(path.read_bytes()):08x}"
