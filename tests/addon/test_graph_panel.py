import csv

import numpy as np
import pytest

from scenes import action_of, bpy, curves, evaluated, everything, ops, take_of  # isort: skip

from motion_overlay.core import GraphSettings, WalkSettings, build_graph, random_walk, sample, save_graph, write
from motion_overlay.core.body import ground_track, landmarks
from motion_overlay.overlay_addon.bridge.ground import curve_points
from motion_overlay.overlay_addon.compare.presets import PRESETS
from motion_overlay.overlay_addon.graph import building
from motion_overlay.overlay_addon.graph.walking import table_of
from motion_overlay.overlay_addon.runtime.jobs import CACHE

NAMES = ("walk", "walk_left", "walk_right")
DONE = {"FINISHED"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    for name in NAMES:
        write(sample(name, 30)[:120], folder / f"{name}.bvh")
    return folder


@pytest.fixture
def panel(scene, folder):
    assert ops.add_graph_folder(directory=str(folder)) == DONE
    scene.motion_overlay_graph.seconds = 6
    return scene.motion_overlay_graph


@pytest.fixture
def builds(monkeypatch):
    calls = []
    CACHE.clear()
    monkeypatch.setattr(building, "build_graph", lambda *args: calls.append(args) or build_graph(*args))
    return calls


def rig(panel):
    return panel.clips[0].action_armature


def hips_at_ends(panel):
    """As Blender plays the result."""
    skeleton = take_of(rig(panel)).clip.skeleton
    names = [skeleton.names[leg.hip] for leg in sample("walk", 1).skeleton.roles.legs]
    return evaluated(rig(panel), names, panel.result.frame_range)[:, :, 0, :2].mean(axis=1)


def empty(name, place, turn=0):
    thing = bpy.data.objects.new(name, None)
    thing.location, thing.rotation_euler.z = place, turn
    bpy.context.scene.collection.objects.link(thing)
    return thing


def test_a_random_walk_is_the_apis_with_its_table_and_markers(panel, scene, tmp_path):
    clips = [take_of(rig(panel), entry.action).clip for entry in panel.clips]
    expected = random_walk(build_graph(clips), WalkSettings(seconds=6, seed=3))
    scene.timeline_markers.new("mine", frame=3)
    assert ops.walk(seed=3, markers=True) == DONE
    assert action_of(rig(panel)) == panel.result
    np.testing.assert_allclose(take_of(rig(panel)).clip.positions, expected.clip.positions, atol=1e-4)

    assert ops.save_transitions(filepath=str(tmp_path / "table")) == DONE
    assert (tmp_path / "table.csv").read_text() == table_of(panel.result).as_string()
    frames = [int(row["frame"]) for row in csv.DictReader((tmp_path / "table.csv").read_text().splitlines())]
    assert frames == [round(1 + row.frame * 24 / 30) for row in expected.transitions] != []
    assert sorted(marker.frame for marker in scene.timeline_markers) == sorted([3, *frames])
    assert ops.walk() == DONE
    assert scene.timeline_markers.keys() == ["mine"]


def test_the_graph_is_reused_until_its_clips_or_settings_change(panel, builds):
    assert ops.build_graph() == ops.walk() == ops.draw_distance_matrix() == DONE
    assert len(builds) == 1 and "walk_left: " in panel.summary and panel.image.size[0] == 1024
    panel.arms = 0.5
    ops.build_graph()
    curves(panel.clips[1].action)[-1].keyframe_points[5].co.y += 0.01
    ops.build_graph()
    assert len(builds) == 3


def test_to_an_object_and_again_after_it_is_moved_and_renamed_and_to_the_cursor(panel, scene):
    rig(panel).location = (1, 1, 0)
    target = empty("Door", (6, -2, 0), np.pi / 2)
    assert ops.walk(target="Door", arrive_facing=True) == DONE
    np.testing.assert_allclose(hips_at_ends(panel), [(1, 1), (6, -2)], atol=0.01)
    assert np.sin(landmarks.facing(take_of(rig(panel)).clip)[-1]) > 0.97
    target.location.x, target.name = 8, "Gate"
    empty("Door", (3, 3, 0))
    assert ops.make_again(result=panel.result.name) == DONE
    assert ground_track(take_of(rig(panel)).clip)[-1] == pytest.approx(8 - 2j, abs=0.01)
    panel.goal, panel.start, scene.cursor.location = "target", empty("Start", (0, 3, 0)), (0, -2, 0)
    assert ops.walk() == DONE
    np.testing.assert_allclose(hips_at_ends(panel), [(0, 3), (0, -2)], atol=0.01)


def test_a_walk_is_not_made_again_along_a_curve_with_modifiers_or_a_deleted_one(panel, scene):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    circle = bpy.context.view_layer.objects.active
    ops.walk(curve=circle.name)
    circle.name = "Round"
    changes = {
        "Round has modifiers": lambda: circle.modifiers.new("Array", "ARRAY"),
        "Round, is not in this scene": lambda: scene.collection.objects.unlink(circle),
        "The curve that .* has been deleted": lambda: bpy.data.objects.remove(circle),
    }
    for message, change in changes.items():
        change()
        with pytest.raises(RuntimeError, match=message):
            ops.make_again(result=panel.result.name)


def test_a_disabled_target_or_curve_counts_where_it_is_now(panel):
    door = empty("Door", (0, -9, 0))
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    circle = bpy.context.view_layer.objects.active
    for thing in (door, circle):
        thing.hide_viewport, thing.location = True, (0, -3, 0)
    ops.walk(target="Door")
    assert take_of(panel.result.motion_overlay.armature).clip.positions[-1, 0, 1] == pytest.approx(-3, abs=0.1)
    assert curve_points(circle)[:, 1].mean() == pytest.approx(-3, abs=0.1)


def test_a_stance_that_no_clip_has_or_that_is_not_used_is_warned_of(panel):
    empty("Door", (0, -3, 0))
    for stance, warnings in (("forward", ""), ("backward", "None of the clips goes backward.")):
        ops.walk(target="Door", stance=stance)
        assert panel.result.motion_overlay.warnings == warnings
    ops.walk(stance="sideways")
    assert "was not used" in panel.result.motion_overlay.warnings


def test_along_a_bevelled_circle_and_a_csv_path(panel, tmp_path):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3, location=(1, 0, 2))
    circle = bpy.context.view_layer.objects.active
    circle.data.bevel_depth = 0.5
    assert np.abs(np.hypot(*(curve_points(circle)[:, :2] - (1, 0)).T) - 3).max() < 0.01
    assert ops.walk(curve=circle.name) == DONE
    path = ground_track(take_of(rig(panel)).clip) - 1
    assert np.abs(np.abs(path) - 3).max() < 0.2
    assert abs(np.diff(np.unwrap(np.angle(path))).sum()) == pytest.approx(2 * np.pi, abs=0.05)
    (tmp_path / "path.csv").write_text("x,y\n1,2\n5,3\n")
    assert ops.walk(path_file=str(tmp_path / "path.csv")) == DONE
    np.testing.assert_allclose(hips_at_ends(panel), [(1, 2), (5, 3)], atol=0.02)


