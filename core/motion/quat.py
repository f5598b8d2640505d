"""Unit quaternions (w, x, y, z) on stacks of arrays. Leading axes broadcast; angles are radians."""

import warnings
from collections.abc import Callable
from functools import reduce

import numpy as np

from .vectors import TINY, Array, blocks, dot, length, unit, wrapped

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
_FEW, _MANY = 800, 100_000  # numbers: calls cost more than the sums below the first, and memory does above the second


def identity(*shape: int) -> Array:
    return np.tile(IDENTITY, (*shape, 1))


def _product(a: Array, b: Array) -> Array:
    aw, ax, ay, az = a[..., 0], a[..., 1], a[..., 2], a[..., 3]
    bw, bx, by, bz = b[..., 0], b[..., 1], b[..., 2], b[..., 3]
    w = aw * bw - ax * bx - ay * by - az * bz
    product = np.empty((*w.shape, 4))
    product[..., 0] = w
    product[..., 1] = aw * bx + ax * bw + ay * bz - az * by
    product[..., 2] = aw * by - ax * bz + ay * bw + az * bx
    product[..., 3] = aw * bz + ax * by - ay * bx + az * bw
    return product


_TABLE = _product(np.eye(4)[:, None], np.eye(4)).reshape(16, 4)  # of 1, i, j and k with each other


def multiply(*factors: Array) -> Array:
    """The product in the order written: the last factor turns a vector first."""
    return reduce(_times, factors)


def _times(a: Array, b: Array) -> Array:
    if max(a.size, b.size) > _FEW:
        return _in_blocks(_product, a, b)
    terms = a[..., :, None] * b[..., None, :]
    return (terms.reshape(-1, 16) @ _TABLE).reshape(terms.shape[:-1])


