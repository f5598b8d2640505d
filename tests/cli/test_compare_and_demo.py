"""The commands that run Blender in a child process."""

import glob
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from importlib.util import find_spec

import pytest

from motion_overlay.cli import demo, main
from motion_overlay.core import sample, write
from motion_overlay.core.formats import blender

needs_blender = pytest.mark.skipif(not find_spec("bpy"), reason="Blender's Python module is not installed")


@pytest.fixture
def clips(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [str(write(sample(name, 30), f"{name}.bvh")[0]) for name in ("walk", "drink")]


def report(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def frames_in(path):
    """By the MP4's table of sample sizes."""
    data = path.read_bytes()
    return int.from_bytes(data[data.rindex(b"stsz") + 12 :][:4], "big")


@needs_blender
def test_demo_ends_with_a_video_and_a_blend_on_the_stage(tmp_path, capsys, monkeypatch):
    import bpy

    monkeypatch.setattr(demo, "_VIDEO", replace(demo._VIDEO, size="180p", fps=1))
    told = report(capsys, "demo", "-o", str(tmp_path))
    assert (told["warnings"], told["labels"]) == ([], ["Base", "Action", "Overlay"])
    assert told["written"][-1] == str(tmp_path / "demo.mp4")
    assert frames_in(tmp_path / "demo.mp4") == told["frames"] == 4
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "demo.blend"))
    dressed = [thing.find_armature().name for thing in bpy.data.objects if thing.vertex_groups]
    assert sorted(dressed) == ["Drink", "Overlay", "Shot", "Walk"]
    assert frames_in(tmp_path / "shot.mp4") == told["shot"]["frames"] == 7
    assert bpy.data.objects["Shot"].animation_data.action.name == "Shot_shot"
    assert bpy.context.scene.camera.parent.animation_data.action
    views = [area.spaces.active for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D"]
    assert views[0].region_3d.view_perspective == "CAMERA"


def test_without_blender_demo_still_writes_clips_and_compare_says_what_to_install(clips, capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "bpy", raising=False)
    monkeypatch.setattr(blender, "find_spec", lambda name: None)
    told = report(capsys, "demo")
    assert (len(told["written"]), len(told["shot"]["written"])) == (3, 3)
    assert "pip install bpy" in told["warnings"][0]
    assert main(["compare", *clips, "-o", "a.mp4"]) == 2
    assert "pip install bpy" in capsys.readouterr().err


@needs_blender
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack OpenGL")
def test_without_opengl_it_falls_back_to_cycles(clips, tmp_path, capsys, monkeypatch):
    (tmp_path / "libEGL.so.1").touch()  # found first, and cannot be loaded
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("VK_ICD_FILENAMES", str(tmp_path / "none.json"))  # the newest Blender would turn to Vulkan
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    told = report(capsys, "compare", *clips, "--preset=parts", "-o", "a.mp4", "--size=180p", "--fps=1", "--range=:1")
    assert (told["engine"], len(told["labels"]), frames_in(tmp_path / "a.mp4")) == ("cycles", 3, 2)
    assert "libegl1" in told["warnings"][-1]


@needs_blender
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_leaves_nothing(clips, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    command = [sys.executable, "-m", "motion_overlay.cli", "compare", *clips, "-o", "a.mp4", "--size=180p"]
    with subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as run:
        while run.poll() is None and not glob.glob("*/*/000000.png", root_dir=scratch):
            time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read(), run.wait()) == ("motion-overlay: cancelled\n", 130)
    assert sorted(file.name for file in tmp_path.rglob("*")) == ["drink.bvh", "scratch", "walk.bvh"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("walk.bvh drink.bvh -o walk.bvh", "overwrite the input"),
        ("walk.bvh drink.bvh -o other.bvh", "end its name in .mp4"),
        ("walk.bvh drnk.bvh -o a.mp4", "Did you mean 'drink.bvh'"),
        ("walk.bvh " * 7 + "-o a.mp4", "up to 6"),
        ("walk.bvh --preset parts -o a.mp4", "takes BASE ACTION"),
        ("walk.bvh drink.bvh --label A -o a.mp4", "once for each"),
        ("walk.bvh drink.bvh --weight 0.5 -o a.mp4", "only work with --preset"),
        ("walk.bvh drink.bvh --range 50: -o a.mp4", "is empty"),
        ("walk.bvh drink.bvh --fps 0 -o a.mp4", "from 1 to 240"),
    ],
)
def test_bad_input_is_refused_before_blender_starts(clips, capsys, monkeypatch, arguments, message):
    monkeypatch.delitem(sys.modules, "bpy", raising=False)
    monkeypatch.setattr(blender, "find_spec", None)
    assert main(["compare", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
