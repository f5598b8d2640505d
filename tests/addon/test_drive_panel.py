"""Driving. The module has no window to type in, so a stand-in for the running operator is sent the events."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest

from motion_overlay.core.body import ground_track, landmarks
from motion_overlay.core.body.humanoid import humanoid
from motion_overlay.core.cleanup.support import stance_slide
from scenes import action_of, bpy, everything, imported, ops, take_of

from motion_overlay.overlay_addon.runtime import jobs  # isort: skip
from motion_overlay.overlay_addon.drive import session  # isort: skip
from motion_overlay.overlay_addon.drive.sources import drive_sources  # isort: skip
from motion_overlay.overlay_addon.drive.operators import Drive  # isort: skip


class Window:
    """The context of a window, with a clock that moves only when told."""

    def __init__(self, monkeypatch):
        self.window_manager, self.workspace, self.now = MagicMock(), MagicMock(), 100.0
        view = next(area for area in bpy.context.screen.areas if area.type == "VIEW_3D")
        self.area = MagicMock(type="VIEW_3D", spaces=view.spaces)
        monkeypatch.setattr(session, "time", SimpleNamespace(monotonic=lambda: self.now))

    def __getattr__(self, name):
        return getattr(bpy.context, name)

    def drive(self):
        self.job = job = MagicMock(script="", ground="", replace="", properties={}, _session=None)
        job.__class__, job._viewport = Drive, lambda context: self.area
        for name in ("turn", "smoothness", "blend", "lock_feet"):
            delattr(job, name)
        job._run = jobs.Run("Drive", Drive.steps(job, self), self)
        while job._session is None:
            assert self.send("TIMER") == {"PASS_THROUGH"}
        self.send("TIMER")

    def send(self, kind, value="PRESS", x=0):
        return Drive.modal(self.job, self, SimpleNamespace(type=kind, value=value, mouse_x=x, mouse_y=0))

    def wait(self, seconds, fps=10):
        for _ in range(round(seconds * fps)):
            self.now += 1 / fps
            self.send("TIMER")

    def bake(self):
        self.send("RET")
        while (status := self.send("TIMER")) == {"PASS_THROUGH"}:
            pass
        assert status == {"FINISHED"}

    def state(self):
        space = self.area.spaces.active
        view, things = space.region_3d, bpy.context.scene.objects
        return (
            everything(),
            [(o.hide_viewport, o.matrix_basis.copy(), o.animation_data and o.animation_data.action) for o in things],
            [bone.matrix_basis.copy() for thing in things if thing.pose for bone in thing.pose.bones],
            (view.view_location[:], view.view_rotation[:], view.view_distance, view.view_perspective),
            (space.overlay.show_overlays, space.shading.show_shadows, bpy.context.mode),
        )


@pytest.fixture
def window(monkeypatch):
    yield Window(monkeypatch)
    jobs.Job.unregister()


@pytest.fixture
def walker(scene, files):
    """An armature that walks, with another's drink on key 2."""
    drinker, walker = imported(files / "drink.bvh"), imported(files / "walk.bvh")
    for armature in (drinker, walker):
        scene.motion_overlay_graph.add(action_of(armature), armature)
    for _ in range(2):
        ops.add_drive_key()
    scene.motion_overlay_drive.actions[1].action = action_of(drinker)
    return walker


@pytest.fixture
def bare_walker(scene, files):
    """One without actions or scenery, which is quicker to set going."""
    walker = imported(files / "walk.bvh")
    scene.motion_overlay_graph.add(action_of(walker), walker)
    scene.motion_overlay_drive.scenery = False
    return walker


def hips_shown(armature):
    bpy.context.view_layer.update()
    return np.array(armature.matrix_world @ armature.pose.bones[0].head)


def test_one_press_drives_the_samples_in_an_empty_scene(scene):
    assert ops.drive(script="W=2, D+SHIFT+2=2, =2.5", real_steps=True) == {"FINISHED"}
    armature = scene.objects["Samples"]
    assert action_of(armature) == scene.motion_overlay_drive.result
    assert {"Samples Mannequin", "Floor", "Stage Camera"} <= set(scene.objects.keys())
    clip = humanoid(take_of(armature).clip)
    track = ground_track(clip)
    assert clip.duration == pytest.approx(6.5, abs=0.02)
    assert track[120].imag < -1.2 and track[-1].real < -3  # away from the camera, then to its right
    assert abs(track[-1] - track[-20]) < 0.01
    assert landmarks.wrists(clip)[210, 1, 2] > 1.4
    assert stance_slide(clip) < 0.02
    assert drive_sources(bpy.context).legs[0].armature == armature  # the samples are not added twice


