"""Background work. Each kind of job has a lane of its own, in which a new request replaces the last."""

import time
from collections.abc import Callable, Container, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from knn_desktop.notices import InputError
from knn_desktop.progress import Cancelled, watched_by

Result = TypeVar("Result")

# Work shows its progress once it has taken this many seconds.
PATIENCE = 0.3
# The seconds for which a job lets another go first.
HEAD_START = 0.03
# The start of the name of a lane that writes a file.
WRITING = "write"
_FINISHED = object()


@dataclass(eq=False)
class _Job:
    lane: str
    doing: str
    work: Callable[[], Iterable[object]]
    deliver: Callable[[Any], object]
    refused: Callable[[InputError], object] | None
    asked: float = field(default_factory=time.monotonic)
    running: bool = False
    cancelled: bool = False
    fraction: float = 0.0
    future: Future[None] | None = None

    def watch(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = max(self.fraction, fraction)


class Jobs(QObject):
    # What is being done, or "" when nothing slow is, and how far it has come.
    progressed = Signal(str, float)
    # An exception that the job did not deal with itself.
    failed = Signal(object)
    # The lanes whose jobs the user has cancelled.
    interrupted = Signal(object)
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._workers: dict[str, ThreadPoolExecutor] = {}
        self._jobs: list[_Job] = []
        # By lane, what the user has cancelled and nothing has replaced since.
        self._stopped: dict[str, _Job] = {}
        self._timers: list[QTimer] = []
        self._closed = False
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._report)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._jobs and not any(timer.isActive() for timer in self._timers)

    def count_as_work(self, timer: QTimer) -> None:
        """For a timer that is about to start a job."""
        self._timers.append(timer)
        timer.destroyed.connect(lambda: self._timers.remove(timer))

    def run(
        self,
        lane: str,
        doing: str,
        work: Callable[[], Result],
        deliver: Callable[[Result], object],
        *,
        refused: Callable[[InputError], object] | None = None,
        let_finish: bool = False,
        after: str = "",
    ) -> None:
        """Run `work` in the background, and `deliver` its result in the window's thread unless it was replaced.

        With `let_finish`, a job that has begun is still delivered, so that a stream of requests keeps showing results.
        The job lets the lane `after` go first, for a moment: side by side, each would keep waiting for Python's lock.
        """
        self.stream(lane, doing, lambda: [work()], deliver, refused=refused, let_finish=let_finish, after=after)

    def stream(
        self,
        lane: str,
        doing: str,
        work: Callable[[], Iterable[Result]],
        deliver: Callable[[Result], object],
        *,
        refused: Callable[[InputError], object] | None = None,
        let_finish: bool = False,
        after: str = "",
    ) -> None:
        """The same for work that yields several results, such as the steps of a search."""
        if self._closed:
            return
        self._stopped.pop(lane, None)
        for job in self._jobs:
            job.cancelled |= job.lane == lane and not (let_finish and job.running)
        job = _Job(lane, doing, work, deliver, refused)
        self._jobs.append(job)
        if lane not in self._workers:
            self._workers[lane] = ThreadPoolExecutor(1, thread_name_prefix=f"knn-lane-{lane}")
        ahead = [other.future for other in self._jobs if other.lane == after and other.future]
        job.future = self._workers[lane].submit(self._work, job, ahead)
        if not self._ticker.isActive():
            self._ticker.start()

    def cancel(self, *lanes: str) -> None:
        for job in self._jobs:
            job.cancelled |= job.lane in lanes
        for lane in lanes:
            self._stopped.pop(lane, None)

    def interrupt(self) -> None:
        stopped = {job.lane: job for job in self._jobs if not job.cancelled}
        self.cancel(*stopped)
        self._stopped |= stopped
        self._report()
        self.interrupted.emit(set(stopped))

    def resume(self, lanes: Container[str]) -> None:
        """Start the interrupted jobs of these lanes again, and forget the others."""
        stopped, self._stopped = self._stopped, {}
        for job in stopped.values():
            if job.lane in lanes:
                self.stream(job.lane, job.doing, job.work, job.deliver, refused=job.refused)

    def close(self) -> None:
        self._closed = True
        # A file that the user has asked for is still written.
        self.cancel(*(lane for lane in self._workers if not lane.startswith(WRITING)))
        for worker in self._workers.values():
            worker.shutdown()
        self.cancel(*self._workers)
        self._jobs.clear()
        self._ticker.stop()

    def _work(self, job: _Job, ahead: list[Future[None]]) -> None:
        try:
            wait(ahead, HEAD_START)
            with watched_by(job.watch):
                job.running = True
                job.watch(0)
                for result in job.work():
                    self._arrived.emit(job, (result,))
                    job.watch(0)
        except Cancelled:
            pass
        except BaseException as error:
            self._arrived.emit(job, error)
        finally:
            self._arrived.emit(job, _FINISHED)

    def _deliver(self, job: _Job, message: Any) -> None:
        if message is _FINISHED:
            self._jobs = [other for other in self._jobs if other is not job]
            # Each file has a lane of its own, whose thread would otherwise stay for good.
            if (
                job.lane.startswith(WRITING)
                and not self._closed
                and all(other.lane != job.lane for other in self._jobs)
            ):
                self._workers.pop(job.lane).shutdown()
            if not self._jobs:
                self._ticker.stop()
                self._report()
        elif job.cancelled:
            return
        elif isinstance(message, InputError) and job.refused:
            job.refused(message)
        elif isinstance(message, BaseException):
            self.failed.emit(message)
        else:
            job.deliver(*message)

    def _report(self) -> None:
        slow = [
            job for job in self._jobs if job.doing and not job.cancelled and time.monotonic() - job.asked > PATIENCE
        ]
        self.progressed.emit(*((slow[0].doing, slow[0].fraction) if slow else ("", 0.0)))
