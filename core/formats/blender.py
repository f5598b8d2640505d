"""Running Blender in a process of its own.

`bpy` can hang or crash as it exits, prints as it pleases, and would load the user's preferences and add-ons.
"""

import os
import pickle
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..motion import MotionError, Progress, unwatched
from .output import temporary_folder

PROGRAM = "MOTION_OVERLAY_BLENDER"
"""The variable in which the add-on tells core and its workers where Blender is, since that one is no Python module."""
PROGRESS = b"motion-overlay-progress"
PACKAGE = __name__.rsplit(".", 3)[0]


class BlenderError(MotionError):
    """Blender is missing, or could not do what was asked."""


class BlenderMissing(BlenderError):
    """There is no Blender to run."""


class BlenderAborted(BlenderError):
    """Blender's process ended without an answer."""

    share_done = 0.0


def in_blender(function: str, *arguments: Any, progress: Progress = unwatched) -> Any:
    """Call "module:function" of the add-on in an empty scene, and return its result.

    A function that yields its progress is run to its end.
    """
    if not (os.environ.get(PROGRAM) or "bpy" in sys.modules or find_spec("bpy")):
        raise BlenderMissing(
            'Blender\'s Python module is not installed. On Python 3.11: pip install "bpy<5". On 3.13: pip install bpy'
        )
    with temporary_folder() as scratch:
        letter, log = scratch / "letter", scratch / "log"
        letter.write_bytes(pickle.dumps((function, arguments)))
        status, share_done = _run(letter, log, progress)
        if status:
            told = log.read_text(errors="replace")
            last_words = cause_of(told) or f"exit status {status}"
            if status == 1 and "Traceback" in told:
                raise BlenderError(f"Blender failed: {last_words}.")
            fault = BlenderAborted(f"Blender failed: {last_words}.")
            fault.share_done = share_done
            raise fault
        answer = pickle.loads(letter.read_bytes())
    if isinstance(answer, MotionError):
        raise answer
    return answer


def cause_of(report: str) -> str:
    """The line of Blender's report that says what went wrong. After a traceback, it adds where it was called from."""
    lines = [line.strip() for line in report.splitlines() if line.strip() and not line.startswith("Location")]
    return lines[-1].removeprefix("Error: ") if lines else ""


def _run(letter: Path, log: Path, progress: Progress) -> tuple[int, float]:
    """The child's exit status, and how far it got. All its scratch files lie beside the letter, and go with it."""
    folders = dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP", "TMP"), str(letter.parent))
    code, share = f"import sys; sys.path += {sys.path!a}" + entry_code(f"{PACKAGE}.overlay_addon.files.child"), 0.0
    command = [*python_command(code), str(letter)]
    if program := os.environ.get(PROGRAM):
        command = [program, "--background", "--python-exit-code", "1", "--python-expr", code, "--", str(letter)]
    with log.open("wb") as errors:
        try:
            child = subprocess.Popen(
                command, env=os.environ | folders, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as fault:
            raise BlenderError(f"Cannot start {command[0]}: {fault.strerror}.") from None
    with child:
        try:
            for line in child.stdout or ():
                if line.startswith(PROGRESS):
                    progress(share := float(line.split()[1]))
        except BaseException:  # Ctrl-C: a render would not notice until its frame is done
            child.kill()
            child.wait()
            raise
    return child.returncode, share


def python_command(code: str) -> list[str]:
    """Runs code in a Python that ignores what this one does. Blender's ignores PYTHONHOME and the user's packages."""
    flags = {"-E": sys.flags.ignore_environment, "-s": sys.flags.no_user_site}
    return [sys.executable, *(flag for flag, is_set in flags.items() if is_set), "-P", "-c", code]


def entry_code(module: str) -> str:
    """Python that calls a module's `serve` in a new process. An extension's name exists only in the running program."""
    return f"""
import importlib, sys, types
name = {PACKAGE!a}
sys.modules[name] = types.ModuleType(name)
sys.modules[name].__path__ = [{str(Path(__file__).parents[2])!a}]
while name := name.rpartition(".")[0]:
    sys.modules.setdefault(name, types.ModuleType(name))
importlib.import_module({module!a}).serve()
"""
