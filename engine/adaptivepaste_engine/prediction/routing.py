"""Run each bundled graph in its CPU session, or in the CUDA session that the active router has for it."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import Refusal
from .runtime import open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


class DeviceRouter:
    def __init__(self, cuda_paths: Iterable[Path] = (), *, can_fall_back: bool = False) -> None:
        """Open the graphs at `cuda_paths` on CUDA. Raises Refusal if CUDA does not start.

        If a run on CUDA fails, its graph moves to the CPU if `can_fall_back`; otherwise `run` raises Refusal.
        """
        self._cuda_sessions = {path: open_session(path, device="cuda", threads=1) for path in cuda_paths}
        self._can_fall_back = can_fall_back

    def activate(self) -> AbstractContextManager[object]:
        """Route the graphs that the calling thread runs inside the `with` block."""
        return active_router.set(self)

    def run(self, path: Path, cpu_session: InferenceSession, inputs: Mapping[str, Any]) -> Any:
        if session := self._cuda_sessions.get(path):
            try:
                return session.run(None, inputs)
            except Exception as error:  # ONNX Runtime's exception classes have no other common base.
                if not self._can_fall_back:
                    raise Refusal(f"{path.name} failed on CUDA with {type(error).__name__}.") from error
                self._cuda_sessions.pop(path, None)
        return cpu_session.run(None, inputs)


CPU_ROUTER = DeviceRouter()
active_router = ContextVar("active_router", default=CPU_ROUTER)
