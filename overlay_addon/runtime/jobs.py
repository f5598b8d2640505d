"""Long operators: run to the end from a script; from a button, with progress in the status bar and Esc to cancel."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import bpy

from ...core import Cancelled, MotionError
from ...core.formats import printable
from ...core.motion import Cache, Progress
from .interface import Operator, undone_on_failure

Value = TypeVar("Value")
Steps = Generator[float, None, Value]
"""Work that yields the share done, from 0 to 1, wherever it may pause. Closing it cancels it."""

CACHE = Cache(most_bytes=400_000_000)
"""What has been read and computed, for all features."""

_TICK = 0.05  # seconds of work between looks at the keyboard
_NAVIGATION = ("MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF_MOTION", "TIMER", "WINDOW")


def in_thread(work: Callable[[Progress], Value]) -> Steps[Value]:
    """`result = yield from in_thread(work)` runs a core function beside the interface. It must not touch `bpy`."""
    done, wanted = 0.0, True

    def progress(share: float) -> None:
        nonlocal done
        if not wanted:
            raise Cancelled
        done = share

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(CACHE.in_use()(work), progress)
        try:
            while not wait([future], _TICK).done:
                yield done
        finally:
            wanted = False
    return future.result()


def part(steps: Steps[Any], start: float, end: float, number: int = 0, count: int = 1) -> Steps[Any]:
    """The steps, as one of several that together take the work from one share to another."""
    try:
        while True:
            yield start + (end - start) * (number + next(steps)) / count
    except StopIteration as done:
        return done.value
    finally:
        steps.close()


def finished(steps: Steps[Any]) -> Any:
    """The result of work that nobody watches."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def is_job_running() -> bool:
    return bool(_running)


class Job(Operator):
    """Does its work in `steps`, which cleans up in `finally` blocks. What a stopped job has made is removed.

    While one runs the user can look around but not edit, so nothing that it holds can vanish.
    """

    @classmethod
    def obstacle(cls, context: Any) -> str | None:
        return f"{_running[0].title} is under way. Esc stops it" if _running else super().obstacle(context)

    def steps(self, context: Any) -> Steps[None]:
        raise NotImplementedError

    def run(self, context: Any) -> None:
        finished(self.steps(context))

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if bpy.app.background or not context.window:
            return self.execute(context)
        self._run = Run(self.bl_label, self.steps(bpy.context), context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type == "ESC" or self._run not in _running:
            self._run.stop()
            self.report({"WARNING"}, f"{self.bl_label} was cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH" if event.type.startswith(_NAVIGATION) else "RUNNING_MODAL"}
        try:
            return {"PASS_THROUGH" if self._run.advance() else "FINISHED"}
        except MotionError as fault:
            self.report({"ERROR"}, printable(str(fault)))
            return {"CANCELLED"}

    def cancel(self, context: Any) -> None:
        """Blender calls this before it loads a file or closes the window."""
        self._run.stop()

    @classmethod
    def unregister(cls) -> None:
        """Blender drops a running operator without a word when the add-on is disabled."""
        for run in _running[:]:
            run.stop()


class Run:
    """A job under way in a window. It outlives its operator, so that it can always be stopped."""

    def __init__(self, title: str, steps: Steps[None], context: Any) -> None:
        self.title, self._share, self._steps = title, 0.0, self._guarded(steps)
        self._manager, self._workspace = context.window_manager, context.workspace
        self._timer = self._manager.event_timer_add(_TICK / 5, window=context.window)
        _running.append(self)
        self._show()

    @staticmethod
    def _guarded(steps: Steps[None]) -> Steps[None]:
        with undone_on_failure():
            yield from steps

    def advance(self) -> bool:
        """Work for a moment. False once all is done."""
        until = time.monotonic() + _TICK
        try:
            for self._share in self._steps:  # noqa: B020
                if time.monotonic() > until:
                    self._show()
                    return True
        except BaseException:
            self.stop()
            raise
        self.stop()
        return False

    def stop(self) -> None:
        if self in _running:
            _running.remove(self)
            self._manager.event_timer_remove(self._timer)
            self._workspace.status_text_set(None)
            self._redraw()
            self._steps.close()

    def _show(self) -> None:
        def draw(header: Any, context: Any) -> None:
            bar = header.layout.row()
            bar.ui_units_x = 14
            bar.progress(factor=self._share, text=f"{self.title}: {self._share:.0%}")
            header.layout.label(text="Esc cancels")

        self._workspace.status_text_set(draw)

    def _redraw(self) -> None:
        for window in self._manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()


_running: list[Run] = []
