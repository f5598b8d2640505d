from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from motion_overlay.core import (
    Clip,
    Driver,
    DriveSettings,
    Ground,
    LoopSettings,
    MotionError,
    SettingError,
    Skeleton,
    build_graph,
    driving_graph,
    loop,
    sample,
    stepping_graph,
)
from motion_overlay.core.body import ground_track, landmarks
from motion_overlay.core.cleanup.support import stance_slide
from motion_overlay.core.motion import quat
from motion_overlay.core.motion.vectors import length
from support import captured, peak_acceleration, resized, unlabelled

SUBJECT_16 = [f"16_{number}.bvh" for number in (15, 11, 13, 17, 19, 21, 31, 33, 35, 37, 39, 41, 43, 55)]
SAMPLE_LEGS = ("walk", "walk_left", "walk_right", "jog", "wave")
AHEAD, LEFT, RIGHT, BACK = (0, -1), (1, 0), (-1, 0), (0, 1)
CYCLE = LoopSettings(range=(1, 2.1))


@cache
def captured_graph():
    return driving_graph([captured(name) for name in SUBJECT_16])


@cache
def sample_graph():
    return driving_graph([sample(name) for name in SAMPLE_LEGS])


@pytest.fixture(params=[captured_graph, sample_graph], ids=["subject 16", "samples"])
def graph(request):
    return request.param()


def live(driver, script, fps=30):
    """The poses of steps at this rate, the first at time 0, as one clip."""
    poses = [driver.step(0)]
    for seconds, direction, speed, *triggers in script:
        poses += [driver.step(1 / fps, direction, speed, triggers * (not n)) for n in range(round(seconds * fps))]
    joined = {name: np.concatenate([getattr(pose, name) for pose in poses]) for name in ("rotations", "translations")}
    return replace(poses[0], fps=fps, contacts=None, **joined)


def travel(clip, first, last):
    """The mean velocity between two seconds, as x + iy."""
    return np.diff(np.interp([first, last], clip.times, ground_track(clip)))[0] / (last - first)


def degrees_off(velocity, direction):
    return abs(np.degrees(np.angle(velocity / complex(*direction))))


def hand_height(clip):
    return landmarks.wrists(clip)[:, 1, 2] - landmarks.hips(clip)[:, 1, 2]


@pytest.mark.parametrize("pace", ["walk_speed", "jog_speed"])
@pytest.mark.parametrize(("direction", "before"), [(LEFT, 1.5), (RIGHT, 1.8)])
def test_a_right_angle_is_turned_in_time_without_sliding(direction, before, pace):
    graph = captured_graph()
    least_slide = min(stance_slide(clip) for clip in graph.clips[: len(SUBJECT_16)])
    driver = Driver(graph)
    driver.advance(before, AHEAD, getattr(driver, pace))
    driver.advance(3, direction, getattr(driver, pace))
    clip = driver.take().clip
    assert degrees_off(travel(clip, before - 0.5, before), AHEAD) < 20
    for since in (2.0, 2.5, 3.0):
        assert degrees_off(travel(clip, before + since - 0.5, before + since), direction) < 20
    # With contacts found afresh, so that the lock is not judged by its own labels.
    assert stance_slide(replace(clip, contacts=None)) < least_slide


def test_it_starts_jogs_turns_about_and_stops(graph):
    driver = Driver(graph)
    walk, jog = driver.walk_speed, driver.jog_speed
    script = [(1, None, 0), (2, AHEAD, walk), (2.5, AHEAD, jog), (2.5, None, 0), (4, BACK, walk)]
    shown, take = live(driver, script), driver.take()
    assert jog > 2 * walk and not take.warnings
    for clip in (shown, take.clip):
        assert abs(travel(clip, 0, 0.5)) < 0.02
        assert abs(travel(clip, 1.4, 1.9)) > 0.6 * walk
        assert abs(travel(clip, 4.5, 5.2)) == pytest.approx(jog, rel=0.2)
        assert abs(travel(clip, 7, 7.6)) < 0.03
        assert degrees_off(travel(clip, 11, 12), BACK) < 5
    gaps = np.interp(shown.times, take.clip.times, ground_track(take.clip)) - ground_track(shown)
    assert np.abs(gaps).max() < 0.15 and np.median(np.abs(gaps)) < 0.02

    # The hips neither leap into motion nor bounce back as they stop, and the take's feet stay out of the floor.
    ahead = -np.diff(ground_track(shown[: 8 * 30]).imag) * 30
    assert ahead.min() > -0.1 and np.abs(np.diff(ahead)).max() < 0.6
    lowest = min(landmarks.feet(clip)[..., 2].min() for clip in graph.clips)
    assert landmarks.feet(take.clip)[..., 2].min() > lowest - 0.003


