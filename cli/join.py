"""Append one clip to another, aligned in position, facing and step."""

import argparse
from pathlib import Path

from ..core import JoinSettings, ReadSettings, WriteSettings, join, read, write
from ..core.formats.writing import files_for
from .flags import add_options, add_output, add_reading, given
from .report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="FIRST", help="The clip that plays first, and gives the skeleton")
    parser.add_argument("second", type=Path, metavar="SECOND", help="The clip that follows it")
    add_options(parser, "join", JoinSettings)
    add_output(parser)
    add_reading(parser, skip=["keep_lead_in"])


def run(args: argparse.Namespace) -> Report:
    first, second = (read(path, given(args, ReadSettings())) for path in (args.first, args.second))
    files_for(args.output, sparing=first.files + second.files)
    report = Report()
    result = join(report.only_clip(first), report.only_clip(second), given(args, JoinSettings()))
    report.was_made(result, "cut", "slide")
    report.was_written(write(result.clip, args.output, given(args, WriteSettings())))
    return report
