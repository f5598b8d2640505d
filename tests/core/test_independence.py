"""Results do not depend on a file's unit, up axis or frame rate, nor on where the performer starts and faces."""

from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from motion_overlay.core import (
    LoopSettings,
    OverlaySettings,
    WalkSettings,
    WriteSettings,
    build_graph,
    check,
    loop,
    overlay,
    random_walk,
    read,
    sample,
    walk_to,
    write,
)
from motion_overlay.core.motion import quat
from support import degrees_apart, placed, with_turn

RATE = 30
FILES = st.fixed_dictionaries(
    {
        "unit": st.sampled_from([0.0254, 1, 0.1, 0.001]),
        "up": st.sampled_from("zxy"),
        "facing": st.sampled_from([2.0, np.pi, -np.pi / 2, -0.7, 3.1]),
        "place": st.tuples(st.integers(-40, 40), st.integers(-40, 40)),
    }
)
few = settings(max_examples=3, phases=[Phase.generate])


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """A sample by way of a file, so that unit, axis, roles and contacts are all worked out anew."""
    path = tmp_path_factory.mktemp("files") / "clip.bvh"

    @cache
    def through_a_file(name, fps=RATE, unit=0.01, up="y", facing=0.0, place=(0, 0)):
        clip = sample(name, fps)[: 4 * fps + 1]
        # As in capture, no two strides are the same and the floor is not level. Else rounding would break the ties.
        clip = with_turn(clip, "Spine1", quat.about("X", 0.1 * np.sin(clip.times**2)))
        clip = placed(clip, quat.multiply(quat.about("Z", facing), quat.about("X", 0.005)), (*place, 0))
        return read(write(clip, path, WriteSettings(out_scale=unit, out_up=up))[0]).clip

    return through_a_file


def brought_back(clip, file):
    return placed(placed(clip, shift=(*np.negative(file["place"]), 0)), quat.about("Z", -file["facing"]))


def assert_alike(one, other, metres=1e-3):
    np.testing.assert_allclose(one.positions, other.positions, atol=metres)


def leaning(clip):
    return with_turn(clip, "Spine", quat.about("X", 1.2))


def moves(graph):
    """How good each transition is, and where it takes the walker, by the frames that it leaves and enters."""
    nodes, edges = graph.nodes, graph.edges[graph.edges.jumps]
    frames = zip(
        nodes.clip[edges.source],
        nodes.frame[edges.source],
        nodes.clip[edges.target],
        edges.entry,
        edges.frames,
        strict=True,
    )
    return dict(zip(frames, np.column_stack([edges.error, edges.shift, np.exp(1j * edges.turn)]), strict=True))


def severities(clip):
    return [each.severity for each in check(clip).checks]


@few
@given(base=FILES, action=FILES, name=st.sampled_from(["drink", "jog"]))
def test_overlay(opened, base, action, name):
    result = overlay(opened("walk", **base), opened(name, **action)).clip
    assert_alike(brought_back(result, base), overlay(opened("walk"), opened(name)).clip)


@few
@given(file=FILES)
def test_loop(opened, file):
    asked = LoopSettings(cycles=2, range=(1.0, 2.1), place="captured")
    assert_alike(
        brought_back(loop(opened("walk_left", **file), asked).clip, file), loop(opened("walk_left"), asked).clip
    )
    assert loop(opened("walk", **file)).cycle.period == pytest.approx(loop(opened("walk")).cycle.period)


@few
@given(first=FILES, second=FILES)
def test_walk(opened, first, second):
    graphs = (
        build_graph([opened("walk", **first), opened("walk_left", **second)]),
        build_graph([opened("walk"), opened("walk_left")]),
    )
    one, other = map(moves, graphs)
    shared = one.keys() & other.keys()
    assert len(shared) > 0.9 * len(one.keys() | other.keys())  # rounding decides between matches that tie
    np.testing.assert_allclose([one[move] for move in shared], [other[move] for move in shared], atol=1e-3)
    starts = [random_walk(graph, WalkSettings(seconds=2), start_facing=0).clip[:1] for graph in graphs]
    assert_alike(*starts)


@few
@given(file=FILES)
def test_check(opened, file):
    for change in (leaning, lambda clip: clip):
        assert severities(change(opened("walk", **file))) == pytest.approx(severities(change(opened("walk"))), abs=0.01)


@pytest.mark.parametrize("fps", [24, 100])
def test_frame_rate(opened, fps):
    walk, usual = opened("walk", fps), opened("walk", 60)
    span = OverlaySettings(action_range=(0.5, 3.5))  # an automatic range ends on the nearest frames
    result, expected = overlay(walk, opened("drink", fps), span).clip, overlay(usual, opened("drink", 60), span).clip
    assert degrees_apart(result.rotations, expected.sample(result.times).rotations).max() < 2

    # How many strides close best depends on where the frames fall, so ask for one.
    cycles = [loop(clip, LoopSettings(longest=1.5)).clip for clip in (walk, usual)]
    assert cycles[0].duration == pytest.approx(cycles[1].duration, abs=1 / fps)
    assert np.ptp([np.linalg.norm(clip.positions[-1, 0] - clip.positions[0, 0]) for clip in cycles]) < 0.03

    graphs = [build_graph([opened(name, rate) for name in ("walk", "walk_left", "walk_right")]) for rate in (fps, 60)]
    arrivals = [walk_to(graph, (2, -6), start_facing=0).clip for graph in graphs]
    assert arrivals[0].duration == pytest.approx(arrivals[1].duration, rel=0.1)
    assert max(np.linalg.norm(clip.positions[-1, 0, :2] - (2, -6)) for clip in arrivals) < 0.1

    assert check(walk).passed
    assert [each.passed for each in check(leaning(walk)).checks] == [
        each.passed for each in check(leaning(usual)).checks
    ]
