import csv
import json

import numpy as np
import pytest

from motion_overlay.cli import main
from motion_overlay.core import FileError, read, sample, write
from motion_overlay.core.body import ground_track, landmarks
from motion_overlay.core.body.humanoid import humanoid
from motion_overlay.core.formats.ground_paths import read_ground_path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walks")
    for name in ("walk", "walk_left", "walk_right"):
        write(sample(name, 30), folder / f"{name}.bvh")
    return folder


def walk(*words):
    return main(["walk", *map(str, words)])


def test_a_folder_gives_a_walk_a_table_and_a_graph_that_gives_the_same_again(folder, tmp_path, capsys):
    out, table, graph = (tmp_path / name for name in ("a.bvh", "a.csv", "a.npz"))
    assert walk(folder, "-o", out, "--seconds", 8, "--table", table, "--save-graph", graph, "--json") == 0
    report = json.loads(capsys.readouterr().out)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [int(row["frame"]) for row in rows] == [row["frame"] for row in report["transitions"]] != []
    assert read(out).clip.duration == pytest.approx(8, abs=0.01) and len(report["usable"]) == 3
    assert walk(graph, "-o", tmp_path / "b.bvh", "--seconds", 8) == 0
    assert (tmp_path / "b.bvh").read_text() == out.read_text()


@pytest.mark.parametrize(("flags", "end"), [(["--out-up", "y"], 4 + 3j), (["--out-up", "z"], 4 - 3j)])
def test_places_are_along_the_outputs_horizontal_axes(folder, tmp_path, flags, end):
    (tmp_path / "path.csv").write_text("2,-1.5\n4,-3\n")
    for goal in ("--to=4,-3", f"--path={tmp_path / 'path.csv'}"):
        assert walk(folder, "-o", tmp_path / "a.bvh", goal, *flags) == 0
        assert ground_track(read(tmp_path / "a.bvh").clip)[[0, -1]] == pytest.approx([0, end], abs=0.02)


def test_amc_output(folder, tmp_path):
    assert walk(folder / "walk.bvh", "-o", tmp_path / "a.amc", "--seconds", 2) == 0
    assert len(read(tmp_path / "a.amc").clip) == 61


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--table", "{clip}"], "would overwrite"),
        (["--table", "{out}"], "would overwrite"),
        (["--table", "{folder}"], "it is a folder"),
        (["--save-graph", "{out}.txt"], "end its name in .npz"),
        (["--to=3,0", "--seconds", "3"], "for a random walk"),
        (["--facing=1,0"], "needs --to"),
        (["--seconds", "2", "--radius", "0.5"], "they need"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(folder, tmp_path, capsys, flags, message):
    places = {"clip": folder / "walk.bvh", "out": tmp_path / "a.bvh", "folder": folder}
    assert walk(places["clip"], "-o", places["out"], *(flag.format(**places) for flag in flags)) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1.5,-2\n",
        "My path\n\nx;z\n0;0\n1,5;-2\n",
        "z (cm)\tx (cm)\n0\t0\n-200\t150\n",
        "x,y,z\n0,9,0\n1.5,9,-2\n",
        "U,V\n0,0\n1.5,-2\n",
        "x,y\n0,0\n1.5,-2\n",
    ],
)
def test_path_files_as_people_write_them(tmp_path, text):
    (tmp_path / "path.csv").write_text(text)
    np.testing.assert_allclose(read_ground_path(tmp_path / "path.csv", "y"), [[0, 0], [1.5, 2]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0\n1,a\n", "line 2"),
        ("0,0\n#REF!,1\n2,2\n", "line 2"),
        ("x,z\n", "two or more rows"),
        ("0,0,0\n1,0,2\n", "line 1"),
        ("x (ell),z\n0,0\n", "no unit"),
    ],
)
def test_faulty_path_files(tmp_path, text, message):
    (tmp_path / "path.csv").write_text(text)
    with pytest.raises(FileError, match=message):
        read_ground_path(tmp_path / "path.csv", "y")


def test_a_ground_is_in_the_outputs_axes(folder, tmp_path):
    (tmp_path / "ramp.obj").write_text("v -9 -1 -5\nv 9 -1 -5\nv 0 4 20\nf 1 2 3\n")
    assert walk(folder, "-o", tmp_path / "a.bvh", "--to=0,5", "--ground", tmp_path / "ramp.obj") == 0
    balls = landmarks.feet(humanoid(read(tmp_path / "a.bvh").clip))[:, :, 1]
    assert (balls[..., 2] + 0.2 * balls[..., 1]).min(axis=1) == pytest.approx(0.03, abs=0.03)
    assert balls[-1, :, 2].max() > 0.95
