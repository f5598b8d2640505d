"""The cheapest path through 1,000 x 1,000 costs, beside dtw-python."""

from collections.abc import Iterator
from functools import partial
from time import process_time

import numpy as np

from motion_overlay.core import read
from motion_overlay.core.matching.time_warp import warp_path
from motion_overlay.core.motion.vectors import Array

from .timing import Row, capture, medians, peer

SIZE = 1000
_TARGET = 1 / 0.75


def _pose_costs() -> Array:
    from scipy.spatial.distance import cdist

    clips = [read(capture(name)).clip[:SIZE] for name in ("01_03.bvh", "02_05.bvh")]
    return np.asarray(cdist(*((clip.positions - clip.positions[:, :1]).reshape(SIZE, -1) for clip in clips)))


def rows() -> Iterator[Row]:
    dtw = peer("dtw").dtw
    for name, costs in (("pose", _pose_costs()), ("random", np.random.default_rng(0).random((SIZE, SIZE)))):
        # Its default steps, and those that limit the slope to 3 as ours do.
        for steps in ("symmetric2", "asymmetricP05"):
            jobs = partial(partial, warp_path, costs), partial(partial, dtw, costs, step_pattern=steps)
            ours, theirs = medians(*jobs, rounds=15, clock=process_time)
            yield Row(f"Warp over {SIZE:,} x {SIZE:,} {name} costs", ours, f"dtw-python ({steps})", theirs, _TARGET)