def _in_blocks(work: Callable[[Array, Array], Array], q: Array, other: Array) -> Array:
    """Work on a long stack a few frames at a time."""
    if max(q.size, other.size) < _MANY:
        return work(q, other)
    shape = np.broadcast_shapes(q.shape[:-1], other.shape[:-1])
    q, other = (np.broadcast_to(each, (*shape, each.shape[-1])) for each in (q, other))
    result = np.empty(other.shape)
    for block in blocks(len(q), q[0].size // 4):
        result[block] = work(q[block], other[block])
    return result


def inverse(q: Array) -> Array:
    return q * np.array([1.0, -1.0, -1.0, -1.0])


def rotate(q: Array, v: Array) -> Array:
    return _in_blocks(_rotated, q, v)


def _rotated(q: Array, v: Array) -> Array:
    w, x, y, z = q[..., 0], q[..., 1], q[..., 2], q[..., 3]
    vx, vy, vz = v[..., 0], v[..., 1], v[..., 2]
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    turned = np.empty((*tx.shape, 3))
    turned[..., 0] = vx + w * tx + y * tz - z * ty
    turned[..., 1] = vy + w * ty + z * tx - x * tz
    turned[..., 2] = vz + w * tz + x * ty - y * tx
    return turned


def rebase(q: Array, frame: Array) -> Array:
    """A rotation given about a frame's own axes, told in the axes that hold that frame."""
    return _in_blocks(_rebased, q, frame)


def _rebased(q: Array, frame: Array) -> Array:
    vector = _rotated(frame, q[..., 1:])
    return np.concatenate([np.broadcast_to(q[..., :1], (*vector.shape[:-1], 1)), vector], axis=-1)


def shortest(q: Array) -> Array:
    """Of q and -q, the one that turns by half a turn or less."""
    return np.where(q[..., :1] < 0, -q, q)


def continuous(q: Array) -> Array:
    """The same rotations with no change of sign along the first axis."""
    signs = np.ones(q.shape[:-1])
    signs[1:][dot(q[1:], q[:-1]) < 0] = -1
    return q * np.cumprod(signs, axis=0)[..., None]


def angle(q: Array) -> Array:
    return 2 * np.arctan2(length(q[..., 1:]), np.abs(q[..., 0]))


def from_rotvec(v: Array) -> Array:
    half = length(v)[..., None] / 2
    return np.concatenate([np.cos(half), v * (np.sin(half) / np.maximum(2 * half, TINY))], axis=-1)


def to_rotvec(q: Array) -> Array:
    """Axis times angle. The sign of q counts: pass `shortest(q)` for the short way round."""
    sine = length(q[..., 1:])[..., None]
    return q[..., 1:] * (2 * np.arctan2(sine, q[..., :1]) / np.maximum(sine, TINY))


def difference(a: Array, b: Array) -> Array:
    """The rotation vector that turns a into b the short way, in the axes that hold both."""
    return to_rotvec(shortest(multiply(b, inverse(a))))


def turned(q: Array, rotvec: Array) -> Array:
    """The reverse of `difference`: q turned further by a rotation vector."""
    return multiply(from_rotvec(rotvec), q)


def slerp(a: Array, b: Array, share: Array | float) -> Array:
    """From a (share 0) to b (share 1) along the shorter arc."""
    share = np.asarray(share)
    cosine = dot(a, b)
    arc = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    of_a, of_b = np.sin((1 - share) * arc), np.sin(share * arc) * np.where(cosine < 0, -1, 1)
    return unit(a * of_a[..., None] + b * of_b[..., None])


def mean(q: Array) -> Array:
    """Over the first axis, whatever their signs."""
    return shortest(np.linalg.eigh(np.einsum("f...i,f...j->...ij", q, q))[1][..., -1])


def about(axis: str, angles: Array | float) -> Array:
    """Turns about the "X", "Y" or "Z" axis."""
    half = np.asarray(angles) / 2
    q = np.zeros((*half.shape, 4))
    q[..., 0], q[..., "XYZ".index(axis) + 1] = np.cos(half), np.sin(half)
    return q


def between(a: Array, b: Array) -> Array:
    """The least rotation from direction a to direction b; none where either is zero."""
    a, b = np.broadcast_arrays(unit(a), unit(b))
    q = np.concatenate([1 + dot(a, b)[..., None], np.cross(a, b)], axis=-1)
    opposite = q[..., 0] < TINY
    if opposite.any():
        q[opposite, 1:] = np.cross(a[opposite], np.eye(3)[np.abs(a[opposite]).argmin(axis=-1)])
    return unit(q)


def fit(points: Array, targets: Array) -> Array:
    """The rotation about the origin that lays (..., n, 3) points best on their targets."""
    left, _, right = np.linalg.svd(np.swapaxes(targets, -1, -2) @ points)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return from_matrix(left @ right)


def to_matrix(q: Array) -> Array:
    return np.stack([rotate(q, axis) for axis in np.eye(3)], axis=-1)


def from_matrix(m: Array) -> Array:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(m, (-2, -1), (0, 1))
    # Each row is the quaternion times four of its own components. The largest is the best conditioned.
    rows = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    largest = np.einsum("ii...->i...", rows).argmax(axis=0)
    return shortest(unit(np.moveaxis(np.take_along_axis(rows, largest[None, None], axis=0)[0], 0, -1)))


def from_euler(order: str, angles: Array) -> Array:
    """Turns about the listed axes, multiplied as listed: "ZXY" is Rz Rx Ry. Any number of axes will do."""
    half = np.moveaxis(np.asarray(angles), -1, 0) / 2
    w, v = np.ones(half.shape[1:]), [np.zeros(half.shape[1:])] * 3
    for axis, cosine, sine in zip(map("XYZ".index, order), np.cos(half), np.sin(half), strict=False):
        # The product with a turn about one axis, less its terms that are zero.
        one, other = (axis + 1) % 3, (axis + 2) % 3
        w, v[axis] = w * cosine - v[axis] * sine, v[axis] * cosine + w * sine
        v[one], v[other] = v[one] * cosine + v[other] * sine, v[other] * cosine - v[one] * sine
    return np.stack([w, *v], axis=-1)


def to_euler(order: str, q: Array) -> Array:
    """Angles for three different axes, as in `from_euler`, with no jump along the first axis of q."""
    from scipy.spatial.transform import Rotation

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Gimbal lock")
        angles = Rotation.from_quat(q.reshape(-1, 4)[:, [1, 2, 3, 0]]).as_euler(order).reshape(*q.shape[:-1], 3)
    # Every rotation has a second set of angles. Follow whichever lies nearer to the frame before.
    twin = wrapped(angles * [1, -1, 1] + np.pi)
    swaps = np.zeros(q.shape[:-1], int)
    swaps[1:] = _size(twin[1:] - angles[:-1]) < _size(angles[1:] - angles[:-1])
    on_twin = (np.cumsum(swaps, axis=0) % 2 == 1)[..., None]
    one, other = np.where(on_twin, twin, angles), np.where(on_twin, angles, twin)
    smaller = _size(one).sum(axis=0) <= _size(other).sum(axis=0)
    angles = np.where(smaller[..., None], one, other)
    angles[1:] -= 2 * np.pi * np.cumsum(np.rint(np.diff(angles, axis=0) / (2 * np.pi)), axis=0)  # unwrapped
    return angles


def _size(angles: Array) -> Array:
    return np.abs(wrapped(angles)) @ np.ones(3)


def nearest_square(q: Array) -> Array:
    """Of the 24 rotations that lay axes on axes, the one nearest to q."""
    quarter_turns = np.indices((4, 4, 4)).reshape(3, -1).T * np.pi / 2
    square = from_euler("XYZ", quarter_turns)
    return shortest(square[np.abs(square @ q).argmax()])
