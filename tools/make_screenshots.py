"""Make the pictures in docs/images that show a panel, from the built-in samples.

It needs the add-on installed: blender -p 0 0 1400 1000 --enable-event-simulate --python tools/make_screenshots.py
"""

import runpy
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

TOOLS = Path(__file__).resolve().parent
Studio: Any = runpy.run_path(str(TOOLS / "studio.py"))["Studio"]  # Blender does not put a script's folder on the path
Steps = Iterable[float]


def samples(studio: Any) -> Steps:
    yield from studio.press("load_samples", show=True)


def first_overlay(studio: Any) -> Steps:
    yield from samples(studio)
    yield from studio.look(40, yaw=-55)


def results(studio: Any) -> Steps:
    yield from samples(studio)
    studio.scene.motion_overlay.action = bpy.data.actions["wave"]
    yield from studio.press("overlay")
    studio.scene.motion_overlay.weight = 0.8
    yield from studio.settled()
    yield from studio.look(48, yaw=-25)


def files(studio: Any) -> Steps:
    yield from studio.press(
        "import_motion", "EXEC_DEFAULT", filepath=studio.write(studio.core.sample("jog"), "jog.bvh")
    )
    yield from studio.press("set_stage")
    yield from studio.look(30, yaw=60)


def cleanup(studio: Any) -> Steps:
    walk = studio.core.sample("walk", 30)
    shaken = walk.translations.copy()
    shaken[:, 0] += np.random.default_rng(0).normal(0, 0.006, (len(walk), 3)) + np.outer(walk.times, (0, -0.3, 0.02))
    path = studio.write(replace(walk, translations=shaken), "from_video.bvh")
    yield from studio.press("import_motion", "EXEC_DEFAULT", filepath=path)
    studio.scene.motion_overlay_cleanup.source = bpy.data.actions["from_video"]
    yield from studio.press("clean")
    yield from studio.press("set_stage")
    yield from studio.look(60, yaw=70)


def own_character(studio: Any) -> Steps:
    yield from samples(studio)
    with studio.viewport():
        bpy.ops.preferences.addon_enable(module="rigify")
        bpy.ops.object.armature_basic_human_metarig_add()  # type: ignore[attr-defined]
        bpy.ops.pose.rigify_generate()  # type: ignore[attr-defined]
    bpy.data.objects.remove(bpy.data.objects["metarig"])
    hero, panel = bpy.data.objects["rig"], studio.scene.motion_overlay_character
    hero.name, hero.location.x = "Hero", -1.2
    panel.character, panel.action = hero, bpy.data.actions["walk"]
    yield from studio.press("retarget")
    yield from studio.press("set_stage", armature="Hero")
    for thing in (sampled := bpy.data.objects["Samples"], *sampled.children):
        thing.hide_set(True)


def characters(studio: Any) -> Steps:
    yield from own_character(studio)
    yield from studio.look(40, distance=3.2, yaw=-25)
    studio.area.spaces.active.overlay.show_bones = True


def own_overlay(studio: Any) -> Steps:
    yield from own_character(studio)
    studio.scene.motion_overlay.base = bpy.data.actions["walk_Hero"]
    yield from studio.press("overlay")
    yield from studio.look(42, distance=3, yaw=-65)


def loops(studio: Any) -> Steps:
    yield from samples(studio)
    studio.scene.motion_overlay_loops.source = bpy.data.actions["walk"]
    yield from studio.press("find_cycles")
    yield from studio.press("bake_loop")
    yield from studio.look(8, yaw=80)


def sets(studio: Any) -> Steps:
    yield from samples(studio)
    yield from studio.press("add_set_cycle", source="walk", speed=1.4)
    yield from studio.press("add_set_cycle", source="jog")
    yield from studio.press("add_set_action", source="wave")
    yield from studio.press("make_set")
    studio.scene.motion_overlay_set.clip = 3
    yield from studio.look(36, yaw=-35)


def engines(studio: Any) -> Steps:
    yield from samples(studio)
    for name in ("walk", "jog", "wave"):
        studio.scene.motion_overlay_character.exported.add().action = bpy.data.actions[name]
    yield from studio.look(20, yaw=-60)


def shots(studio: Any) -> Steps:
    yield from samples(studio)
    yield from studio.press("shot", arrive=200)
    yield from studio.press("add_beat", kind="action", action="drink", frame=60, last=150)
    yield from studio.settled()
    yield from studio.look(105, distance=4.2, yaw=-35, pitch=68)


