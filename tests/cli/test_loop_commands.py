import json

import numpy as np
import pytest

from motion_overlay.cli import main
from motion_overlay.core import LoopSettings, loop, read, sample, write


@pytest.fixture(autouse=True)
def clips(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(sample("walk_left")[:200], "turn.bvh")
    write(sample("jog")[:100], "jog.bvh")


def report(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_listed_cycle_can_be_baked_for_a_game(capsys):
    cycle = report(capsys, "loop turn.bvh --list")["cycles"][1]
    span = (cycle["start"], cycle["end"])
    made = report(capsys, "loop turn.bvh -o out.bvh --range {:.3f}:{:.3f} --travel in-place --fps 24".format(*span))
    assert (made["cycle"]["start"], made["cycle"]["end"], made["closed"]) == (*span, True)
    expected = loop(read("turn.bvh").clip, LoopSettings(range=span, travel="in-place"), 24).clip
    np.testing.assert_allclose(read("out.bvh").clip.positions, expected.positions, atol=1e-6)


def test_join_and_feet(capsys):
    leave, enter = report(capsys, "join turn.bvh jog.bvh -o both.bvh")["cut"]
    assert read("both.bvh").clip.duration == pytest.approx(leave + 99 / 60 - enter)
    before, after = report(capsys, "feet jog.bvh -o clean.bvh")["slide"]
    assert after < before


def test_loop_needs_something_to_do(capsys):
    assert main(["loop", "turn.bvh"]) == 2
    assert "--list" in capsys.readouterr().err


def test_blend(capsys):
    first, second, mixed = report(capsys, "blend jog.bvh turn.bvh --share 0.3 -o between.bvh")["speeds"]
    assert second < mixed < first
