"""Blend two walks or runs in step, for a speed between theirs."""

import argparse

from ..core import GaitBlendSettings, blend_gaits
from . import pair
from .report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pair.add_arguments(parser, "The gait that gives the skeleton and the route", "The other gait", GaitBlendSettings)


def run(args: argparse.Namespace) -> Report:
    return pair.run(args, blend_gaits, GaitBlendSettings(), "speeds")