def test_a_closed_walk_is_a_cyclic_action(panel):
    assert ops.walk(seconds=25, closed=True) == DONE
    np.testing.assert_allclose(*hips_at_ends(panel), atol=1e-3)
    assert panel.result.use_cyclic


def test_a_saved_graph_is_used_as_it_is(panel, builds, tmp_path):
    assert ops.save_graph(filepath=str(tmp_path / "own")) == DONE
    graph = build_graph([sample(name, 30)[:120] for name in NAMES[:2]], GraphSettings(mirror=True))
    save_graph(graph, tmp_path / "other.npz")
    for name, count in (("own", 3), ("other", 2)):
        assert ops.load_graph(filepath=str(tmp_path / f"{name}.npz")) == ops.walk() == DONE
        assert len(panel.clips) == count and len(builds) == 1
    assert panel.mirror
    expected = random_walk(graph, WalkSettings(seconds=6)).clip
    np.testing.assert_allclose(ground_track(take_of(rig(panel)).clip), ground_track(expected), atol=1e-3)


def test_mirroring_an_action(panel):
    left = take_of(rig(panel), bpy.data.actions["walk_left"]).clip
    assert ops.mirror(source="walk_left") == DONE
    assert action_of(rig(panel)).name == "walk_left_mirrored"
    np.testing.assert_allclose(ground_track(take_of(rig(panel)).clip), -ground_track(left).conj(), atol=1e-3)


def test_filling_and_emptying_the_list(panel):
    for _ in NAMES:
        ops.remove_graph_clip()
    assert not ops.remove_graph_clip.poll()
    with pytest.raises(RuntimeError, match="has no clips"):
        ops.walk()
    assert ops.add_graph_clip() == ops.add_graph_armature() == DONE
    assert [entry.action.name for entry in panel.clips] == list(NAMES)


def test_a_failure_leaves_the_scene_as_it_was(panel, tmp_path):
    empty("Behind", (0, 4, 0))
    empty("Start", (0, 0, 0))
    before = everything(), bpy.data.texts.keys()
    failures = {
        "come within": lambda: ops.walk(actions=[{"name": "walk"}], target="Behind", start="Start", bend=0),
        "not a curve": lambda: ops.walk(curve="Behind"),
        "No curve": lambda: ops.walk(goal="curve"),
        "holds no": lambda: ops.add_graph_folder(directory=str(tmp_path)),
        "does not exist": lambda: ops.load_graph(filepath=str(tmp_path / "none.npz")),
    }
    for message, failure in failures.items():
        with pytest.raises(RuntimeError, match=message):
            failure()
    assert (everything(), bpy.data.texts.keys()) == before


def test_a_walk_is_an_overlays_base(panel, scene, files):
    ops.walk()
    feet = landmarks.feet(take_of(rig(panel)).clip)
    ops.import_motion(filepath=str(files / "drink.bvh"))
    scene.motion_overlay.base, scene.motion_overlay.action = panel.result, bpy.data.actions["drink"]
    assert ops.overlay() == DONE and action_of(rig(panel)) != panel.result
    np.testing.assert_allclose(landmarks.feet(take_of(rig(panel)).clip), feet, atol=1e-3)


def test_the_video_presets_caption_each_transition(panel):
    (walker,) = PRESETS["walk"].performers(bpy.context)
    ops.walk()
    assert len(walker.captions) == len(table_of(panel.result).as_string().splitlines()) - 1 > 0
    few, many = PRESETS["transitions"].performers(bpy.context)
    assert few.label.startswith("Few") and many.label.startswith("Many") and few.captions and many.captions
