"""`check` and `batch`, with real worker processes, a real kill and a real cluster."""

import glob
import json
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from motion_overlay.cli import main
from motion_overlay.core import read, sample, write
from motion_overlay.core.body.travel import shifted

PAIRS = 12


def told(capsys, *words):
    status = main([*map(str, words), "--json"])
    return status, json.loads(capsys.readouterr().out)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def results_so_far(folder):
    """On Python 3.11, `Path.glob` fails if the batch removes its scratch folder meanwhile."""
    return glob.glob("*/*/*.bvh", root_dir=folder)


def wait_for_a_result(folder, running):
    while running() and not results_so_far(folder):
        time.sleep(0.002)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The two folders, and what an undisturbed run makes of them."""
    folder = tmp_path_factory.mktemp("library")
    for side, names in (("lower", ("walk", "walk_left", "walk_right", "jog")), ("upper", ("wave", "drink", "punch"))):
        for name in names:
            write(sample(name, 30)[:70], folder / side / f"{name}.bvh")
    command = ["batch", str(folder / "lower"), str(folder / "upper"), "--sway", "0.8", "-o"]
    assert main([*command, str(folder / "out"), "--jobs", "2"]) == 0
    return command, contents(folder / "out")


def test_check_tells_its_verdict_by_exit_code_and_json(tmp_path, capsys):
    walk = sample("walk")
    write(walk, good := tmp_path / "walk.bvh")
    write(shifted(walk, np.outer(walk.times, [0.3, 0, 0])), bad := tmp_path / "skate.bvh")
    assert main(["check", str(good)]) == 0
    assert "walk passes" in (text := capsys.readouterr().out) and "natural" not in text
    status, data = told(capsys, "check", bad, "--against", good)
    (failed,) = [each for each in data["checks"] if not each["passed"]]
    assert (status, data["passed"], failed["name"], len(data["checks"])) == (1, False, "foot_skate", 6)
    assert failed["severity"] > 1 and failed["faults"][0]["parts"][0].endswith("foot")
    assert main(["check", str(tmp_path / "none.bvh")]) == 2


def test_a_broken_file_gives_exit_1(tmp_path, capsys):
    write(sample("walk", 30)[:60], tmp_path / "clips" / "walk.bvh")
    (tmp_path / "clips" / "bad.bvh").write_text("nonsense")
    status, data = told(capsys, "batch", tmp_path / "clips", tmp_path / "clips", "-o", tmp_path / "out", "--jobs", 1)
    assert (status, data["passed"], data["error"]) == (1, 1, 3) and data["warnings"][0].startswith("bad.bvh")


def test_a_killed_run_leaves_whole_files_and_resumes(library, tmp_path, capsys):
    command, expected = library
    words = [sys.executable, "-m", "motion_overlay.cli", *command, tmp_path, "--jobs", "1"]
    with subprocess.Popen(words, stderr=subprocess.PIPE) as run:
        wait_for_a_result(tmp_path, lambda: run.poll() is None)
        run.kill()
        assert run.stderr.read() == b""  # it ends only once the worker, which shares it, has gone too
    left = list(tmp_path.rglob("*.bvh"))
    assert 0 < len(left) < PAIRS and all(len(read(path).clip) >= 70 for path in left)
    assert told(capsys, *command, tmp_path)[1]["kept"] >= len(left) - 1
    assert contents(tmp_path) == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_files(library, tmp_path):
    distributed = pytest.importorskip("distributed")
    command, expected = library
    scheduler = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs=scheduler, dashboard_address="127.0.0.1:0") as cluster:
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads=1"]
        worker += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers, lost_at = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)], []

        def lose_one():
            wait_for_a_result(tmp_path, lambda: workers[1].poll() is None)
            workers[0].kill()
            lost_at.append(len(results_so_far(tmp_path)))

        try:
            cluster.wait_for_workers(2, timeout=60)
            threading.Thread(target=lose_one, daemon=True).start()
            assert main([*command, str(tmp_path), "--scheduler", cluster.scheduler_address]) == 0
        finally:
            for process in workers:
                process.kill()
                process.wait()
    assert 0 < lost_at[0] < PAIRS
    assert contents(tmp_path) == expected


def test_a_scheduler_without_dask_says_what_to_install(library, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main([*library[0], str(tmp_path), "--scheduler", "unused"]) == 2
    assert "pip install distributed" in capsys.readouterr().err