def test_it_starts_where_and_as_it_is_told():
    driver = Driver(sample_graph(), start=(3, 4), facing=np.pi / 2)
    for clip in (live(driver, [(3, None, driver.walk_speed)]), driver.take().clip):
        assert abs(ground_track(clip)[0] - (3 + 4j)) < 0.005
        assert degrees_off(travel(clip, 1, 3), LEFT) < 15


def test_the_take_is_the_same_at_any_frame_rate_and_from_its_inputs():
    script = [(1.5, AHEAD, 1.0), (1, LEFT, 2.6, 0), (2, None, 0, 1)]
    drivers = [Driver(sample_graph(), [sample("wave"), sample("punch")]) for _ in range(3)]
    fast, slow = live(drivers[0], script, 72), live(drivers[1], script, 2)
    for step in drivers[0].inputs:
        drivers[2].advance(*step)
    assert len(drivers[0].inputs) <= len(script) + 1
    first, *others = (driver.take().clip for driver in drivers)
    for other in others:
        np.testing.assert_array_equal(other.positions, first.positions)
    np.testing.assert_allclose(slow.positions, fast.positions[::36], atol=1e-6)


def test_poses_between_the_graphs_frames_move_evenly():
    driver = Driver(driving_graph([sample("walk", 24)]))
    speeds = np.abs(np.diff(ground_track(live(driver, [(2, AHEAD, 1.2)], fps=100)))) * 100
    assert speeds == pytest.approx(1.2, abs=0.3)


def test_an_action_comes_and_goes_on_unchanged_legs():
    graph = sample_graph()
    script = [(1.5, AHEAD, 1.0), (1, LEFT, 1.0), (4, LEFT, 1.0)]
    plain, waving = Driver(graph), Driver(graph, [sample("wave")])
    shown = live(plain, script), live(waving, [script[0], (*script[1], 0), script[2]])
    for without, clip in (shown, (plain.take().clip, waving.take().clip)):
        np.testing.assert_allclose(landmarks.feet(clip), landmarks.feet(without), atol=1e-9)
        outside = (clip.times <= 1.5) | (clip.times > 5.8)
        np.testing.assert_allclose(clip.positions[outside], without.positions[outside], atol=1e-6)
        assert hand_height(clip)[round(3 * clip.fps)] > 0.5 > 0.2 > hand_height(without).max()


def test_keys_pressed_in_haste_make_no_twitch():
    actions = [sample("wave"), sample("drink")]
    script = [(1, AHEAD, 1.0), (1.5, AHEAD, 1.0, 0), (0.1, LEFT, 1.0, 1), (0.2, LEFT, 1.0, 0, 1), (1.5, BACK, 1.0, 0)]
    driver = Driver(sample_graph(), actions)
    shown = live(driver, [*script, (4, BACK, 1.0, 0)], fps=60)
    assert driver.playing is None
    for clip in (shown, driver.take().clip):
        wrists = landmarks.wrists(clip)[50:]  # once under way
        assert length(np.diff(wrists, 2, axis=0)).max() * 60**2 < 3 * peak_acceleration(actions[0])


def test_an_action_may_walk_be_one_pose_or_be_of_another_rig():
    actions = [captured("35_01.bvh"), sample("wave")[90:91], sample("punch", 24)]
    driver = Driver(sample_graph(), actions)
    shown = live(driver, [(1.5, AHEAD, 1.0), (3, AHEAD, 1.0, 0), (1, AHEAD, 1.0, 1), (1, AHEAD, 1.0, 2)])
    assert driver.playing == 2
    take = driver.take()
    assert "3 actions overlaid" in take.figures
    for clip in (shown, take.clip):
        assert hand_height(clip)[round(5.3 * clip.fps)] > 0.5
        assert hand_height(clip)[-1] > 0.3  # the take ends in mid-punch


def test_an_action_fits_a_rig_that_does_not_stand_at_rest():
    legs = captured("Male1_A13_Skipping.bvh")
    driver = Driver(driving_graph([legs, sample("walk", 30)]), [sample("wave", 30)])
    assert hand_height(driver.step(1.2, AHEAD, 1.0, [0])) > 0.5