def graphs(studio: Any) -> Steps:
    yield from samples(studio)
    panel = studio.scene.motion_overlay_graph
    for name in ("walk", "walk_left", "walk_right"):
        panel.clips.add().action = bpy.data.actions[name]
    panel.goal, panel.start = "target", studio.add("Start", (0, 0, 0))
    panel.target = studio.add("Door", (6, -3, 0))
    yield from studio.press("walk")
    studio.scene.frame_end = int(panel.result.frame_range[1])
    yield from studio.press("show_paths", points="LeftFoot, RightFoot")
    yield from studio.look(80, distance=7, yaw=35, pitch=62)


def driving(studio: Any) -> Steps:
    yield from samples(studio)
    yield from studio.look(1)
    with studio.viewport():
        bpy.ops.motion_overlay.drive("INVOKE_DEFAULT")  # type: ignore[attr-defined]
    while not studio.is_waiting_for_keys():
        yield 0.5
    studio.key("D")
    yield 3.0
    studio.key("TWO")
    yield 0.5


def adjusting(studio: Any) -> Steps:
    yield from samples(studio)
    stairs: Any = bpy.data.meshes.new("Stairs")
    side = [(1, 0), *((-1.5 - 0.65 * ((n + 1) // 2 - 1), 0.13 * (n // 2)) for n in range(1, 26))]
    corners = [(x, y, z) for y, z in side for x in (-0.8, 0.8)]
    stairs.from_pydata(corners, [], [(n, n + 2, n + 3, n + 1) for n in range(0, len(corners) - 2, 2)])
    panel = studio.scene.motion_overlay_adjust
    panel.source, panel.ground = bpy.data.actions["walk"], studio.add("Stairs", (0, 0, 0), stairs)
    yield from studio.press("fit_to_ground")
    yield from studio.look(70, distance=3, yaw=100)


def physics(studio: Any) -> Steps:
    yield from samples(studio)
    yield from studio.press("overlay", "EXEC_DEFAULT", base="jog", action="punch", alignment="none", repair=False)
    yield from studio.press("check_physics")
    yield from studio.press("toggle_balance")
    yield from studio.look(35, yaw=-75, pitch=72)


def batches(studio: Any) -> Steps:
    for folder, names in {"bases": ("walk", "jog"), "actions": ("drink", "wave", "punch")}.items():
        for name in names:
            studio.write(studio.core.sample(name, 30), f"{folder}/{name}.bvh")
    bpy.ops.wm.save_as_mainfile(filepath=str(studio.folder / "review.blend"))
    panel = studio.scene.motion_overlay_batch
    panel.lower, panel.upper, panel.output, panel.jobs = "//bases", "//actions", "//results", 1
    yield from studio.press("batch")
    yield from studio.press("open_review")
    studio.window.view_layer.objects.active = studio.scene.motion_overlay_review.armature
    yield from studio.look(45, yaw=-30)


def paths(studio: Any) -> Steps:
    yield from samples(studio)
    studio.scene.frame_end = 60
    yield from studio.press("show_paths")
    yield from studio.look(35, distance=3.4, yaw=70)


PICTURES: dict[Callable[[Any], Steps], str] = {
    first_overlay: "capture overlay",
    results: "overlay overlay_parts",
    files: "capture",
    cleanup: "capture cleanup cleanup_steps",
    characters: "characters",
    own_overlay: "overlay",
    loops: "loops loop",
    sets: "loops set",
    engines: "characters character_export",
    shots: "shots shot",
    graphs: "shots graph",
    driving: "shots drive",
    adjusting: "shots shot_adjust",
    physics: "inspect physics",
    batches: "overlay batch review",
    paths: "inspect paths",
}
"""Each with the panels that are open in it."""


def make(save: Callable[[Any, str], Steps], only: Iterable[str] = ()) -> Steps:
    for picture, opened in PICTURES.items():
        if not only or picture.__name__ in only:
            yield from picture(studio := Studio(opened.split()))
            yield from save(studio, picture.__name__.replace("_", "-"))


def _save(studio: Any, name: str) -> Steps:
    yield 1.0
    with studio.viewport():
        bpy.ops.screen.screenshot_area(filepath=str(studio.folder / "screen.png"))
    image: Any = bpy.data.images.load(str(studio.folder / "screen.png"))
    image.file_format = "JPEG"
    image.save(filepath=str(TOOLS.parent / "docs" / "images" / f"{name}.jpg"), quality=80)


if __name__ == "__main__":
    steps = iter(make(_save))
    bpy.app.timers.register(lambda: next(steps, None), first_interval=1.0, persistent=True)
