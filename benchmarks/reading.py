"""Reading BVH and working out where every joint is, beside pybvh."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import process_time

import numpy as np

from motion_overlay.core import ReadSettings, read
from motion_overlay.core.motion.vectors import Array

from .timing import Row, capture, medians, peer


def _ours(path: Path) -> Array:
    return read(path).clip.positions


def _theirs(path: Path) -> Array:
    return peer("pybvh").read_bvh_file(path).joint_positions()


def rows() -> Iterator[Row]:
    for name in ("01_03.bvh", "02_05.bvh", "16_21.bvh"):
        path = capture(name)
        unconverted = read(path, ReadSettings(scale=1, up="z", keep_lead_in=True)).clip
        np.testing.assert_allclose(unconverted.positions, _theirs(path), atol=1e-6)
        jobs = (partial(partial, work, path) for work in (_ours, _theirs))
        ours, theirs = medians(*jobs, rounds=15, clock=process_time)
        yield Row(f"Read {name} ({len(unconverted):,} frames), with every joint's position", ours, "pybvh", theirs, 1)
