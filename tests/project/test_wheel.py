import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import PROJECT

SOURCE = ("core", "cli", "overlay_addon")


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_wheel_from_a_git_url_holds_every_module_and_runs_elsewhere(tmp_path):
    clone = tmp_path / "any-name"
    for folder in SOURCE:
        shutil.copytree(PROJECT / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("__init__.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, clone)
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m."],
    ):
        subprocess.run(["git", *words], cwd=clone, check=True, capture_output=True)
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([*pip, f"git+{clone.as_uri()}"], cwd=tmp_path, check=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name.removeprefix("motion_overlay/") for name in wheel.namelist() if name.endswith(".py")}
    assert packed == {path.relative_to(clone).as_posix() for path in clone.rglob("*.py")}

    code = (
        "from motion_overlay import core; print(core.__file__, core.overlay(core.sample('jog'), core.sample('wave')))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert str(tmp_path / "site") in said.stdout, said.stderr
    assert "jog_wave" in said.stdout
