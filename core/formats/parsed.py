"""What a parser hands on."""

from dataclasses import dataclass, field
from pathlib import Path

from ..motion.clip import Clip


@dataclass
class Parsed:
    clips: list[Clip]
    """One a root, still in the file's own units and axes."""
    files: list[Path]
    metres_per_unit: float | None = None
    """Where the format declares it."""
    states_rate: bool = True
    warnings: list[str] = field(default_factory=list)
    notes: list[dict[str, float]] = field(default_factory=list)
    """For each joint of each clip in turn, the values of its channels that are no motion."""
