from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from motion_overlay.core import (
    GraphSettings,
    OutOfReach,
    SettingError,
    WalkSettings,
    build_graph,
    overlay,
    random_walk,
    sample,
    walk_along,
    walk_to,
)
from motion_overlay.core.body import ground_track, landmarks
from motion_overlay.core.body.travel import shifted, track
from motion_overlay.core.graph import beam_search
from motion_overlay.core.graph.beam_search import Route
from motion_overlay.core.graph.layout import laid_out
from support import captured, peak_acceleration, resized

TURNING = ("walk", "walk_left", "walk_right")


@cache
def graph_of(*names):
    return build_graph([captured(name) if "." in name else sample(name, 30) for name in names])


def real_graph():
    return graph_of("16_13.bvh", "16_15.bvh", "16_17.bvh", "16_19.bvh")


def facing_error(clip, wanted):
    return abs(np.angle(np.exp(1j * (landmarks.facing(clip)[-1] - wanted))))


def test_a_random_walk_is_seeded_as_long_as_asked_and_visits_every_clip():
    graph = graph_of(*TURNING)
    one, same, other = (random_walk(graph, WalkSettings(seconds=20, seed=seed), start=(2, 1)) for seed in (1, 1, 2))
    assert one.transitions == same.transitions != other.transitions
    assert one.clip.duration == pytest.approx(20) and ground_track(one.clip)[0] == pytest.approx(2 + 1j)
    assert {row.to_clip for row in one.transitions} == set(TURNING)
    assert len(random_walk(graph, WalkSettings(seconds=0.1)).clip) == 4


def test_a_walk_of_real_capture_is_smooth_planted_level_and_favours_good_transitions():
    graph = real_graph()
    walk = random_walk(graph, WalkSettings(seconds=20))
    assert peak_acceleration(walk.clip) < 1.3 * max(map(peak_acceleration, graph.clips))
    assert walk.slide < 0.02 < random_walk(graph, WalkSettings(seconds=20, lock_feet=False)).slide
    lowest = landmarks.feet(walk.clip)[:-1, :, 1, 2].reshape(4, -1)
    assert np.ptp(np.percentile(lowest, 10, axis=1)) < 0.01


def test_the_table_tells_which_frames_of_the_files_play():
    walk = random_walk(real_graph(), WalkSettings(seconds=8, blend=0, lock_feet=False))
    assert len(walk.transitions) > 2
    for row in walk.transitions:
        for name, frame, step in ((row.from_clip, row.from_frame, -1), (row.to_clip, row.to_frame, 1)):
            source = captured(f"{name}.bvh")
            pose = source.rotations[frame - round(source.start * source.fps) + step, 1:]
            np.testing.assert_allclose(walk.clip.rotations[row.frame + step, 1:], pose, atol=1e-9)
    header, first = walk.table(fps=30).splitlines()[:2]
    assert header == "frame,from_clip,from_frame,to_clip,to_frame"
    assert first.startswith(f"{round(walk.transitions[0].frame / 4)},")


def test_edges_add_up_to_where_the_walk_goes():
    graph, random = real_graph(), np.random.default_rng(0)
    node, place, facing, taken = 0, 0j, 0.7, []
    for _ in range(40):
        taken.append(edge := random.choice(graph.edges_from(node)))
        place, facing = place + graph.edges.shift[edge] * np.exp(1j * facing), facing + graph.edges.turn[edge]
        node = graph.edges.target[edge]
    clip = laid_out(graph, Route(np.array(taken), np.zeros(40), 0.7, graph.edges.frames[taken].sum()), 0j, 0.3)
    assert abs(ground_track(clip)[-1] - place) < 0.08 and facing_error(clip, facing) < 0.3


@pytest.mark.parametrize(("name", "angle"), [("walk_backward", np.pi), ("walk_sideways", np.pi / 2)])
def test_facing_is_not_the_direction_of_travel(name, angle):
    clip = walk_to(graph_of(name), (0, -3)).clip
    assert ground_track(clip)[-1] == pytest.approx(-3j, abs=1e-3)
    assert np.abs(np.abs(np.angle(np.exp(1j * landmarks.facing(clip)))) - angle).max() < 0.35


def test_the_stance_picks_among_ways_of_walking():
    graph = build_graph([sample("walk", 30), sample("walk_backward", 30)], GraphSettings(threshold=0.3))
    for stance, facing in (("forward", 0), ("backward", np.pi)):
        assert facing_error(walk_to(graph, (0, -3), WalkSettings(stance=stance)).clip, facing) < 0.35


def test_a_walk_keeps_inside_its_area():
    clip = random_walk(real_graph(), WalkSettings(seconds=15, radius=3), start=(5, 5)).clip
    path = ground_track(clip)
    assert np.abs(path - (5 + 5j)).max() <= 3 and np.abs(np.diff(path)).sum() > 9
    assert clip.duration == pytest.approx(15, abs=0.01)


