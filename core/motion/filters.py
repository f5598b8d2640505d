"""Zero-phase filters and labelling along the first axis. Widths are seconds, so no result depends on frame rate.

They use numpy alone, since loading scipy's would take longer than a short command's whole work.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import quat
from .vectors import Array, unit


def pad_onwards(values: Array, frames: int) -> Array:
    """Extended at both ends by point reflection, which carries the end's value and velocity on."""
    return np.pad(values, [(frames, frames)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")


def smooth(values: Array, seconds: float, fps: float, *, keep_ends: bool = True) -> Array:
    """A Gaussian of this standard deviation. Without `keep_ends`, the ends settle towards their neighbours."""
    sigma = seconds * fps
    if sigma < 0.2 or len(values) < 2:
        return values
    margin = int(4 * sigma + 0.5)
    bell = np.exp(-0.5 * (np.arange(-margin, margin + 1) / sigma) ** 2)
    padded = pad_onwards(values, margin) if keep_ends else _mirrored(values, len(bell))
    return _weighed(padded, bell / bell.sum())


def _mirrored(values: Array, width: int) -> Array:
    """Extended by mirror images, so that a window of this many frames fits around each."""
    frames = np.arange(-(width // 2), len(values) + (width - 1) // 2) % (2 * len(values))
    return values[np.minimum(frames, 2 * len(values) - 1 - frames)]


def _weighed(values: Array, weights: Array) -> Array:
    """The weighted sum of each window that fits."""
    sums = sliding_window_view(values.reshape(len(values), -1), len(weights), axis=0) @ weights
    return sums.reshape(len(sums), *values.shape[1:])


def running_max(values: Array, frames: int) -> Array:
    """The greatest in a window of so many frames around each. Of flags, whether any is set."""
    return _running(np.maximum, values, frames)


def running_min(values: Array, frames: int) -> Array:
    return _running(np.minimum, values, frames)


def _running(extreme: np.ufunc, values: Array, frames: int) -> Array:
    if not len(values):
        return values
    values, width = _mirrored(values, frames), 1
    while step := min(width, frames - width):  # two windows make one of up to twice the width
        values, width = extreme(values[:-step], values[step:]), width + step
    return values


def running_rank(values: Array, frames: int, rank: int) -> Array:
    """The value at this place, from 0, when an odd number of frames around each are sorted."""
    padded = np.pad(values, [(frames // 2,) * 2] + [(0, 0)] * (values.ndim - 1), mode="reflect")
    return np.sort(sliding_window_view(padded, frames, axis=0))[..., rank]


def envelope(needed: Array, seconds: float, fps: float, hold: float = 2, *, keep_ends: bool = False) -> Array:
    """Each peak held for `hold` times these seconds to either side, then smoothed. At 2, next to none is cut."""
    return smooth(running_max(needed, 2 * round(hold * seconds * fps) + 1), seconds, fps, keep_ends=keep_ends)


def smooth_rotations(rotations: Array, seconds: float, fps: float) -> Array:
    return unit(smooth(quat.continuous(rotations), seconds, fps))


def cycle_mean(values: Array, period: float, fps: float) -> Array:
    """The running mean over one period, which removes that rhythm and all its overtones.

    Within half a period of an end, where the window no longer fits, the mean of the last whole one holds.
    """
    width = max(1, min(round(period * fps), len(values)))
    means = _weighed(values, np.full(width, 1 / width))
    whole = np.clip(np.arange(len(values)) - width // 2, 0, len(means) - 1)
    return smooth(means[whole], period / 8, fps, keep_ends=False)


def velocity(values: Array, fps: float) -> Array:
    return np.gradient(values, axis=0) * fps if len(values) > 1 else np.zeros_like(values)


def smoothstep(share: Array) -> Array:
    """Eases from 0 to 1, and holds outside."""
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def runs(flags: Array) -> list[slice]:
    """The stretches in which a row of flags is set."""
    padded = np.concatenate([[False], flags, [False]])
    return [slice(*ends) for ends in np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).tolist()]


def hysteresis(sure: Array, possible: Array) -> Array:
    """The stretches of `possible` that hold a frame of `sure`."""
    flags = np.zeros(len(sure), bool)
    for run in runs(possible):
        flags[run] = sure[run].any()
    return flags


def without_blips(flags: Array, seconds: float, fps: float) -> Array:
    """Gaps shorter than this filled, then stretches as short dropped. Those cut by an end may be longer, so stay."""
    flags = flags.copy()
    for value in (False, True):
        for run in runs(flags == value):
            if run.stop - run.start < seconds * fps and run.start > 0 and run.stop < len(flags):
                flags[run] = not value
    return flags
