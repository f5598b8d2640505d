"""The rules of the architecture."""

import ast
import subprocess
import sys
import tomllib
from importlib.util import find_spec, resolve_name

import pytest

from support import PROJECT

# Each may import only those before it. `formats` and `matching` are equals.
LAYERS = [
    "motion",
    "body",
    "formats matching",
    "samples",
    "paths",
    "loops",
    "physics",
    "overlay",
    "graph",
    "drive",
    "lod",
    "batch",
]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}


def imports(folder):
    """(file, module it imports, whether the import is at the top level), for every import under a folder."""
    for path in (PROJECT / folder).rglob("*.py"):
        package = ".".join(["motion_overlay", *path.relative_to(PROJECT).parent.parts])
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name, node in tree.body) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level or not node.module.startswith("motion_overlay"), f"{path} must import relatively"
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path, f"{module}.{alias.name}", node in tree.body) for alias in node.names)


def test_core_imports_run_one_way():
    for path, module, _ in imports("core"):
        own, parts = path.relative_to(PROJECT / "core").parts[0], module.split(".")
        if parts[0] != "motion_overlay":
            assert parts[0] in {"numpy", "scipy", *sys.stdlib_module_names}, f"{path} imports {module}"
        elif own != "__init__.py":
            assert parts[1] == "core", f"{path} imports {module}"
            assert parts[2] == own or RANKS[parts[2]] < RANKS[own], f"{path} imports {module}"


def test_the_addon_needs_only_what_the_extension_holds():
    allowed = {"numpy", "scipy", "bpy", "bpy_extras", "bmesh", "mathutils", "gpu", "blf", *sys.stdlib_module_names}
    for path, module, _ in imports("overlay_addon"):
        ours = module.startswith(("motion_overlay.core", "motion_overlay.overlay_addon"))
        assert ours or module.split(".")[0] in allowed, f"{path} imports {module}"


def test_the_command_line_loads_blender_lazily():
    at_the_top = [module for _, module, is_top in imports("cli") if is_top]
    assert not [module for module in at_the_top if "overlay_addon" in module or module.startswith("bpy")]


def modules_loaded_by(code):
    # bpy hangs at exit while classes are registered, so leave at once, after an error too.
    leave = "sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), os._exit(1))"
    script = f"import os, sys\n{leave}\n{code}\nprint(*sys.modules, flush=True)\nos._exit(0)"
    return subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, check=True).stdout.split()


def test_help_loads_neither_scipy_nor_bpy():
    loaded = modules_loaded_by("from motion_overlay.cli import main\ntry: main(['--help'])\nexcept SystemExit: pass")
    assert "motion_overlay.core" in loaded
    assert not {"scipy", "bpy"} & set(loaded)


@pytest.mark.skipif(not find_spec("bpy"), reason="Blender's Python module is not installed")
def test_register_loads_no_scipy():
    loaded = modules_loaded_by("import bpy, motion_overlay\nmotion_overlay.register()")
    assert "motion_overlay.overlay_addon" in loaded
    assert "scipy" not in loaded


def test_wheel_and_extension_have_one_version():
    manifest, project = (tomllib.loads((PROJECT / f).read_text()) for f in ("blender_manifest.toml", "pyproject.toml"))
    assert manifest["version"] == project["project"]["version"]
