"""Flags made from the options that core declares."""

import argparse
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..core.formats import ReadSettings, WriteSettings, has_own_asf, refuse_overwriting
from ..core.motion import MotionError, Option, Settings, TimeRange, options_of, time_range

SomeSettings = TypeVar("SomeSettings", bound=Settings)

CLIP = "A .bvh, .amc, .glb, .gltf or .fbx file. FILE:NAME picks one of several animations"
_OUTPUTS = ("output", "table", "save_graph", "save_map")
_METAVARS = {
    "share": "SHARE",
    "seconds": "S",
    "number": "N",
    "count": "N",
    "range": "A:B",
    "path": "FILE",
    "text": "LIST",
}


def add_options(
    parser: argparse.ArgumentParser, title: str, settings: type[Settings], prefix: str = "", skip: Collection[str] = ()
) -> None:
    """A flag for each option. One that is not given leaves no trace in the parsed arguments."""
    group = parser.add_argument_group(title)
    for name, declared in options_of(settings).items():
        if name not in skip:
            flag = f"--{prefix}{name}".replace("_", "-")
            group.add_argument(flag, default=argparse.SUPPRESS, help=_help(declared), **_parsing(declared))


def given(args: argparse.Namespace, settings: SomeSettings, prefix: str = "") -> SomeSettings:
    """The settings, changed by the flags that were given."""
    return replace(
        settings, **{name: getattr(args, prefix + name) for name in options_of(settings) if prefix + name in args}
    )


def for_further(path: Path, reading: ReadSettings) -> ReadSettings:
    """How to read an input after the first, whose `--map` it is. `--asf` stands in where another has none."""
    return replace(reading, map=None, asf=None if reading.asf and has_own_asf(path) else reading.asf)


def add_output(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=required,
        metavar="OUT",
        help="A .bvh, .amc, .glb, .gltf or .fbx file to write",
    )
    add_options(parser, "writing", WriteSettings)


def protect_named_inputs(args: argparse.Namespace) -> None:
    """No file that is named as an output may be named as anything else. Each command sees to its side files."""
    values = [value for name, value in vars(args).items() if name not in _OUTPUTS]
    named = [each for value in values for each in (value if isinstance(value, list) else [value])]
    inputs = [path for path in named if isinstance(path, Path) and path.is_file()]
    refuse_overwriting(inputs, [path for name in _OUTPUTS if (path := getattr(args, name, None))])


def add_reading(parser: argparse.ArgumentParser, skip: Collection[str] = ()) -> None:
    add_options(parser, "reading", ReadSettings, skip=skip)


def _help(declared: Option) -> str:
    default = f"{declared.default:g}" if isinstance(declared.default, float) else declared.default
    text = (
        declared.help
        if declared.default is None or declared.kind == "flag"
        else f"{declared.help} (default: {default})"
    )
    return text.replace("%", "%%")


def _parsing(declared: Option) -> dict[str, Any]:
    if declared.kind == "flag":
        return {"action": argparse.BooleanOptionalAction if declared.default else "store_true"}
    if declared.kind == "choice":
        return {"choices": list(declared.choices), "type": str.lower}
    parse = {"range": _time_range, "path": Path, "text": str, "count": int}.get(declared.kind, float)
    return {"type": parse, "metavar": "NAME" if declared.label == "Encoding" else _METAVARS[declared.kind]}


def _time_range(text: str) -> TimeRange:
    try:
        return time_range(text)
    except MotionError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