def test_without_a_stand_or_a_jog_it_walks_on_and_says_so():
    driver = Driver(build_graph([sample("walk")]))
    assert driver.jog_speed == driver.walk_speed and not driver.can_stop
    driver.advance(3, LEFT, 0)
    take = driver.take()
    assert "cannot stop" in take.warnings[0]
    assert degrees_off(travel(take.clip, 2, 3), LEFT) < 5


def test_loops_of_one_cycle_are_enough_to_walk_and_jog():
    graph = driving_graph([captured("beta_walking.bvh"), captured("dataset-1_run_normal_001.bvh")])
    driver = Driver(graph)
    shown = live(driver, [(2, AHEAD, driver.walk_speed), (3, AHEAD, driver.jog_speed)], fps=2)
    assert abs(travel(shown, 1, 2)) == pytest.approx(1.6, abs=0.2)
    assert abs(travel(shown, 3, 5)) == pytest.approx(2.7, abs=0.3)


def test_a_run_is_reached_however_unlike_the_walk_and_however_smooth_the_drive():
    graph = driving_graph([captured("Male1_B3_Walk.bvh"), captured("Male1_C03_Run.bvh")])
    driver = Driver(graph, settings=DriveSettings(smoothness=4))
    shown = live(driver, [(1, AHEAD, 1.0), (2, AHEAD, driver.jog_speed), (2, AHEAD, 1.0)], fps=2)
    assert abs(travel(shown, 2, 3)) > 4 and abs(travel(shown, 4, 5)) < 1.5 and not graph.warnings


def test_a_jog_too_short_to_go_on_with_is_not_offered():
    graph = driving_graph([sample("walk", 30)[:80], sample("jog", 30)[:25]])
    driver = Driver(graph)
    assert graph.usable["jog"] and driver.jog_speed == driver.walk_speed


def test_a_body_that_is_carried_under_a_turned_root_is_shown_as_it_is_baked():
    walk = sample("walk", 30)[:80]
    old, tilt = walk.skeleton, quat.about("X", 1.0)
    skeleton = Skeleton(
        names=("root", *old.names),
        parents=(-1, *(parent + 1 for parent in old.parents)),
        offsets=np.vstack([np.zeros(3), old.offsets]),
        end_sites={joint + 1: tip for joint, tip in old.end_sites.items()},
    )
    rotations, translations = np.insert(walk.rotations, 0, tilt, axis=1), np.insert(walk.translations, 0, 0, axis=1)
    rotations[:, 1] = quat.multiply(quat.inverse(tilt), rotations[:, 1])
    translations[:, 1] = quat.rotate(quat.inverse(tilt), translations[:, 1])
    driver = Driver(driving_graph([Clip(skeleton, rotations, translations, 30)]), start=(3, 4))
    shown = live(driver, [(2, LEFT, 1.0)])
    assert np.median(length(shown.positions - driver.take().clip.positions).max(axis=1)) < 0.1


def test_a_real_idle_is_played_in_place_of_a_held_pose():
    wave = sample("wave")
    idle = replace(wave.sample(0.2 - 0.2 * np.cos(np.arange(300) / 20)), name="idle")
    graph = driving_graph([sample("walk"), wave, idle])
    assert len(graph.clips) == 3
    driver = Driver(graph)
    driver.advance(2, AHEAD, 1.0)
    driver.advance(8)
    clip = driver.take().clip[240:]
    assert 0.001 < np.ptp(landmarks.head(clip), axis=0).max() < 0.03
    assert hand_height(clip).max() < 0.1


def test_a_giant_is_driven_alike():
    takes = []
    for size in (1, 3):
        driver = Driver(driving_graph([resized(sample(name, 30)[:80], size) for name in ("walk", "jog", "wave")]))
        driver.advance(3, LEFT, driver.jog_speed)
        takes.append(ground_track(driver.take().clip) / size)
    assert np.abs(takes[0] - takes[1]).max() < 0.15


