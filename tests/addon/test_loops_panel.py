import numpy as np
import pytest

from motion_overlay.core import (
    GaitBlendSettings,
    JoinSettings,
    LoopSettings,
    blend_gaits,
    find_cycles,
    join,
    loop,
    read,
)
from scenes import action_of, assert_plays, bpy, curves, evaluated, everything, imported, ops, take_of
from support import examples


@pytest.fixture
def panel(scene, files):
    imported(files / "jog.bvh")
    imported(files / "walk.bvh")
    scene.motion_overlay_loops.source = bpy.data.actions["walk"]
    return scene.motion_overlay_loops


def walker():
    return bpy.data.objects["walk"]


def test_find_choose_and_bake_give_cores_numbers(panel, files):
    clip = read(files / "walk.bvh").clip
    assert ops.find_cycles() == {"FINISHED"}
    assert panel.found[0].cycle().period == pytest.approx(find_cycles(take_of(walker()).clip)[0].period)
    panel.index, panel.length, panel.seconds = 2, "seconds", 5
    row = panel.chosen_row()
    assert row.first_frame == pytest.approx(1 + 24 * row.start)
    assert ops.bake_loop() == {"FINISHED"}
    assert action_of(walker()).name == "walk_loop"
    assert_plays(walker(), panel.result, loop(clip, LoopSettings(range=(row.start, row.end), seconds=5)).clip, 1)
    assert "Feet slide" in panel.result.motion_overlay.remarks


@pytest.mark.parametrize("fps", [24, 30])
def test_a_game_cycle_has_whole_frames_and_plays_on_for_ever(scene, files, fps):
    scene.render.fps = fps
    armature = imported(files / "walk.bvh")
    ops.bake_loop(source="walk", for_game=True, longest=1.3)
    action, period = action_of(armature), round(1.1 * fps)
    assert (action.use_cyclic, tuple(action.frame_range)) == (True, (1, 1 + period))
    assert [point.co.x for point in curves(action)[0].keyframe_points] == list(range(1, period + 2))
    poses = evaluated(armature, ["Hips", "LeftHand", "RightFoot"], 5 + period * np.arange(4))
    np.testing.assert_allclose(np.diff(poses, axis=0), np.broadcast_to([0, -1.32, 0], (3, 3, 2, 3)), atol=0.002)
    ops.make_again()
    assert action_of(armature) != action
    assert action_of(armature).use_cyclic


def test_more_and_less(panel):
    with pytest.raises(RuntimeError, match="Find cycles first"):
        ops.step_cycle()
    ops.find_cycles()
    panel.index = max(range(len(panel.found)), key=lambda index: panel.found[index].action)
    most = panel.chosen_row().action
    ops.step_cycle(factor="action", more=False)
    assert panel.chosen_row().action < most
    ops.step_cycle(factor="action", more=True)
    assert panel.chosen_row().action == most


def test_ends_from_the_current_frame(scene, panel):
    scene.frame_set(13)
    ops.set_cycle_end(end="start")
    assert {row.first_frame for row in panel.found} == {13}
    scene.frame_set(31)
    ops.set_cycle_end(end="end")
    assert [(row.first_frame, row.last_frame) for row in panel.found] == [(13, 31)]
    ops.set_cycle_end(end="clear")
    assert len({row.first_frame for row in panel.found}) > 1
    scene.frame_set(200)
    with pytest.raises(RuntimeError, match="outside walk"):
        ops.set_cycle_end(end="end")


def test_preview_follows_the_choice_and_gives_the_range_back(scene, panel):
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, 100, 120
    ops.find_cycles()
    ops.preview_cycle()
    for panel.index in (0, 3):
        row = panel.chosen_row()
        assert scene.frame_preview_start == pytest.approx(row.first_frame, abs=1)
        assert scene.frame_preview_end - scene.frame_preview_start + 1 == round(24 * row.cycle().period)
    ops.preview_cycle()
    assert (scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end) == (True, 100, 120)


def test_another_action_forgets_the_list(panel):
    ops.find_cycles()
    panel.source = bpy.data.actions["jog"]
    assert (len(panel.found), panel.source_armature.name) == (0, "jog")


def test_join_and_clean_up(panel):
    walk, jog = take_of(walker()).clip, take_of(bpy.data.objects["jog"]).clip
    ops.join(second="jog", blend=0.4)
    assert_plays(walker(), bpy.data.actions["walk_then_jog"], join(walk, jog, JoinSettings(blend=0.4)).clip, 1)
    ops.clean_feet()
    assert action_of(walker()).name == "walk_planted"


def test_contacts_on_the_timeline_leave_the_users_markers(scene, panel):
    scene.timeline_markers.new("L", frame=3)
    ops.toggle_contacts()
    landings = sorted(marker.frame for marker in scene.timeline_markers if marker.name == "R")
    assert landings == pytest.approx([1 + 24 * 1.1 * (k + 0.5) for k in range(3)], abs=1.5)
    ops.toggle_contacts()
    assert [(marker.name, marker.frame) for marker in scene.timeline_markers] == [("L", 3)]


def test_an_overlay_as_a_cyclic_action(panel, files):
    imported(files / "drink.bvh")
    ops.overlay(base="walk", action="drink", loop=True)
    first, last = action_of(walker()).frame_range
    assert (action_of(walker()).use_cyclic, first, last % 1) == (True, 1, 0)


def test_the_video_preset(panel):
    from motion_overlay.overlay_addon.compare.presets import PRESETS

    assert [performer.label for performer in PRESETS["loop"].performers(bpy.context)] == ["Plain repeat", "Loop"]
    bpy.context.scene.motion_overlay_video.preset = "loop"


@pytest.mark.parametrize(
    ("operator", "arguments", "cause"),
    [
        ("bake_loop", {"range": (50, 60)}, "is empty"),
        ("join", {}, "No action is picked to follow"),
        ("find_cycles", {"source": "x"}, "no action named"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(panel, operator, arguments, cause):
    before = everything()
    with pytest.raises(RuntimeError, match=cause):
        getattr(ops, operator)(**arguments)
    assert everything() == before


def test_blend_gaits(panel):
    panel.gait.second, panel.gait.share = bpy.data.actions["jog"], 0.25
    walk, jog = take_of(walker()).clip, take_of(bpy.data.objects["jog"]).clip
    assert ops.blend_gaits() == {"FINISHED"}
    assert_plays(walker(), panel.result, blend_gaits(walk, jog, GaitBlendSettings(share=0.25)).clip, 1)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples("scripting.md")[-1], {})
    assert {"jog_wave", "waving", "walk_loop"} <= set(bpy.data.actions.keys())


def test_a_scripts_own_search_and_range_outrank_the_list(panel):
    ops.find_cycles(longest=1.3)
    ops.bake_loop(shortest=2, cycles=1)
    assert np.ptp(panel.result.frame_range[:]) == pytest.approx(24 * 2.2, abs=0.3)
    ops.bake_loop(range=(0, 2.0), cycles=1)
    assert "Repeats 0.00-2.00 s" in panel.result.motion_overlay.remarks


def test_a_list_that_is_out_of_date_is_not_baked(panel):
    ops.find_cycles()
    panel.source.use_frame_range, panel.source.frame_start = True, 11
    with pytest.raises(RuntimeError, match="Find them again"):
        ops.bake_loop()


def test_the_scene_is_lengthened_only_on_request(scene, panel):
    ops.bake_loop(seconds=20)
    assert scene.frame_end == 250
    ops.fit_range(result=panel.result.name)
    assert scene.frame_end == 481
