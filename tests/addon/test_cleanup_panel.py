import damage
import pytest

from motion_overlay.core import CleanSettings, clean, resample, sample, write
from motion_overlay.core.body.rerooting import conformed
from motion_overlay.core.cleanup.support import stance_slide
from scenes import action_of, assert_plays, bpy, imported, ops, take_of


@pytest.fixture
def rig(scene, tmp_path):
    write(damage.travelling(damage.spiky(resample(sample("walk"), 24), 3), 1.4), tmp_path / "video.bvh")
    return imported(tmp_path / "video.bvh")


def test_the_button_plays_cores_result_and_says_what_it_did(scene, rig):
    clip, panel = take_of(rig).clip, scene.motion_overlay_cleanup
    with pytest.raises(RuntimeError, match="No action is picked in the Clean Up panel"):
        ops.clean()
    panel.source = bpy.data.actions["video"]
    assert ops.clean() == {"FINISHED"}
    assert action_of(rig).name == "video_clean"
    assert_plays(rig, panel.result, clean(clip).clip, 1)
    assert "Removed 3 spikes" in panel.result.motion_overlay.remarks


def test_a_script_overrules_the_panel_and_a_switch_edits_the_result(scene, rig):
    clip, panel = take_of(rig).clip, scene.motion_overlay_cleanup
    ops.clean(source="video", spikes=False)
    result = action_of(rig)
    assert_plays(rig, result, clean(clip, CleanSettings(spikes=False)).clip, 1)
    ops.edit_result(result=result.name)
    panel.spikes = True
    assert "Removed 3 spikes" in result.motion_overlay.remarks


def test_the_foot_lock_takes_this_panels_action(scene, rig):
    scene.motion_overlay_cleanup.source = bpy.data.actions["video"]
    ops.clean_feet()
    assert scene.motion_overlay_cleanup.result.name == "video_planted"


@pytest.mark.parametrize("operator", ["clean", "clean_feet"])
@pytest.mark.parametrize("tree", ["toe", "head", "no feet"])
def test_a_trackers_tree_from_another_importer_is_mended(scene, tmp_path, tree, operator):
    skating = damage.travelling(resample(sample("walk"), 24), 1.2)
    roles = skating.skeleton.roles
    root = {"toe": roles.legs[0].toe, "head": roles.head}.get(tree)
    write(damage.without_feet(skating) if root is None else damage.rooted_at(skating, root, True), tmp_path / "odd.bvh")
    bpy.ops.import_anim.bvh(filepath=str(tmp_path / "odd.bvh"), global_scale=0.01)
    rig = bpy.context.object
    assert "Import Capture" in take_of(rig).warnings[-1]
    before = stance_slide(conformed(take_of(rig).clip))
    getattr(ops, operator)(source="odd")
    assert stance_slide(conformed(take_of(rig).clip)) < before / 3
    assert "Import Capture" not in action_of(rig).motion_overlay.warnings
