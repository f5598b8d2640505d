"""An Acclaim motion (AMC) and its skeleton to a clip."""

import re
from pathlib import Path

import numpy as np

from ..motion import quat
from ..motion.clip import Clip
from ..motion.errors import FileError
from ..motion.skeleton import Conventions, Skeleton
from ..motion.vectors import Array
from .asf import Asf, Bone, find_asf, read_asf, words_by_line
from .numbers import numbers_in, without_gaps
from .parsed import Parsed
from .text import error_at, quoted, read_text

_STATED_RATE = re.compile(r"^(?:#\s*frame rate:|:samples-per-second)\s*(\d+\.?\d*)", re.I | re.M)
_USUAL_FPS = 120.0


def read_amc(path: Path, asf_path: Path | None, fill_gaps: bool) -> Parsed:
    text, warnings = read_text(path), list[str]()
    asf_path = asf_path or find_asf(path, text)
    asf = read_asf(asf_path)
    header = text[:2000].upper()
    radians = 1.0 if ":RADIANS" in header else np.pi / 180 if ":DEGREES" in header else asf.radians_per_unit
    stated = _STATED_RATE.search(header)
    fps = float(stated[1]) if stated else 0.0

    columns = [(bone.name, dof) for bone in asf.bones for dof in bone.dofs]
    rows = _rows(path, text, asf_path, asf.bones, warnings)
    turns = [2 * np.pi / radians * dof.startswith("r") for _, dof in columns]
    rows = without_gaps(path, rows, [name for name, _ in columns], turns, fill_gaps, warnings)
    if any(dof == "l" for _, dof in columns):
        warnings.append("The file stretches some bones. That is left out: every bone keeps its length.")
    skeleton = _skeleton(asf)
    clip = Clip(skeleton, *_poses(asf, skeleton, rows, radians), fps or _USUAL_FPS, path.stem)
    return Parsed([clip], [path, asf_path], asf.metres_per_unit, fps > 0, warnings)


def _rows(path: Path, text: str, asf_path: Path, bones: list[Bone], warnings: list[str]) -> Array:
    """(frames, every bone's degrees of freedom), with NaN where a frame leaves out a bone that others have."""
    stops = np.cumsum([len(bone.dofs) for bone in bones]).tolist()
    places = {bone.name: (stop - len(bone.dofs), stop) for bone, stop in zip(bones, stops, strict=True)}
    places = {name.lower(): place for name, place in places.items()} | places
    lines = [line for line in words_by_line(text) if not line[1][0].startswith(":")]
    rows: list[list[float]] = []
    given: list[set[tuple[int, int]]] = []
    for number, (name, *words) in lines:
        place = places.get(name) or places.get(name.lower())
        values = numbers_in(" ".join(words))
        if name.isdigit() and not words:
            rows.append([np.nan] * stops[-1])
            given.append(set())
        elif rows and place and values is not None and len(values) == place[1] - place[0]:
            if place in given[-1] and values:
                raise error_at(path, number, f"{name} comes twice in frame {len(rows)}. Is a frame number missing?")
            rows[-1][place[0] : place[1]] = values
            given[-1].add(place)
        elif len(rows) > 1 and number == lines[-1][0]:
            warnings.append(f"The last line ({number}) is cut short or is not motion, and was left out.")
        elif not rows:
            raise error_at(path, number, f"expected the first frame's number, not {quoted(name)}. Is this an AMC file?")
        elif not place:
            raise error_at(path, number, f"{asf_path.name} has no bone named {quoted(name)}. Is it the right skeleton?")
        else:
            wanted = place[1] - place[0]
            raise error_at(
                path, number, f"{asf_path.name} gives {name} {wanted} numbers, not {quoted(' '.join(words))}."
            )
    if len(rows) > 1 and given[-1] < given[-2]:
        rows.pop()
        warnings.append("The last frame is cut short, and was left out.")
    if not any(given):
        raise FileError(f"{path.name} holds no frames.")
    table = np.array(rows)
    for first, stop in set(places.values()).difference(*given):
        table[:, first:stop] = 0  # a bone that is never given stays at rest
    return table


def _rotation_order(bone: Bone) -> str:
    """The first degree of freedom turns first, so it multiplies last."""
    return "".join(dof[1].upper() for dof in bone.dofs if dof.startswith("r"))[::-1]


def _skeleton(asf: Asf) -> Skeleton:
    bones = asf.bones
    carrying = {bone.parent for bone in bones}
    return Skeleton(
        names=tuple(bone.name for bone in bones),
        parents=tuple(bone.parent for bone in bones),
        offsets=np.array(
            [asf.position, *(bones[bone.parent].vector for bone in bones[1:])]
        ),  # pivots at its parent's tail
        end_sites={index: bone.vector for index, bone in enumerate(bones) if index not in carrying},
        orientations=np.array([bone.axes for bone in bones]),
        conventions=Conventions(channels={bone.name: _rotation_order(bone) for bone in bones}),
    )


def _poses(asf: Asf, skeleton: Skeleton, rows: Array, radians: float) -> tuple[Array, Array]:
    turns = quat.identity(len(rows), len(skeleton))
    shifts = np.zeros((len(rows), len(skeleton), 3))
    columns = iter(rows.T)
    for joint, bone in enumerate(asf.bones):
        for dof, values in zip(bone.dofs, columns, strict=False):
            if dof.startswith("r"):
                turns[:, joint] = quat.multiply(quat.about(dof[1].upper(), radians * values), turns[:, joint])
            elif dof.startswith("t"):
                shifts[:, joint, "xyz".index(dof[1])] = values
    shifts[:, 1:] = quat.rotate(skeleton.orientations[1:], shifts[:, 1:])
    return quat.rebase(turns, skeleton.orientations), skeleton.offsets + shifts
