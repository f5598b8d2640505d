"""Run mypy on the source. The checkout is the package, but mypy wants a folder of the package's name."""

import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def main() -> int:
    package = PROJECT / "build" / "typing" / "motion_overlay"
    shutil.rmtree(package, ignore_errors=True)
    package.mkdir(parents=True)
    shutil.copy(PROJECT / "__init__.py", package)
    for name in ("core", "cli", "overlay_addon", "tools", "benchmarks"):
        shutil.copytree(PROJECT / name, package / name, ignore=shutil.ignore_patterns("__pycache__"))
    options = [f"--config-file={PROJECT / 'pyproject.toml'}", f"--cache-dir={PROJECT / '.mypy_cache'}"]
    return subprocess.run([sys.executable, "-m", "mypy", *options, "-p", package.name], cwd=package.parent).returncode


if __name__ == "__main__":
    sys.exit(main())
