"""Append one clip to another, aligned in position, facing and step."""

import argparse

from ..core import JoinSettings, join
from . import pair
from .report import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pair.add_arguments(
        parser, "The clip that plays first, and gives the skeleton", "The clip that follows", JoinSettings
    )


def run(args: argparse.Namespace) -> Report:
    return pair.run(args, join, JoinSettings(), "cut", "slide")
