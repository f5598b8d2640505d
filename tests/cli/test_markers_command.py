import csv
import json

import numpy as np
import pytest
from trc import TRCData

from motion_overlay.cli import main

# An arm 10 units long, which turns a quarter about the file's Z as its root rises.
BVH = """HIERARCHY
ROOT Base { OFFSET 0 0 0
CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT Hand { OFFSET 10 0 0
CHANNELS 3 Zrotation Xrotation Yrotation
End Site { OFFSET 1 0 0 } } }
MOTION
Frames: 3
Frame Time: 0.1
0 1 0 0 0 0 0 0 0
0 2 0 45 0 0 0 0 0
0 3 0 90 0 0 0 0 0
"""
TIP = np.array([[12, 1, 3], [12 * 0.5**0.5, 2 + 12 * 0.5**0.5, 3], [0, 15, 3]])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "arm.bvh").write_text(BVH)
    (tmp_path / "set.csv").write_text("finger tip,Hand,2,0,3\nbase,Base,0,0,0\n")
    return lambda words: main(["markers", "arm.bvh", "set.csv", *words.split(), "--up", "y", "--keep-lead-in"])


def table(path):
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array(rows, float)


@pytest.mark.parametrize(("scale", "unit", "factor"), [(0.01, "cm", 1), (1, "m", 1), (0.0254, "mm", 25.4)])
def test_a_public_reader_opens_the_trc(run, scale, unit, factor):
    assert run(f"-o out.trc --scale {scale}") == 0
    data = TRCData()
    data.load("out.trc")
    assert data["Markers"] == ["finger_tip", "base"]
    assert (data["Units"], data["DataRate"], data["NumFrames"], data["NumMarkers"]) == (unit, 10, 3, 2)
    assert (data["Frame#"], data["Time"]) == ([1, 2, 3], [0, 0.1, 0.2])
    np.testing.assert_allclose(data["finger_tip"], factor * TIP, atol=1e-5)


def test_csv_keeps_the_clips_units_and_axes(run):
    assert run("-o out.csv --scale 0.0254") == 0
    header, rows = table("out.csv")
    assert header[:6] == ["frame", "time", "finger tip_x", "finger tip_y", "finger tip_z", "base_x"]
    np.testing.assert_allclose(rows[:, 2:5], TIP, atol=1e-6)


def test_range_rate_unit_and_axes_on_request(run):
    assert run("-o out.csv --scale 0.01 --range 0.1: --fps 20 --out-scale 1 --out-up z") == 0
    rows = table("out.csv")[1]
    np.testing.assert_allclose(rows[:, 1], [0.1, 0.15, 0.2])
    np.testing.assert_allclose(rows[-1, 2:5], [0, -0.03, 0.15], atol=1e-6)


def test_several_sets_are_joined(run, capsys):
    assert run("set.csv -o out.trc --json") == 0
    report = json.loads(capsys.readouterr().out)
    assert report["markers"] == ["finger tip", "base", "finger tip_2", "base_2"]
    assert len(report["warnings"]) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o set.csv", "would overwrite the input"),
        ("-o out.txt", "end its name in .trc or .csv"),
        ("-o out.trc --out-scale 0.3", "TRC takes"),
        ("-o out.trc --range 5:6", "is empty"),
        ("bad.txt -o out.trc", "bad.txt, line 2: there is no joint named 'Hnad'. The nearest is 'Hand'."),
    ],
)
def test_bad_input_writes_nothing(run, tmp_path, capsys, words, message):
    (tmp_path / "bad.txt").write_text("a Base 0 0 0\nb Hnad 0 0 0\n")
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    assert run(words) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
