"""A batch from the installed zip, whose workers must find the extension and its scipy."""

from motion_overlay.core import sample, write

BATCH = """
bpy.ops.motion_overlay.batch(lower="lower", upper="upper", output="out", jobs=2)
print("SCIPY IN BLENDER:", "scipy" in sys.modules)
from bl_ext.user_default.motion_overlay.core.batch import workers
with workers.Workers(1) as pool:
    for module in ("scipy", workers.__name__):
        print("WORKER HAS", pool.submit(importlib.util.find_spec, module).result().origin)
"""


def test_workers_find_the_extension_and_its_scipy(installed, tmp_path):
    for side, name in (("lower", "walk"), ("lower", "walk_left"), ("upper", "wave")):
        write(sample(name, 30)[:70], tmp_path / side / f"{name}.bvh")
    told = installed(BATCH)
    assert "SCIPY IN BLENDER: False" in told and told.count(f"WORKER HAS {tmp_path / 'resources'}") == 2, told
    assert sorted(path.name for path in tmp_path.glob("out/passed/wave/*")) == ["walk_left_wave.bvh", "walk_wave.bvh"]
