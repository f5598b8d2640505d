"""The Set Stage button and its mannequin."""

from dataclasses import replace

import numpy as np
import pytest

from motion_overlay.core import Clip, Skeleton, sample
from motion_overlay.core.body.contacts import with_contacts
from motion_overlay.core.body.humanoid import body_size, humanoid, roles_of
from motion_overlay.core.motion import quat
from scenes import action_of, bpy, character, evaluated, everything, go_to, imported, ops, take_of
from support import captured, mocap, random_clip, unlabelled

from motion_overlay.overlay_addon.bridge.curves import assign  # isort: skip
from motion_overlay.core.preview.camera import ground_under  # isort: skip
from motion_overlay.core.preview.mannequin_body import mannequin  # isort: skip
from motion_overlay.overlay_addon.runtime import is_stale  # isort: skip
from motion_overlay.overlay_addon.stage.staging import parts  # isort: skip

RIGS = [
    "16_21.bvh",
    "16_21.amc",
    "Male1_B3_Walk.bvh",
    "dataset-1_walk_normal_001.bvh",
    "beta_walking.bvh",
    "walk_Female.bvh",
    "jesse_dance.bvh",
]


def skin_at(thing, frame):
    go_to(frame)
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([posed.matrix_world @ vertex.co for vertex in posed.data.vertices])


def without(clip, *names):
    """The clip without these joints and all below them. Their parents end where they were."""
    old = clip.skeleton
    cut = [old.index(name) for name in names]
    kept = [joint for joint in range(len(old)) if not set(old.lineage(joint)) & set(cut)]
    tips = dict(old.end_sites) | {old.parents[j]: old.offsets[j] for j in cut if len(old.children[old.parents[j]]) == 1}
    skeleton = Skeleton(
        names=tuple(old.names[joint] for joint in kept),
        parents=tuple(-1 if joint == 0 else kept.index(old.parents[joint]) for joint in kept),
        offsets=old.offsets[kept],
        end_sites={kept.index(joint): tip for joint, tip in tips.items() if joint in kept},
    )
    return Clip(skeleton, clip.rotations[:, kept], clip.translations[:, kept], clip.fps)


def assert_fits(clip):
    """The skin is whole, stays near the joints, and puts planted soles on one level."""
    skin, size = mannequin(clip), body_size(clip)
    assert 1500 < len(skin.vertices) < 4300
    np.testing.assert_allclose(skin.weights.sum(axis=1), 1)
    ground = ground_under(humanoid(clip), skin)
    frames = np.linspace(0, len(clip) - 1, 40).astype(int)
    posed = np.array([skin.posed(clip, frame) for frame in frames])
    gaps = np.linalg.norm(posed[::8, :, None] - clip.positions[frames[::8], None], axis=-1).min(axis=-1)
    assert gaps.max() < 0.5 * size
    for leg, flat in zip(roles_of(clip).legs, with_contacts(clip).contacts[frames].all(axis=2).T, strict=True):
        shoe = skin.weights[:, clip.skeleton.subtree(leg.ankle)].sum(axis=1) > 0.5
        heights = (posed[..., 2] - ground.height(posed))[flat][:, shoe]
        assert np.median(np.abs(heights.min(axis=1))) < 0.015 * size
        assert np.median(np.ptp(heights, axis=1)) < 0.19 * size  # it lies flat


@pytest.mark.parametrize("name", RIGS)
def test_mannequin_fits_real_rigs(name):
    assert_fits(captured(name))


@pytest.mark.parametrize("cut", [(), ("LeftToeBase", "RightToeBase"), ("LeftHand", "RightHand"), ("Neck",), ("Head",)])
def test_mannequin_fits_rigs_that_lack_parts(cut):
    assert_fits(without(sample("walk", 30), *cut))


def test_mannequin_is_the_same_on_a_rest_pose_that_is_a_heap():
    clip = unlabelled(sample("walk", 30))
    old = clip.skeleton
    turns = quat.from_rotvec(np.random.default_rng(0).normal(size=(len(old), 3)))
    above = np.vstack([turns, quat.IDENTITY])[list(old.parents)]
    tips = {joint: quat.rotate(turns[joint], tip) for joint, tip in old.end_sites.items()}
    heap = Clip(
        replace(old, offsets=quat.rotate(above, old.offsets), end_sites=tips),
        quat.multiply(above, clip.rotations, quat.inverse(turns)),
        quat.rotate(above, clip.translations),
        clip.fps,
    )
    apart = np.linalg.norm(mannequin(heap).posed(heap, 40) - mannequin(clip).posed(clip, 40), axis=-1)
    assert np.percentile(apart, 90) < 0.03


@pytest.mark.parametrize("joints", [1, 2, 9])
def test_any_tree_of_joints_gets_limbs(joints):
    clip = random_clip(3, joints)
    skin = mannequin(clip)
    posed = skin.posed(clip, 5)
    assert np.linalg.norm(posed[None] - clip.positions[5][:, None], axis=-1).min(axis=1).max() < 0.1


def test_dog_has_no_limb_for_its_floor_marker():
    dog = captured("dog_quad_walkrun_007.bvh")
    assert not mannequin(dog).weights[:, 0].any()


