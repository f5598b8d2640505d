"""Long operators. The module has no window, so a stand-in gives them their timer and status bar."""

import threading
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from motion_overlay.core import MotionError
from scenes import bpy

from motion_overlay.overlay_addon.runtime import jobs  # isort: skip


def endless(progress):
    while True:
        progress(0.5)


def test_thread_gives_its_result_and_its_errors():
    def result():
        found.append((yield from jobs.in_thread(lambda progress: threading.current_thread())))

    def refuse(progress):
        raise MotionError("no")

    found = []
    list(result())
    assert found[0] is not threading.main_thread()
    with pytest.raises(MotionError, match="no"):
        list(jobs.in_thread(refuse))


def test_closing_ends_the_thread():
    threads, steps = threading.active_count(), jobs.in_thread(endless)
    while next(steps) != 0.5:
        pass
    steps.close()
    assert threading.active_count() == threads


@pytest.mark.parametrize("ending", ["esc", "error", "load", "disable", "finish"])
def test_every_ending_cleans_up(ending):
    def steps():
        bpy.data.meshes.new("Made")
        yield from jobs.in_thread(lambda progress: go.wait() if ending in ("error", "finish") else endless(progress))
        if ending == "error":
            raise MotionError("no")

    def send(kind):
        return jobs.Job.modal(job, window, SimpleNamespace(type=kind))

    go, window, job = threading.Event(), MagicMock(), MagicMock()
    job._run = jobs.Run("Work", steps(), window)
    assert send("TIMER") == send("MIDDLEMOUSE") == {"PASS_THROUGH"}
    assert send("X") == {"RUNNING_MODAL"}
    assert "Work is under way" in jobs.Job.obstacle(bpy.context)
    go.set()
    if ending == "load":
        jobs.Job.cancel(job, window)
    elif ending == "disable":
        jobs.Job.unregister()
    else:
        while (status := send("ESC" if ending == "esc" else "TIMER")) == {"PASS_THROUGH"}:
            pass
        assert status == {"FINISHED" if ending == "finish" else "CANCELLED"}
    assert ("Made" in bpy.data.meshes) == (ending == "finish")
    assert jobs.Job.obstacle(bpy.context) is None
    window.window_manager.event_timer_remove.assert_called_once()
    window.workspace.status_text_set.assert_called_with(None)
