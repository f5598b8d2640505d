import re
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from drawing import Context

from motion_overlay.cli import main
from motion_overlay.core import ReadSettings, read, sample, write
from motion_overlay.core.motion import quat
from scenes import action_of, assert_plays, bpy, character, curves, evaluated, everything, imported, ops, take_of
from support import captured, mocap, placed, positions_of, random_clip, resized

importing = pytest.importorskip("motion_overlay.overlay_addon.files.importing")
panel = pytest.importorskip("motion_overlay.overlay_addon.files.panel")


def many(folder, *names, **options):
    return ops.import_motion(directory=str(folder), files=[{"name": name} for name in names], **options)


def test_import_is_active_playing_upright_and_true_to_size_and_time(scene, scene_rate):
    armature = imported(mocap("16_21.bvh"))
    assert (armature.name, armature.select_get(), bpy.context.mode) == ("16_21", True, "OBJECT")
    first, last = action_of(armature).frame_range
    assert (last - first) / scene_rate == pytest.approx(311 / 120, abs=1e-4)
    head = evaluated(armature, ["Head"], [first, last])[:, 0, 0]
    assert head[:, 2] == pytest.approx(1.4, abs=0.1)
    assert np.linalg.norm(head[1] - head[0]) > 3
    assert (scene.render.fps, scene.frame_end, action_of(armature).use_fake_user) == (scene_rate, 250, True)
    assert {len(c.keyframe_points) for c in curves(action_of(armature)) if "rotation" in c.data_path} == {312}


def test_frame_range_and_guesses_change_on_request(scene, files):
    armature = imported(files / "walk.bvh", fit_range=True, scale=0.02, file_fps=60)
    assert scene.frame_end == 161
    assert take_of(armature).clip.positions[0, 0, 2] == pytest.approx(2 * sample("walk").positions[0, 0, 2], abs=1e-4)


@pytest.mark.parametrize("open_end", [0, -1])
def test_a_range_may_be_open_at_either_end(scene, files, open_end):
    whole = read(files / "walk.bvh").clip.duration
    assert take_of(imported(files / "walk.bvh", range=(1, open_end))).clip.duration == pytest.approx(
        whole - 1, abs=0.02
    )
    assert take_of(imported(files / "walk.bvh", range=(open_end, 1))).clip.duration == pytest.approx(1, abs=0.02)