@pytest.mark.parametrize(("scale", "turn"), [(1, 0), (0.01, 0.7), (-2, 0)])
def test_blender_deforms_the_mannequin_as_it_was_built(scene, files, scale, turn):
    armature = imported(files / "walk.bvh")
    armature.scale, armature.rotation_euler.z, armature.location.x = (scale, abs(scale), abs(scale)), turn, 3
    assert ops.set_stage() == {"FINISHED"}
    (body,), take = parts(scene, "Mannequin"), take_of(armature)
    assert body.find_armature() == armature
    assert all(face.use_smooth for face in body.data.polygons)
    expected = mannequin(take.clip).posed(take.clip, 200)
    shown = skin_at(body, take.frames[200])
    np.testing.assert_allclose(shown, expected, atol=2e-3 * abs(scale))
    assert shown[:, 2].min() == pytest.approx(parts(scene, "Floor")[0].location.z, abs=0.02 * abs(scale))
    assert np.ptp(shown[:, 2]) == pytest.approx(1.75 * abs(scale), rel=0.05)


def test_stock_import_in_its_own_units(scene):
    bpy.ops.import_anim.bvh(filepath=str(mocap("35_17.bvh")))
    armature = bpy.context.object
    ops.set_stage()
    shown, head = skin_at(parts(scene, "Mannequin")[0], 50), evaluated(armature, ["Head"], [50])[0, 0, 0]
    assert 0 < shown[:, 2].max() - head[2] < 0.15 * head[2]


def test_floor_tilts_with_the_captures(scene):
    armature = imported(mocap("Male1_B3_Walk.bvh"))
    ops.set_stage()
    for frame in np.linspace(*action_of(armature).frame_range, 6):
        skin = skin_at(parts(scene, "Mannequin")[0], frame)
        to_floor = np.array(parts(scene, "Floor")[0].matrix_world.inverted())
        assert abs((skin @ to_floor[2, :3] + to_floor[2, 3]).min()) < 0.025


def assert_follows(scene, armature, frames):
    from bpy_extras.object_utils import world_to_camera_view
    from mathutils import Vector

    places = []
    for frame in frames:
        for point in evaluated(armature, armature.pose.bones.keys(), [frame]).reshape(-1, 3):
            assert all(0 < side < 1 for side in world_to_camera_view(scene, scene.camera, Vector(point))[:2])
        places.append(np.array(scene.camera.matrix_world.translation))
    return np.array(places)


def test_camera_follows_smoothly_and_again_after_a_change_of_action(scene):
    ops.load_samples()
    armature = bpy.context.object
    ops.set_stage()
    once = {kind: len(names) for kind, names in everything().items()}
    places = assert_follows(scene, armature, range(1, 100))
    hips = evaluated(armature, ["Hips"], range(1, 100))[:, 0, 0]
    assert np.abs(np.diff(places, 2, axis=0)).max() < 0.1 * np.abs(np.diff(hips, 2, axis=0)).max()

    scene.camera.data.lens = 40
    assign(armature, bpy.data.actions["jog"])
    ops.set_stage()
    assert_follows(scene, armature, range(1, int(action_of(armature).frame_range[1]), 5))
    assert {kind: len(names) for kind, names in everything().items()} == once
    assert scene.camera.data.lens == 40


def test_without_an_action_the_camera_is_tied_to_the_hips(scene):
    ops.load_samples()
    armature = bpy.context.object
    armature.animation_data.action = None
    ops.set_stage()
    assign(armature, bpy.data.actions["walk"])
    assert_follows(scene, armature, [1, 50, 100])


def test_own_mesh_is_used(scene):
    armature = character("cesium_man.gltf")
    ops.set_stage(armature=armature.name)
    assert not parts(scene, "Mannequin")
    assert_follows(scene, armature, [1, 20])


def test_stage_leaves_mode_and_selection_and_clears_without_a_trace(scene):
    ops.load_samples()
    armature = bpy.context.object
    bpy.ops.object.mode_set(mode="POSE")
    before = everything()
    ops.set_stage()
    assert (bpy.context.mode, bpy.context.selected_objects, scene.frame_current) == ("POSE", [armature], 1)
    assert {thing.type for thing in parts(scene)} == {"MESH", "LIGHT", "CAMERA", "EMPTY"}
    ops.clear_stage()
    assert everything() == before
    assert not (bpy.data.lights or bpy.data.cameras)


def test_bones_that_do_not_deform_still_move_the_mannequin(scene):
    ops.load_samples()
    bpy.context.object.data.bones["LeftLeg"].use_deform = False
    ops.set_stage()
    take = take_of(bpy.context.object)
    shown = skin_at(parts(scene, "Mannequin")[0], take.frames[200])
    np.testing.assert_allclose(shown, mannequin(take.clip).posed(take.clip, 200), atol=2e-3)


def test_no_armature():
    with pytest.raises(RuntimeError, match="No armature is active"):
        ops.set_stage()


def test_the_camera_follows_a_cyclic_action_to_the_scenes_end(scene, files):
    armature = imported(files / "walk.bvh")
    ops.bake_loop(source="walk", for_game=True, longest=1.3)
    ops.set_stage()
    scene.frame_set(240)
    hips = armature.matrix_world @ armature.pose.bones["Hips"].head
    assert hips.y < -10
    assert (scene.camera.parent.matrix_world.translation - hips).xy.length < 0.3


def test_setting_the_stage_for_another_action_leaves_results_up_to_date(scene):
    ops.load_samples(show=True)
    ops.overlay(repair=True)
    rig, worn = bpy.data.objects["Samples"], skin_at(parts(scene, "Mannequin")[0], 1)
    assign(rig, bpy.data.actions["jog"])
    ops.set_stage()
    assign(rig, bpy.data.actions["walk_drink"])
    assert np.abs(skin_at(parts(scene, "Mannequin")[0], 1) - worn).max() > 0.001
    assert not is_stale(bpy.data.actions["walk_drink"])
