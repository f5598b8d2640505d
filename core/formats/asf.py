"""Finding and parsing an Acclaim skeleton (ASF)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..motion import MOST_SMALL_BYTES, Array, FileError, quat, suggestion
from .numbers import finite_numbers
from .parsed import check_tree
from .text import error_at, files_beside, lines_in, quoted, read_text

INCH = 0.0254
_DOFS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")

Line = tuple[int, list[str]]


@dataclass
class Bone:
    name: str
    vector: Array = field(default_factory=lambda: np.zeros(3))
    """From head to tail at rest, in the world's axes."""
    axes: Array = field(default_factory=lambda: quat.IDENTITY)
    dofs: list[str] = field(default_factory=list)
    parent: int = -1


@dataclass
class Asf:
    bones: list[Bone]
    """The root first, and parents before children."""
    position: Array
    metres_per_unit: float
    radians_per_unit: float


def find_asf(motion: Path, text: str) -> Path:
    """The skeleton beside a motion: of the same name, its subject's, named in its header, or the only one there."""
    beside = {path.stem.lower(): path for path in files_beside(motion) if path.suffix.lower() == ".asf"}
    named = re.search(r"#!OML:ASF.*?([^\\/\s][^\\/\n]*)\.asf", text[:1000], re.I)
    stem, *subjects = _subjects(motion)
    for candidate in (stem, *subjects, named and named[1].lower()):
        if candidate in beside:
            return beside[candidate]
    # Numbered subjects differ in build, so another subject's skeleton is no stand-in.
    if len(beside) == 1 and not (subjects and subjects[-1].isdigit() and next(iter(beside)).isdigit()):
        return next(iter(beside.values()))
    expected = " or ".join(f"{name}.asf" for name in dict.fromkeys([motion.stem, *subjects[-1:]]))
    raise FileError(f"{motion.name} needs its ASF skeleton. Put {expected} beside it, or name the file (--asf).")


def has_own_asf(motion: Path) -> bool:
    """Whether a skeleton beside this motion bears its name or its subject's."""
    stems = {path.stem.lower() for path in files_beside(motion) if path.suffix.lower() == ".asf"}
    return not stems.isdisjoint(_subjects(motion))


def _subjects(motion: Path) -> list[str]:
    """The file's name, then ever shorter beginnings of it."""
    stem = motion.stem.lower()
    return [stem, *[stem[: gap.start()] for gap in re.finditer(r"[-_ .]", stem)][::-1]]


def words_by_line(text: str) -> Iterator[Line]:
    for number, line in enumerate(lines_in(text), 1):
        if words := line.partition("#")[0].split():
            yield number, words


def read_asf(path: Path, encoding: str | None = None) -> Asf:
    sections: dict[str, list[Line]] = {}
    section: list[Line] = []
    for number, words in words_by_line(read_text(path, MOST_SMALL_BYTES, encoding=encoding)):
        if words[0].startswith(":"):
            section = sections.setdefault(words[0][1:].lower(), [])
        else:
            section.append((number, words))
    for needed in ("bonedata", "hierarchy"):
        if needed not in sections:
            raise FileError(f"{path.name} is not a whole ASF skeleton: it has no :{needed} section.")

    units, root = _Fields(path, sections.get("units", [])), _Fields(path, sections.get("root", []))
    (per_inch,) = units.numbers("length", [1.0])
    if per_inch < 1e-9:
        raise FileError(f"{path.name}: the length unit must be above zero, not {per_inch:g}.")
    radians = 1.0 if units.text("angle").startswith("rad") else np.pi / 180
    orientation = radians * root.numbers("orientation", [0, 0, 0])
    bones = [Bone("root", axes=root.rotation(orientation, root.text("axis")), dofs=root.dofs("order", _DOFS[:6]))]
    blocks = _blocks(sections["bonedata"])
    check_tree(path, [-1] * len(blocks))
    bones += [_bone(path, block, radians) for block in blocks]
    ordered = _in_hierarchy(path, bones, sections["hierarchy"])
    check_tree(path, [bone.parent for bone in ordered])
    return Asf(ordered, root.numbers("position", [0, 0, 0]), INCH / per_inch, radians)


