"""Our quaternions, with scipy as the oracle."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from motion_overlay.core.motion import quat
from support import degrees_apart

A, B = Rotation.random(50, random_state=0), Rotation.random(50, random_state=1)
VECTORS = np.random.default_rng(0).normal(size=(50, 3))
ORDERS = ["".join(order) for order in permutations("XYZ")]


def ours(rotation):
    return rotation.as_quat()[..., [3, 0, 1, 2]]


def assert_same(q, rotation):
    assert degrees_apart(q, ours(rotation)).max() < 1e-7


def test_algebra():
    assert_same(quat.multiply(ours(A), ours(B), quat.inverse(ours(A))), A * B * A.inv())
    assert_same(quat.rebase(ours(B), ours(A)), A * B * A.inv())
    np.testing.assert_allclose(quat.rotate(ours(A), VECTORS), A.apply(VECTORS), atol=1e-12)
    np.testing.assert_allclose(quat.difference(ours(A), ours(B)), (B * A.inv()).as_rotvec(), atol=1e-12)
    assert_same(quat.turned(ours(A), VECTORS), Rotation.from_rotvec(VECTORS) * A)


def test_matrices_half_turns_included():
    rotations = Rotation.concatenate([A, Rotation.from_rotvec(np.pi * np.eye(3)), Rotation.identity(1)])
    np.testing.assert_allclose(quat.to_matrix(ours(rotations)), rotations.as_matrix(), atol=1e-12)
    assert_same(quat.from_matrix(rotations.as_matrix()), rotations)


@pytest.mark.parametrize("sign", [1, -1])
def test_slerp_takes_the_short_way_whatever_the_sign(sign):
    shares = np.linspace(0, 1, 7)
    assert_same(quat.slerp(ours(A[0]), sign * ours(A[1]), shares), Slerp([0, 1], A[:2])(shares))
    assert_same(quat.slerp(ours(A), sign * ours(A), 0.3), A)


@pytest.mark.parametrize("order", ORDERS)
def test_euler_angles(order):
    assert_same(quat.from_euler(order, VECTORS), Rotation.from_euler(order, VECTORS))
    assert_same(quat.from_euler(order, quat.to_euler(order, ours(A))), A)


@pytest.mark.parametrize("order", ORDERS)
def test_euler_angles_pass_gimbal_lock_and_whole_turns_without_a_jump(order):
    angles = np.linspace([0.2, 0.1, -0.3], [7, 5, 0.4], 200)
    found = quat.to_euler(order, quat.from_euler(order, angles))
    assert np.abs(np.diff(found, axis=0)).max() < 0.04


def test_between_opposite_and_zero_directions():
    for target in (VECTORS[::-1], -VECTORS, VECTORS):
        turned = quat.rotate(quat.between(VECTORS, target), VECTORS)
        assert np.abs(np.cross(turned, target)).max() < 1e-9
        assert ((turned * target).sum(axis=1) > 0).all()
    np.testing.assert_array_equal(quat.between(np.zeros(3), VECTORS[0]), quat.IDENTITY)


def test_fit_turns_about_the_origin_and_never_mirrors():
    targets = A[3].apply(VECTORS) + 0.3
    assert_same(quat.fit(VECTORS, targets), Rotation.align_vectors(targets, VECTORS)[0])
    assert_same(quat.fit(VECTORS, targets * [1, 1, -1]), Rotation.align_vectors(targets * [1, 1, -1], VECTORS)[0])
