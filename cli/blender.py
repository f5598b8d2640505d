"""Running Blender as a module, in a process of its own.

`bpy` can hang or crash as it exits, prints as it pleases, and would load the user's preferences and add-ons.
"""

import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import traceback
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from ..core import MotionError

LIBRARIES = "libx11-6 libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libgomp1"


class BlenderError(MotionError):
    """Blender is missing, or could not do what was asked."""


def in_blender(function: str, *arguments: Any) -> Any:
    """Call "module:function" of the add-on in an empty scene, and return its result."""
    if find_spec("bpy") is None:
        raise BlenderError("Blender's Python module is not installed. On Python 3.11 or 3.13: pip install bpy")
    with tempfile.TemporaryDirectory() as scratch:
        letter = Path(scratch, "letter")
        letter.write_bytes(pickle.dumps((function, arguments)))
        command = [sys.executable, "-m", __name__, str(letter)]
        environment = os.environ | {"BLENDER_USER_RESOURCES": scratch}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
        if done.returncode:
            last_words = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
            advice = f" On Debian or Ubuntu: apt-get install {LIBRARIES}" if "shared object" in last_words else ""
            raise BlenderError(f"Blender failed: {last_words}.{advice}")
        answer = pickle.loads(letter.read_bytes())
    if isinstance(answer, MotionError):
        raise answer
    return answer


def _serve(letter: Path) -> NoReturn:
    function, arguments = pickle.loads(letter.read_bytes())
    status = 0
    try:
        import bpy

        from .. import register

        bpy.ops.wm.read_homefile(use_empty=True)
        register()
        module, _, name = function.partition(":")
        answer = getattr(importlib.import_module(f"..overlay_addon.{module}", __package__), name)(*arguments)
    except MotionError as fault:
        answer = fault
    except Exception:
        traceback.print_exc()
        answer, status = None, 1
    letter.write_bytes(pickle.dumps(answer))
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
