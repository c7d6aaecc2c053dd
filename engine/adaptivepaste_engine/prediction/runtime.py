"""The only module that imports ONNX Runtime, so that its telemetry is always switched off first."""

import contextlib
import io
import os
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from ..errors import Refusal

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Device = Literal["auto", "cpu", "cuda"]

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"
_FATAL_ONLY = 4


def _import_onnxruntime() -> ModuleType:
    # Importing writes a device ID and an event log unless this is set; the API's switch comes too late.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    module: ModuleType = onnxruntime
    return module


def get_version() -> str:
    return str(_import_onnxruntime().__version__)


def has_driver() -> bool:
    """Return whether the NVIDIA driver loads, which is faster to test than a CUDA session."""
    import ctypes

    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True


def open_session(
    model: Path | bytes,
    *,
    device: Device = "cpu",
    threads: int | None = None,
    optimizes_graph: bool = True,
) -> InferenceSession:
    """Load `model`. If CUDA does not start, `device="auto"` uses the CPU and `device="cuda"` raises Refusal.

    `session.get_providers()[0]` is the provider in use.
    """
    runtime = _import_onnxruntime()
    options = runtime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    options.intra_op_num_threads = threads or 0
    if not optimizes_graph:
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # It plans a buffer for each input shape, and ours never repeat.
    options.add_session_config_entry("session.force_spinning_stop", "1")

    def create_session(*providers: str) -> InferenceSession:
        return runtime.InferenceSession(
            model,
            options,
            providers=providers,
            enable_fallback=False,
        )

    if device != "cpu" and CUDA in runtime.get_available_providers() and has_driver():
        # If a CUDA library is missing, ONNX Runtime prints, then raises or falls back to the CPU.
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            runtime.preload_dlls()
            session = create_session(CUDA, CPU)
            if session.get_providers()[0] == CUDA:
                return session
    if device == "cuda":
        raise Refusal("CUDA did not start: it needs an NVIDIA driver and the adaptivepaste[cuda] extra.")
    return create_session(CPU)
