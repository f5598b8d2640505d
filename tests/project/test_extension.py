"""The zip that users install. Building it downloads scipy's wheels."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import PROJECT

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not find_spec("bpy"), reason="needs bpy on Linux")

IN_BLENDER = """
import importlib.util, os, sys
sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), os._exit(1))  # bpy can hang as Python exits
import bpy
assert not importlib.util.find_spec("scipy") and not importlib.util.find_spec("motion_overlay")
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.motion_overlay.load_samples()
bpy.ops.motion_overlay.overlay()
print("PLAYS", bpy.context.object.animation_data.action.name, "WITH", sys.modules["scipy"].__file__, flush=True)
os._exit(0)
"""


def test_linux_zip_is_valid_and_makes_an_overlay_in_a_blender_without_scipy(tmp_path):
    build = PROJECT / "tools" / "build_extension.py"
    subprocess.run([sys.executable, build, "--platform=linux-x64", "-o", tmp_path], check=True)
    (archive,) = tmp_path.glob("*linux_x64.zip")
    tool = next(Path(find_spec("bpy").origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, tool, "validate", archive], check=True)
    with zipfile.ZipFile(archive) as contents:
        wheels = [Path(name).name.split("-") for name in contents.namelist() if name.endswith(".whl")]
    assert sorted((parts[0], parts[2]) for parts in wheels) == [("scipy", "cp311"), ("scipy", "cp313")]

    bare = tmp_path / "site"
    bare.mkdir()
    for entry in Path(sysconfig.get_path("platlib")).iterdir():
        if not entry.name.startswith(("scipy", "motion_overlay", "__editable__", "tqdm")):
            (bare / entry.name).symlink_to(entry)
    resources = tmp_path / "resources"
    resources.mkdir()
    environment = os.environ | {"PYTHONPATH": str(bare), "BLENDER_USER_RESOURCES": str(resources)}
    command = [sys.executable, "-S", "-c", IN_BLENDER, archive]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert f"PLAYS walk_drink WITH {resources}" in done.stdout, done.stdout + done.stderr
