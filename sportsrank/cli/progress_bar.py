"""Shows on standard error that a slow command is working, and how far it is."""

import sys
import threading
from contextlib import ExitStack
from typing import TYPE_CHECKING, ClassVar

from sportsrank.progress import watching

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 1.5
_REFRESH_SECONDS = 0.1


class ProgressBar:
    """Draws only on a terminal, and only once the command has been silent for a while."""

    _running: ClassVar["ProgressBar | None"] = None

    def __init__(self) -> None:
        self._jobs: dict[str, tuple[float, float]] = {}
        self._hidden = threading.Event()
        self._painter: threading.Thread | None = None
        self._exits = ExitStack()

    def __enter__(self) -> None:
        if sys.stderr.isatty():
            ProgressBar._running = self
            self._exits.enter_context(watching(self._advance))
            self._start()

    def __exit__(self, *_: object) -> None:
        self.hide()
        ProgressBar._running = None
        self._exits.close()

    @classmethod
    def hide(cls) -> None:
        """Clear the bar before printing or asking. It is drawn again at a job's next step."""
        if (bar := cls._running) and bar._painter:
            bar._hidden.set()
            bar._painter.join()
            bar._painter = None

    def _start(self) -> None:
        self._hidden.clear()
        self._painter = threading.Thread(target=self._paint, daemon=True)
        self._painter.start()

    def _advance(self, job: str, done: float, total: float) -> None:
        if done < total:
            self._jobs[job] = (done, total)
        else:
            self._jobs.pop(job, None)
        if self._painter is None:
            self._start()

    def _paint(self) -> None:
        if self._hidden.wait(_QUIET_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as display:
            tasks: dict[str, TaskID] = {}
            while not self._hidden.wait(_REFRESH_SECONDS):
                self._show_outermost_job(display, tasks)

    def _show_outermost_job(self, display: "Progress", tasks: dict[str, "TaskID"]) -> None:
        job, (done, total) = next(iter(self._jobs.copy().items()), ("Working", (0, 0)))
        if job not in tasks:
            for finished in list(tasks):
                display.remove_task(tasks.pop(finished))
            tasks[job] = display.add_task(job, total=total or None)
        display.update(tasks[job], completed=done)