def test_too_many_keys_ask_for_a_range_or_a_rate_that_then_fits(files, scene_rate, monkeypatch):
    walk, before = read(files / "walk.bvh").clip, everything()
    monkeypatch.setattr(importing, "MOST_KEYED_POSES", len(walk) * len(walk.skeleton) // 2)
    with pytest.raises(RuntimeError, match="too long to key") as refusal:
        imported(files / "walk.bvh")
    seconds, rate = map(float, re.search(r"up to (\S+) s, or set Key Rate to (\S+)", str(refusal.value)).groups())
    with pytest.raises(RuntimeError, match="With jog, that is too much"):
        many(files, "walk.bvh", "jog.bvh", fps=rate)
    assert everything() == before

    part = take_of(imported(files / "walk.bvh", range=(1, 1 + seconds))).clip
    assert (part.start, part.duration) == pytest.approx((1, seconds), abs=0.01)
    np.testing.assert_allclose(positions_of(part, walk.skeleton.names), walk.sample(part.times).positions, atol=1e-4)
    thinned = take_of(imported(files / "walk.bvh", fps=rate)).clip
    assert (thinned.fps, thinned.duration) == pytest.approx((rate, walk.duration), abs=0.02)


@pytest.mark.parametrize(("target", "armatures"), [("new", 3), ("shared", 1)])
def test_many_files(files, target, armatures):
    assert many(files, "walk.bvh", "jog.bvh", "drink.bvh", target=target) == {"FINISHED"}
    assert (len(bpy.data.objects), sorted(bpy.data.actions.keys())) == (armatures, ["drink", "jog", "walk"])


def test_more_actions_on_the_active_armature_from_pose_mode(files):
    armature = imported(files / "walk.bvh")
    bpy.ops.object.mode_set(mode="POSE")
    assert imported(files / "jog.bvh", target="active") == armature
    assert (len(bpy.data.objects), bpy.context.mode) == (1, "POSE")
    assert_plays(armature, bpy.data.actions["jog"], sample("jog", 120)[:400], 1)


def test_another_person_is_fitted_to_the_active_armature(files, tmp_path):
    armature = imported(files / "walk.bvh")
    write(resized(sample("jog"), 1.1), tmp_path / "tall.bvh")
    imported(tmp_path / "tall.bvh", target="active")
    assert "other proportions" in action_of(armature).motion_overlay.warnings
    assert_plays(armature, action_of(armature), sample("jog"), 1)


def test_amc_chosen_together_with_its_skeleton(tmp_path):
    write(sample("jog"), tmp_path / "take.amc")
    (tmp_path / "take.asf").rename(tmp_path / "actor.asf")
    (tmp_path / "other.asf").write_text("not it")
    assert many(tmp_path, "actor.asf", "take.amc") == {"FINISHED"}
    assert bpy.data.objects.keys() == ["take"]


def test_long_names_and_conventions_come_back_on_export(tmp_path):
    name = "a very long name with an accent é " * 3 + "End"
    text = write(sample("walk")[:9], tmp_path / "in.bvh")[0].read_text().replace("LeftHand", name)
    (tmp_path / "in.bvh").write_text(text.replace("Zrotation Xrotation Yrotation", "Yrotation Xrotation Zrotation"))
    imported(tmp_path / "in.bvh")
    imported(tmp_path / "in.bvh", target="active")
    ops.export_motion(filepath=str(tmp_path / "out.bvh"))
    before, after = (read(tmp_path / file).clip for file in ("in.bvh", "out.bvh"))
    assert (after.skeleton.names, after.skeleton.conventions) == (before.skeleton.names, before.skeleton.conventions)
    assert name in after.skeleton.names


@pytest.mark.parametrize("name", ["16_21.bvh", "16_21.amc", "walk1.bvh", "0005_SideSkip001.bvh"])
@pytest.mark.parametrize("suffix", [".bvh", ".amc"])
def test_export_gives_back_the_capture(tmp_path, name, suffix):
    clip = captured(name)
    imported(mocap(name))
    assert ops.export_motion(filepath=str(tmp_path / f"out{suffix}")) == {"FINISHED"}
    again = read(tmp_path / f"out{suffix}").clip
    assert (len(again), again.fps) == (len(clip), pytest.approx(clip.fps))
    limbs = clip.skeleton.names[1:]
    np.testing.assert_allclose(positions_of(again, limbs), positions_of(clip, limbs), atol=1e-4)
    if name.endswith(suffix):
        assert again.skeleton.names == clip.skeleton.names
        for joint, tip in clip.skeleton.end_sites.items():
            np.testing.assert_allclose(again.skeleton.end_sites[joint], tip, atol=1e-4)


@pytest.mark.parametrize("name", ["cesium_man.gltf", "pab_walk.fbx"])
def test_export_of_a_character_opens_in_blenders_importer(scene, tmp_path, name):
    clip = take_of(armature := character(name)).clip
    ops.export_motion(filepath=str(tmp_path / "out"), armature=armature.name)
    bpy.ops.import_anim.bvh(filepath=str(tmp_path / "out.bvh"), global_scale=0.01)
    again = read(tmp_path / "out.bvh", ReadSettings(scale=0.01, up="y")).clip
    np.testing.assert_allclose(positions_of(again, clip.skeleton.names), clip.positions, atol=1e-4)
    np.testing.assert_allclose(
        evaluated(bpy.context.object, clip.skeleton.names[:1], [6])[0, 0, 0], clip.positions[5, 0], atol=1e-4
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_skeleton_imports(tmp_path, seed):
    clip = random_clip(seed, sliding=True)
    armature = imported(write(clip, tmp_path / "any.bvh")[0], scale=0.01, up="y")
    assert_plays(armature, action_of(armature), clip, 1)


@pytest.mark.parametrize(
    ("names", "target", "cause"),
    [
        (["jog.bvh", "missing.bvh"], "new", "missing.bvh does not exist"),
        (["jog.bvh", "broken.bvh"], "new", "broken.bvh is cut off"),
        (["lonely.amc"], "new", "needs its ASF"),
        (["jog.bvh", "other.bvh"], "active", "other does not match walk"),
        ([], "new", "No file"),
    ],
)
def test_bad_import_names_the_cause_and_changes_nothing(files, tmp_path, names, target, cause):
    armature = imported(files / "walk.bvh")
    write(sample("jog")[:5], tmp_path / "jog.bvh")
    write(random_clip(0), tmp_path / "other.bvh")
    write(sample("jog")[:5], tmp_path / "lonely.amc")[1].unlink()
    (tmp_path / "broken.bvh").write_text("HIERARCHY\nROOT Hips\n{\n")
    before = everything()
    with pytest.raises(RuntimeError, match=cause):
        many(tmp_path, *names, target=target)
    assert (everything(), action_of(armature).name) == (before, "walk")


def test_bad_export_names_the_cause(files, tmp_path):
    out = str(tmp_path / "out.bvh")
    with pytest.raises(RuntimeError, match="No armature is active"):
        ops.export_motion(filepath=out)
    imported(files / "walk.bvh").animation_data.action = None
    with pytest.raises(RuntimeError, match="walk has no action"):
        ops.export_motion(filepath=out)
    with pytest.raises(RuntimeError, match="Did you mean 'walk'"):
        ops.export_motion(filepath=out, source="wakl")
    assert not list(tmp_path.iterdir())


def test_a_chosen_skeleton_is_not_forced_on_a_motion_that_has_its_own(tmp_path):
    write(sample("jog")[:5], tmp_path / "short.amc")
    write(resized(sample("jog")[:5], 1.2), tmp_path / "tall.amc")
    many(tmp_path, "short.asf", "short.amc", "tall.amc")
    assert bpy.data.objects["tall"].dimensions.z == pytest.approx(
        1.2 * bpy.data.objects["short"].dimensions.z, rel=0.02
    )


def test_takes_that_differ_only_in_where_the_root_starts_share_an_armature(scene, tmp_path):
    (first,) = write(sample("walk", 24)[:5], tmp_path / "first.bvh")
    second = tmp_path / "second.bvh"
    second.write_text(re.sub("OFFSET.*", "OFFSET 30 95 -40", first.read_text(), count=1))
    (tmp_path / "._first.bvh").write_bytes(b"\0\5\x16\7")
    chosen = [{"name": file.name} for file in tmp_path.iterdir()]
    ops.import_motion(directory=str(tmp_path), files=chosen, target="shared")
    (armature,) = scene.objects
    for file in (first, second):
        assert_plays(armature, bpy.data.actions[file.stem], read(file).clip, scene.frame_start)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_clean_up_is_offered_where_a_file_needs_it(tmp_path, capsys, monkeypatch, is_damaged):
    clip = placed(sample("walk", 30)[:60], quat.about("X", np.pi * is_damaged))
    (path,) = write(clip, tmp_path / "take.bvh")
    assert ("Clean Up can mend" in action_of(imported(path)).motion_overlay.remarks) == is_damaged
    layout = MagicMock()
    monkeypatch.setattr(panel, "notes_on", MagicMock())  # it needs a window
    panel.FilesPanel.draw(SimpleNamespace(layout=layout), Context())
    assert any(call.args[0] == "motion_overlay.clean" for call in layout.operator.call_args_list) == is_damaged
    if is_damaged:
        button = layout.operator.return_value
        assert ops.clean(source=button.source, armature=button.armature) == {"FINISHED"}
    assert main(["info", str(path)]) == 0
    assert ("clean command can mend" in capsys.readouterr().out) == is_damaged


def test_export_takes_in_a_layer_of_polish(tmp_path):
    walker = imported(write(sample("walk", 24)[:12], tmp_path / "walk.bvh")[0])
    data = walker.animation_data
    data.nla_tracks.new().strips.new("walk", 1, data.action)
    data.action, data.action_blend_type = None, "COMBINE"
    walker.pose.bones["Spine"].rotation_quaternion = (0.9, 0.4, 0, 0)
    walker.pose.bones["Spine"].keyframe_insert("rotation_quaternion", frame=1)
    ops.export_motion(filepath=str(tmp_path / "out.bvh"))
    head, plain = (positions_of(read(tmp_path / name).clip, ["Head"]) for name in ("out.bvh", "walk.bvh"))
    np.testing.assert_allclose(head, evaluated(walker, ["Head"], range(1, 13))[:, :, 0], atol=1e-3)
    assert np.abs(head - plain).max() > 0.1