def test_a_closed_walk_repeats_without_a_seam():
    graph = graph_of(*TURNING)
    clip = random_walk(graph, WalkSettings(seconds=25, closed=True)).clip
    np.testing.assert_array_equal(clip.positions[0], clip.positions[-1])
    twice = clip.sample(clip.times[np.r_[-10:-1, 0:10]])
    assert peak_acceleration(twice) < 1.3 * max(map(peak_acceleration, graph.clips))
    assert clip.duration == pytest.approx(25, abs=3.5)


def test_a_walk_arrives_with_the_facing_asked_for():
    walk = walk_to(real_graph(), (3, 4), facing=np.pi / 2, start_facing=0)
    assert ground_track(walk.clip)[[0, -1]] == pytest.approx([0, 3 + 4j], abs=1e-3)
    assert facing_error(walk.clip, np.pi / 2) < 0.2 and facing_error(walk.clip[:1], 0) < 0.25
    assert walk.clip.duration < 12 and walk.slide < 0.02


def test_a_giant_takes_the_same_steps():
    giant = build_graph([resized(sample(name, 30), 10) for name in TURNING])
    small, large = walk_to(graph_of(*TURNING), (4, 3)), walk_to(giant, (40, 30))
    assert large.clip.duration == pytest.approx(small.clip.duration, abs=0.2)


def test_a_path_that_crosses_itself_is_followed_in_order():
    angles = np.linspace(0, 2 * np.pi, 1000)
    eight = 6 * np.sin(angles) + 3j * np.sin(2 * angles) + 1
    path = ground_track(walk_along(real_graph(), np.c_[eight.real, eight.imag]).clip)
    gaps = np.abs(path[::10, None] - eight)
    assert gaps.min(axis=1).mean() < 0.08 and gaps.min(axis=0).max() < 0.25
    assert (np.diff(gaps[:, 50:950:100].argmin(axis=0)) > 0).all()
    assert path[[0, -1]] == pytest.approx([1, 1], abs=0.02)


def test_a_path_of_a_few_corners_with_repeated_points():
    path = ground_track(walk_along(real_graph(), [(0, 0), (0, 0), (4, 0), (4, 4), (4, 4)]).clip)
    assert np.abs(path - 4).min() < 0.5 and path[-1] == pytest.approx(4 + 4j, abs=1e-3)


def test_what_cannot_be_reached_says_how_close_the_clips_come(monkeypatch):
    monkeypatch.setattr(beam_search, "_WORK", 1)  # these searches run to their limit, so keep them narrow
    straight, stiff = graph_of("walk"), WalkSettings(bend=0)
    with pytest.raises(OutOfReach, match=r"come within (1\.[89]|2\.[01])\d m"):
        walk_to(straight, (2, -5), stiff, start_facing=0)
    with pytest.raises(OutOfReach, match=r"for [3-5]\.\d of its 7\.\d m"):
        walk_along(straight, [(0, 0), (4, 0), (4, 4)], stiff)
    with pytest.raises(OutOfReach, match="they need"):
        random_walk(straight, replace(stiff, seconds=6, radius=2))
    with pytest.raises(OutOfReach, match="cannot close a loop"):
        random_walk(straight, replace(stiff, seconds=6, closed=True))
    with pytest.raises(OutOfReach, match="come within"):
        walk_to(graph_of("drink"), (0, -3))


def test_a_clip_that_walks_in_place_travels():
    walk = sample("walk", 30)
    treadmill = shifted(walk, -np.linspace(*track(walk)[[0, -1]], len(walk)))
    made = walk_to(build_graph([treadmill]), (0, -5))
    assert made.clip.duration < 6 and made.slide < 0.02


def test_a_root_that_differs_from_clip_to_clip_gives_no_jolt():
    graph = graph_of("dataset-1_walk_normal_001.bvh", "dataset-2_walk-turn-left_normal_001.bvh")
    clip = random_walk(graph, WalkSettings(seconds=20)).clip
    assert peak_acceleration(clip) < 1.5 * max(map(peak_acceleration, graph.clips))


def test_a_walk_serves_as_an_overlays_base():
    base = random_walk(graph_of(*TURNING), WalkSettings(seconds=6)).clip
    np.testing.assert_allclose(landmarks.feet(overlay(base, sample("wave", 30)).clip), landmarks.feet(base), atol=1e-6)


@pytest.mark.parametrize(
    ("walk", "message"),
    [
        (lambda graph: walk_to(graph, (0, 0)), "where the walk starts"),
        (lambda graph: walk_to(graph, (np.nan, 0)), "two finite numbers"),
        (lambda graph: walk_to(graph, (1e9, 0)), "the most is"),
        (lambda graph: walk_along(graph, [(1, 1)]), "too short"),
        (lambda graph: walk_along(graph, [1, 2]), "rows of"),
        (lambda graph: random_walk(graph, WalkSettings(seconds=8e4)), "the most is"),
    ],
)
def test_goals_that_make_no_sense(walk, message):
    with pytest.raises(SettingError, match=message):
        walk(graph_of("walk"))
