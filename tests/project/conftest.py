"""The zip that users install, built once. Building it downloads scipy's wheels."""

import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import PROJECT

INSTALL = """
import importlib.util, os, sys
sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), os._exit(1))  # bpy can hang as Python exits
import bpy
assert not importlib.util.find_spec("scipy") and not importlib.util.find_spec("motion_overlay")
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
"""


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    if sys.platform != "linux" or not find_spec("bpy"):
        pytest.skip("needs bpy on Linux")
    folder, build = tmp_path_factory.mktemp("extension"), PROJECT / "tools" / "build_extension.py"
    subprocess.run([sys.executable, build, "--platform=linux-x64", "-o", folder], check=True)
    (built,) = folder.glob("*linux_x64.zip")
    return built


@pytest.fixture
def installed(archive, tmp_path):
    """Runs a script in `tmp_path`, in a Blender without scipy that has installed the zip into `resources` there."""
    bare, resources = tmp_path / "site", tmp_path / "resources"
    bare.mkdir()
    resources.mkdir()
    for entry in Path(sysconfig.get_path("platlib")).iterdir():
        if not entry.name.startswith(("scipy", "motion_overlay", "__editable__", "tqdm")):
            (bare / entry.name).symlink_to(entry)
    environment = os.environ | {"PYTHONPATH": str(bare), "BLENDER_USER_RESOURCES": str(resources)}

    def run(script):
        command = [sys.executable, "-S", "-c", f"{INSTALL}{script}\nsys.stdout.flush()\nos._exit(0)", archive]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    return run