def test_enter_bakes_what_was_shown_and_it_can_be_made_again(scene, window, walker):
    walker.location, walker.rotation_euler.z, walker.scale = (2, 1, 0), 0.5, (1.2,) * 3
    blocks = everything()
    window.drive()
    assert "2: drink" in window.workspace.status_text_set.call_args[0][0]
    for key in ("LEFT_ARROW", "TWO"):
        assert window.send(key) == {"RUNNING_MODAL"}
    window.wait(2)
    window.now += 30  # a stall
    window.wait(0.1)
    shown, looked_at = hips_shown(walker), np.array(window.area.spaces.active.region_3d.view_location)
    window.bake()

    clip = humanoid(take_of(walker).clip)
    assert clip.duration == pytest.approx(2.25, abs=0.02)
    assert np.abs(clip.positions[-1, 0] - shown).max() < 0.04
    assert np.abs(looked_at - shown).max() < 0.5 < 1.5 < abs(ground_track(clip)[-1] - (2 + 1j))
    assert landmarks.wrists(clip)[-1, 1, 2] > 1.5
    assert everything() == blocks | {"actions": ["drink", "drive", "walk"]}
    assert ops.make_again(result="drive") == {"FINISHED"}
    np.testing.assert_allclose(take_of(walker).clip.positions, clip.positions, atol=1e-4)


def test_the_graph_is_built_again_only_if_its_clips_or_settings_change(scene, window, bare_walker):
    def graph():
        window.drive()
        window.send("ESC")
        return window.job._session._controls.driver.graph

    first = graph()
    assert graph() is first
    bare_walker.scale = (1.1,) * 3
    assert (larger := graph()) is not first
    scene.motion_overlay_graph.arms = 0.5
    assert graph() is not larger


def test_a_change_of_frame_rate_keeps_the_takes_speed(scene, window, bare_walker):
    window.drive()
    window.send("W")
    window.wait(1)
    scene.render.fps = 50
    window.wait(1, fps=25)
    window.bake()
    assert np.ptp(action_of(bare_walker).frame_range) == pytest.approx(100, abs=0.5)


@pytest.mark.parametrize("ending", ["esc", "disable"])
def test_any_other_ending_leaves_the_scene_as_it_was(scene, window, walker, ending):
    if ending == "esc":
        ops.set_stage()
    scene.frame_set(9)
    bpy.ops.object.mode_set(mode="POSE")
    before, stood = window.state(), hips_shown(walker)
    window.drive()
    for key in ("S", "Q", "WHEELUPMOUSE"):
        window.send(key)
    window.wait(1.5)
    assert np.abs(hips_shown(walker) - stood).max() > 0.3
    if ending == "esc":
        assert window.send("ESC") == {"CANCELLED"}
    else:
        jobs.Job.unregister()
    assert window.state() == before
    window.window_manager.event_timer_remove.assert_called_once()
    window.workspace.status_text_set.assert_called_with(None)
    window.area.header_text_set.assert_called_with(None)


def test_keys_lead_where_the_view_looks_and_are_let_go_with_the_focus(scene, window, walker):
    scene.motion_overlay_drive.scenery = False
    window.drive()
    window.send("MIDDLEMOUSE")
    window.send("MOUSEMOVE", "NOTHING", x=260)  # a quarter turn to the right
    window.send("W")
    window.wait(2.5)
    turned = hips_shown(walker)
    window.wait(1)
    looking = -np.array(window.area.spaces.active.region_3d.view_rotation.to_matrix())[:, 2]
    assert looking[0] < -0.9
    assert (hips_shown(walker) - turned)[:2] == pytest.approx([-1.2, 0], abs=0.15)
    window.send("WINDOW_DEACTIVATE", "NOTHING")
    window.wait(1.5)
    stood = hips_shown(walker)
    window.wait(0.5)
    assert np.abs(hips_shown(walker) - stood).max() < 0.02


def test_deleting_the_character_ends_the_drive_with_a_reason(window, walker):
    window.drive()
    bpy.data.objects.remove(walker)
    assert window.send("TIMER") == {"CANCELLED"}
    assert "deleted" in window.job.report.call_args[0][1]
    assert bpy.data.objects.keys() == ["drink"] and not bpy.data.meshes


def test_a_bad_script_is_refused_without_a_trace(bare_walker):
    before = everything()
    for script, told in [("", "needs the keyboard"), ("W", "not keys and seconds"), ("X=1", "X=1"), ("1=1", "key 1")]:
        with pytest.raises(RuntimeError, match=told):
            ops.drive(script=script)
        assert everything() == before


def test_a_take_is_keyed_as_new_results_are(scene, bare_walker):
    scene.motion_overlay_keys.keying = "frames"
    ops.drive(script="W=0.5")
    assert "on every frame" in action_of(bare_walker).motion_overlay.remarks
    ops.drive(script="W=0.5", keying="captured")
    assert "Keys:" not in action_of(bare_walker).motion_overlay.remarks