class _Fields:
    """Lines of the form `keyword values`."""

    def __init__(self, path: Path, lines: list[Line]) -> None:
        self._path = path
        self.lines = {words[0].lower(): (number, words[1:]) for number, words in lines}

    def words(self, keyword: str) -> list[str]:
        return self.lines[keyword][1] if keyword in self.lines else []

    def text(self, keyword: str) -> str:
        return " ".join(self.words(keyword)).lower()

    def numbers(self, keyword: str, default: list[float]) -> Array:
        if keyword not in self.lines:
            return np.array(default, float)
        line, words = self.lines[keyword]
        if (values := finite_numbers(words[: len(default)], len(default))) is None:
            raise error_at(self._path, line, f"{keyword} needs {len(default)} numbers, not {quoted(' '.join(words))}.")
        return np.array(values)

    def dofs(self, keyword: str, default: tuple[str, ...] = ()) -> list[str]:
        dofs = self.text(keyword).split() or list(default)
        if unknown := [dof for dof in dofs if dof not in _DOFS]:
            raise error_at(self._path, self.lines[keyword][0], f"{quoted(unknown[0])} is no degree of freedom.")
        if len(dofs) > len(_DOFS):
            raise error_at(self._path, self.lines[keyword][0], f"a bone has at most {len(_DOFS)} degrees of freedom.")
        return dofs

    def rotation(self, xyz: Array, order: str) -> Array:
        """Angles for X, Y and Z, of which the axis named first turns first."""
        order = order.upper() or "XYZ"
        if sorted(order) != list("XYZ"):
            raise error_at(self._path, self.lines["axis"][0], f"{quoted(order)} is no order of the three axes.")
        return quat.from_euler(order[::-1], xyz[["XYZ".index(axis) for axis in order[::-1]]])


def _blocks(lines: list[Line]) -> list[list[Line]]:
    starts = [index for index, (_, words) in enumerate(lines) if words[0].lower() == "begin"]
    return [lines[start:stop] for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False)]


def _bone(path: Path, block: list[Line], radians: float) -> Bone:
    fields = _Fields(path, block)
    for needed in ("name", "direction", "length"):
        if not fields.words(needed):
            raise error_at(path, block[0][0], f"the bone that begins here has no {needed}.")
    vector = fields.numbers("direction", [0, 0, 0]) * fields.numbers("length", [0])
    axes = fields.rotation(radians * fields.numbers("axis", [0, 0, 0]), "".join(fields.words("axis")[3:]))
    return Bone(fields.words("name")[0], vector, axes, fields.dofs("dof"))


def _in_hierarchy(path: Path, bones: list[Bone], lines: list[Line]) -> list[Bone]:
    by_name = {bone.name: bone for bone in bones}
    if len(by_name) < len(bones):
        twice = next(bone.name for bone in bones if by_name[bone.name] is not bone)
        raise FileError(f"{path.name} has two bones named {twice}, so its motion cannot tell them apart.")
    children: dict[str, list[str]] = {}
    placed = {"root"}
    for number, (parent, *below) in lines:
        parent = "root" if parent.lower() == "root" and parent not in by_name else parent
        for name in [parent, *below] if below else []:
            if name not in by_name:
                raise error_at(path, number, f"there is no bone named {quoted(name)}.{suggestion(name, by_name)}")
        for name in below:
            if name in placed:
                raise error_at(path, number, f"{name} already has a place in the hierarchy.")
            placed.add(name)
        children.setdefault(parent, []).extend(below)

    ordered: list[Bone] = []
    waiting = [("root", -1)]
    while waiting:
        name, by_name[name].parent = waiting.pop()
        waiting += [(child, len(ordered)) for child in children.get(name, [])[::-1]]
        ordered.append(by_name[name])
    if loose := by_name.keys() - {bone.name for bone in ordered}:
        raise FileError(f"{path.name}: the hierarchy does not join {min(loose)} to the root. Is the file cut off?")
    return ordered
