"""Run tasks on a worker thread and deliver only the result of the latest."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

type Dispatcher = Callable[[Callable[[], None]], object]
"""Queues a callback on the owner's thread, from any thread: `loop.call_soon_threadsafe` or a Qt signal."""


class LatestTaskExecutor:
    """All methods and callbacks run on the owner's thread."""

    def __init__(self, name: str, dispatch: Dispatcher) -> None:
        self._pool = ThreadPoolExecutor(1, name)
        self._dispatch = dispatch
        self._latest: Future[Any] | None = None

    def submit[T](
        self,
        task: Callable[[], T],
        on_result: Callable[[T], object] = lambda result: None,
        on_error: Callable[[BaseException], object] = lambda error: None,
    ) -> None:
        """Run `task`, then call one callback, unless `submit` or `cancel` is called first."""
        self.cancel()
        self._latest = future = self._pool.submit(task)

        def deliver_result() -> None:
            if future is self._latest:
                self._latest = None
                if error := future.exception():
                    on_error(error)
                else:
                    on_result(future.result())

        # A superseded task must not dispatch, because the owner's event loop may be closed.
        future.add_done_callback(lambda _: future is self._latest and self._dispatch(deliver_result))

    def cancel(self) -> None:
        future, self._latest = self._latest, None
        if future:
            future.cancel()

    def close(self) -> None:
        """Cancel the latest task without waiting for it."""
        self.cancel()
        self._pool.shutdown(wait=False)
