from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motion_overlay.core import Clip, MotionError, RigError, SettingError, Skeleton, resample, sample
from motion_overlay.core.motion import kinematics, quat
from motion_overlay.core.motion.filters import cycle_mean
from motion_overlay.core.motion.ik import reach
from motion_overlay.core.motion.skeleton import unique_names
from support import degrees_apart, random_clip

SEEDS = st.integers(0, 1000)
LEG = Skeleton(("hip", "knee", "ankle"), (-1, 0, 1), np.array([[0, 0, 1], [0, 0, -0.5], [0, 0, -0.4]]))


@given(SEEDS)
def test_forward_kinematics_equals_a_joint_by_joint_product(seed):
    clip = random_clip(seed, sliding=True)
    for joint in range(len(clip.skeleton)):
        turn, position = Rotation.identity(), np.zeros(3)
        for above in clip.skeleton.lineage(joint):
            position = position + turn.apply(np.array(clip.translations[5, above]))
            turn = turn * Rotation.from_quat(clip.rotations[5, above, [1, 2, 3, 0]])
        np.testing.assert_allclose(clip.positions[5, joint], position, atol=1e-12)
    rotations, translations = kinematics.to_local(clip.skeleton.parents, clip.world_rotations, clip.positions)
    np.testing.assert_allclose(rotations, clip.rotations, atol=1e-12)
    np.testing.assert_allclose(translations, clip.translations, atol=1e-12)


def test_a_clip_cannot_be_changed_or_malformed():
    clip = random_clip(0)
    with pytest.raises(ValueError, match="read-only"):
        clip.rotations[0] = 0
    for wrong in ({"fps": 0}, {"rotations": clip.rotations[:, 1:]}, {"contacts": np.zeros((3, 2, 2))}):
        with pytest.raises(MotionError):
            replace(clip, **wrong)
    with pytest.raises(RigError, match="parent that comes before"):
        Skeleton(("a", "b"), (1, -1), np.zeros((2, 3)))


def test_slices_and_samples_keep_time_and_contacts():
    walk = sample("walk")
    part = walk[30:90]
    assert part.start == 0.5
    again = part.sample(walk.times[40:50])
    assert degrees_apart(again.rotations, walk.rotations[40:50]).max() < 1e-6
    np.testing.assert_array_equal(again.contacts, walk.contacts[40:50])


def test_unique_names_never_take_a_name_that_comes_later():
    assert unique_names(["a", "a", "a_2", "a"]) == ["a", "a_3", "a_2", "a_4"]


def shaking(hertz):
    still = Clip.at_rest(LEG, 481, 120)
    rotations = quat.about("X", 0.1 * np.sin(2 * np.pi * hertz * still.times))
    return replace(still, rotations=np.repeat(rotations[:, None], 3, axis=1))


@pytest.mark.parametrize(("hertz", "least", "most"), [(2, 0.99, 1.01), (6, 0.97, 1.02), (28, 0, 0.01), (40, 0, 0.01)])
def test_resampling_keeps_what_the_new_rate_holds_and_filters_the_rest(hertz, least, most):
    slow = resample(shaking(hertz), 30)
    assert (len(slow), slow.duration) == (121, 4)
    amplitude = np.sqrt(2 * np.mean(quat.angle(slow.rotations[15:105, 0]) ** 2)) / 0.1
    assert least <= amplitude <= most


@pytest.mark.parametrize("fps", [24, 50, 240])
def test_resampled_walk_is_the_same_walk_to_its_ends(fps):
    moved, exact = resample(sample("walk", 120), fps), sample("walk", fps)
    np.testing.assert_allclose(moved.positions, exact.positions[: len(moved)], atol=0.012)


@pytest.mark.parametrize("fps", [0, -1, np.nan, 1e9])
def test_impossible_rates(fps):
    with pytest.raises(SettingError):
        resample(sample("walk"), fps)


def test_cycle_mean_removes_a_rhythm_to_the_very_ends():
    phase = 2 * np.pi * np.arange(150) / 60
    np.testing.assert_allclose(cycle_mean(3 + np.sin(phase) + np.cos(2 * phase), 1, 60), 3, atol=1e-9)


def test_reach_from_a_straight_limb_bends_towards_the_pole():
    targets = np.array([[0, 0, 0.3], [0.2, 0.1, 0.4]])
    bent = reach(Clip.at_rest(LEG, 2), (0, 1, 2), targets, pole=np.array([0, -1.0, 0]))
    np.testing.assert_allclose(bent.positions[:, 2], targets, atol=1e-9)
    assert (bent.positions[:, 1, 1] < -0.15).all()
    assert abs(bent.rotations[0, 0, 3]) < 1e-6  # the thigh has not twisted
    assert quat.angle(bent.world_rotations[:, 2]).max() < 1e-9


def test_reach_past_full_stretch_points_at_the_target():
    stretched = reach(Clip.at_rest(LEG), (0, 1, 2), np.array([[3.0, 0, 1]]))
    np.testing.assert_allclose(stretched.positions[0, 2], [0.9, 0, 1], atol=1e-6)


def test_reach_for_where_the_foot_is_changes_nothing():
    walk = sample("walk")
    leg = walk.skeleton.roles.legs[0]
    same = reach(walk, (leg.hip, leg.knee, leg.ankle), walk.positions[:, leg.ankle])
    assert degrees_apart(same.rotations, walk.rotations).max() < 1e-5
