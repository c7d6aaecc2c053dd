"""The lifecycle of one proposal: computed in the background, then replaced or cancelled."""

from collections.abc import Callable

from adaptivepaste.pasting.executor import Dispatcher, LatestTaskExecutor
from adaptivepaste_engine.paste import Paste


class ProposalLifecycle[P]:
    """Compute the proposal for the latest paste in the background, once, and discard stale results.

    `propose` runs on a worker thread. The methods and callbacks run on the thread that `dispatch` queues to.
    """

    def __init__(
        self,
        propose: Callable[[Paste], P],
        dispatch: Dispatcher,
        on_proposal: Callable[[P], object],
        on_error: Callable[[BaseException], object],
    ) -> None:
        self.is_proposing = False
        self._propose, self._on_proposal, self._on_error = propose, on_proposal, on_error
        self._executor = LatestTaskExecutor("propose", dispatch)

    def start(self, paste: Paste) -> None:
        """Replace the current proposal with one for `paste`."""
        self.is_proposing = True
        self._executor.submit(lambda: self._propose(paste), self.adopt, self._report_error)

    def adopt(self, proposal: P) -> None:
        """Replace the current proposal with one that is already computed."""
        self.cancel()
        self._on_proposal(proposal)

    def cancel(self) -> None:
        """Discard the pending result. No callback is called until the next `start` or `adopt`."""
        self._executor.cancel()
        self.is_proposing = False

    def close(self) -> None:
        self.cancel()
        self._executor.close()

    def _report_error(self, error: BaseException) -> None:
        self.is_proposing = False
        self._on_error(error)
