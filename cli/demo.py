"""Overlay two built-in samples, and write the clips and a .blend."""

import argparse
from pathlib import Path

from ..core import OverlaySettings, overlay, sample, write
from .blender import BlenderError, in_blender
from .report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = Path("motion-overlay-demo")
    parser.add_argument("-o", "--output", type=Path, default=default, metavar="DIR", help=f"default: {default}")


def run(args: argparse.Namespace) -> Report:
    walk, drink, settings = sample("walk"), sample("drink"), OverlaySettings(start=1.0)
    result = overlay(walk, drink, settings)
    report = Report(["A synthetic drink, overlaid on a synthetic walk:", *result.figures], warnings=[*result.warnings])
    for clip in (walk, drink, result.clip):
        report.was_written(write(clip, args.output / f"{clip.name}.bvh"))
    blend = args.output / "demo.blend"
    try:
        in_blender("samples.demo:save_demo", blend.resolve(), settings)
        report.was_written([blend])
    except BlenderError as fault:
        report.warnings.append(f"No {blend.name} was made. {fault}")
    return report
