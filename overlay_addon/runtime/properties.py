"""Blender properties made from the options that core declares, and settings read back from them.

A property cannot be None, so 0, "auto" or an empty text stands for "work it out".
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ...core.motion import Option, Settings, options_of
from .frames import frame_views

Holder = TypeVar("Holder", bound=type)

_AUTOMATIC = "auto"
_LARGEST = 1e9


def with_options(
    settings: type[Settings],
    skip: Collection[str] = (),
    remember: bool = True,
    starting_at: Mapping[str, Any] = {},
    update: Callable[[Any, Any], None] | None = None,
    moments: Mapping[str, str] = {},
) -> Callable[[Holder], Holder]:
    """A class decorator: gives an operator or property group a property for each option.

    `starting_at` gives a panel other defaults, where core's would leave a field empty. A panel also gets each time
    in frames, for `draw_option`. `moments` names those that are no durations, each with the picker of its action.
    """
    flags = set() if remember else {"SKIP_SAVE"}

    def decorate(holder: Holder) -> Holder:
        options = {
            name: replace(o, default=starting_at.get(name, o.default)) for name, o in options_of(settings).items()
        }
        made = {name: _property(declared, flags, update) for name, declared in options.items() if name not in skip}
        for name, declared in options.items() if issubclass(holder, bpy.types.PropertyGroup) else ():
            if name in made and declared.kind in ("seconds", "range"):
                made |= frame_views(name, declared, moments.get(name))
        holder.__annotations__ = holder.__annotations__ | made
        return holder

    return decorate


def values_of(holder: Any, settings: type[Settings], names: Collection[str] | None = None) -> dict[str, Any]:
    """The named options, or all that the holder has, as core takes them."""
    options = {name: o for name, o in options_of(settings).items() if hasattr(holder, name)}
    return {name: _value(getattr(holder, name), o) for name, o in options.items() if names is None or name in names}


def given_values(operator: Any, settings: type[Settings]) -> dict[str, Any]:
    """The options that a script gave an operator, if there is one."""
    if operator is None:
        return {}
    given = values_of(operator, settings, names=list(operator.properties.keys()))
    for name, declared in options_of(settings).items():
        if name in given and declared.kind == "range":  # a script's 0 is the very start; below it is open
            first, last = map(_as_typed, getattr(operator, name))
            given[name] = (first if first >= 0 else None, last if last > 0 else None)
    return given


def show(holder: Any, settings: Settings, skip: Collection[str] = ()) -> None:
    """The reverse of `values_of`: put settings into the holder's properties."""
    for name, declared in options_of(settings).items():
        value = getattr(settings, name)
        if name in skip:
            continue
        if value is None:
            holder.property_unset(name)
        else:
            setattr(holder, name, [end or 0 for end in value] if declared.kind == "range" else value)


def _property(declared: Option, flags: set[Any], update: Any) -> Any:
    common: dict[str, Any] = {"name": declared.label, "description": declared.help, "options": flags}
    common |= {"update": update} if update else {}
    optional = declared.default is None
    match declared.kind:
        case "flag":
            return BoolProperty(default=declared.default, **common)
        case "choice":
            items = [(_AUTOMATIC, "Automatic", "Worked out from the clip")] * optional
            items += [(value, *texts) for value, texts in declared.choices.items()]
            return EnumProperty(items=items, default=declared.default or _AUTOMATIC, **common)
        case "count":
            return IntProperty(default=declared.default or 0, min=0 if optional else int(declared.low), **common)
        case "range":
            common["description"] += ". 0 leaves an end open"
            return FloatVectorProperty(size=2, min=-1 if flags else 0, unit="TIME_ABSOLUTE", **common)
        case "path" | "text":
            return StringProperty(default=declared.default or "", **common)
    common["description"] += " (0 is automatic)" * optional
    if declared.kind == "share":
        common["subtype"] = "FACTOR"
    elif declared.kind == "seconds":
        common |= {"unit": "TIME_ABSOLUTE", "step": 1}
    low, high = 0 if optional else declared.low, min(declared.high, _LARGEST)
    return FloatProperty(default=declared.default or 0, min=low, max=high, precision=3, **common)


def _value(value: Any, declared: Option) -> Any:
    if declared.kind == "range":
        return tuple(_as_typed(end) if end > 0 else None for end in value) if max(value) > 0 else None
    if declared.default is None and value in (0, "", _AUTOMATIC):
        return None
    if declared.kind == "path":
        return bpy.path.abspath(value)
    return _as_typed(value) if isinstance(value, float) else value


def _as_typed(value: float) -> float:
    """Blender keeps 0.35 as 0.3499999940."""
    return float(f"{value:.7g}")