def test_with_no_bend_it_turns_as_captured():
    driver = Driver(sample_graph(), settings=DriveSettings(turn=0))
    driver.advance(6, LEFT, driver.walk_speed)
    take = driver.take()
    assert degrees_off(travel(take.clip, 4, 6), LEFT) < 20 < degrees_off(travel(take.clip, 1, 2), LEFT)


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ((-1,), "seconds"),
        ((np.nan,), "seconds"),
        ((1e9,), "the most is"),
        ((1, (1, np.inf)), "direction"),
        ((1, "up"), "direction"),
        ((1, AHEAD, -1), "speed"),
        ((1, AHEAD, 1, [0]), "no action 0"),
        ((1, AHEAD, 1, 0), "must be a list"),
    ],
)
def test_a_bad_step_is_refused_and_changes_nothing(step, told):
    driver = Driver(sample_graph())
    with pytest.raises(SettingError, match=told):
        driver.step(*step)
    with pytest.raises(MotionError, match="Nothing has been driven"):
        driver.take()


@pytest.mark.parametrize(("name", "frames"), [("wave", 100), ("walk", 10), ("walk", 1)])
def test_clips_that_cannot_walk_on_are_refused(name, frames):
    with pytest.raises(MotionError, match=f"no walk in {name}"):
        driving_graph([sample(name, 30)[:frames]])


def test_a_take_maps_to_times_in_the_clips_that_were_given():
    cycle = loop(sample("walk"), CYCLE).clip
    given = [cycle, sample("wave")[:40]]
    driver = Driver(graph := driving_graph(given))
    assert len(graph.clips) == 3 and len(graph.clips[0]) > 2 * len(cycle), "a stand was made, and the cycle repeated"
    driver.advance(1)
    driver.advance(5, AHEAD, driver.walk_speed)
    found = driver.take().time_map
    assert set(found.sources) == {0, 1}
    for index, clip in enumerate(given):
        assert np.isin(found.times[found.sources == index].round(6), clip.times.round(6)).all()
    assert (np.diff(found.times[found.sources == 0]) < -cycle.duration / 2).sum() >= 3


@cache
def graph_of(name):
    return stepping_graph([captured(name) if "." in name else sample(name, 30)])


@pytest.mark.parametrize("name", ["walk", "Male1_B3_Walk.bvh", "beta_walking.bvh"])
def test_one_walk_is_enough_to_start_stop_and_turn_on_the_spot_without_sliding(name):
    driver = Driver(graph := graph_of(name))
    pace = driver.walk_speed
    shown = live(driver, [(1, None, 0), (2.5, AHEAD, pace), (3, None, 0), (4.5, BACK, pace), (2, LEFT, pace)])
    assert stance_slide(unlabelled(shown)) < 0.03 and not graph.warnings
    assert 0.1 * pace < abs(travel(shown, 1, 1.6)) < 0.6 * pace < abs(travel(shown, 2, 2.5))
    assert abs(travel(shown, 5.8, 6.4)) < 0.04
    turning, facing = ground_track(shown)[195:], landmarks.facing(shown)[195:]
    assert abs(turning[(np.abs(facing - facing[0]) > np.radians(70)).argmax()] - turning[0]) < 0.2
    assert degrees_off(travel(shown, 10, 11), BACK) < 12
    at_30 = [clip[:: round(clip.fps / 30)] for clip in graph.clips[:1]]
    assert peak_acceleration(shown) < 2 * peak_acceleration(at_30[0])
    take = driver.take()
    assert abs(ground_track(take.clip)[-1] - ground_track(shown)[-1]) < 0.15 and set(take.time_map.sources) == {0}


def test_a_direction_without_speed_turns_it_where_it_stands():
    shown = live(Driver(graph_of("walk")), [(3, LEFT, 0)])
    assert np.degrees(landmarks.facing(shown)[-1]) == pytest.approx(90, abs=10)
    assert np.abs(ground_track(shown)).max() < 0.15 < np.ptp(landmarks.feet(shown)[..., 0], axis=0).max()


def test_it_climbs_a_ground_live_and_in_the_take_at_any_frame_rate():
    hill = Ground(slope=np.array([0, -0.15]), level=1.0)
    drivers = [Driver(graph_of("walk"), ground=hill) for _ in range(2)]
    fast, slow = (live(driver, [(4, AHEAD, 1.2)], fps) for driver, fps in zip(drivers, (24, 2), strict=True))
    np.testing.assert_allclose(slow.positions, fast.positions[::12], atol=1e-6)
    for clip in (fast, drivers[0].take().clip):
        balls = landmarks.feet(clip)[:, :, 1]
        assert (balls[..., 2] - hill.height(balls)).min(axis=1) == pytest.approx(0.035, abs=0.035)
