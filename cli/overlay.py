"""Play one clip's upper body on another's legs."""

import argparse
from dataclasses import replace
from pathlib import Path

from ..core import OverlaySettings, ReadSettings, WriteSettings, overlay, read, write
from ..core.formats.writing import files_for
from .flags import add_options, add_output, add_reading, given
from .report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", type=Path, metavar="BASE", help="The locomotion, which gives the root and legs")
    parser.add_argument("action", type=Path, metavar="ACTION", help="The clip that gives the upper body")
    parser.add_argument("--blend", type=float, metavar="S", help="Both --blend-in and --blend-out")
    add_options(parser, "overlay", OverlaySettings)
    add_output(parser)
    add_reading(parser, skip=["keep_lead_in"])
    add_options(
        parser, "reading the action, where it differs", ReadSettings, "action_", skip=["keep_lead_in", "fill_gaps"]
    )


def run(args: argparse.Namespace) -> Report:
    blends = {} if args.blend is None else {"blend_in": args.blend, "blend_out": args.blend}
    settings, reading = given(args, OverlaySettings(**blends)), given(args, ReadSettings())
    base, action = read(args.base, reading), read(args.action, given(args, replace(reading, map=None), "action_"))
    files_for(args.output, sparing=base.files + action.files)

    report, writing = Report(), given(args, WriteSettings())
    result = overlay(report.only_clip(base), report.only_clip(action), settings, loop_fps=writing.fps)
    report.was_made(result, "span", "action_range", "timing", "similarity", "idle_arms", "base_looped")
    report.was_written(write(result.clip, args.output, writing))
    return report
