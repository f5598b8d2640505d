"""Which joint plays which part of a human body. Every field holds joint indices."""

from dataclasses import dataclass

SIDES = ("left", "right")


@dataclass(frozen=True)
class Arm:
    root: int
    """The first joint that belongs to this arm alone: the clavicle, or the shoulder where there is none."""
    shoulder: int
    elbow: int
    wrist: int | None


@dataclass(frozen=True)
class Leg:
    hip: int
    knee: int
    ankle: int
    toe: int | None


@dataclass(frozen=True)
class Roles:
    """Pairs are (left, right). Chains run upwards."""

    pelvis: int
    """The joint that carries both legs."""
    spine: tuple[int, ...]
    """From the lower back to the chest. Never empty."""
    neck: tuple[int, ...]
    head: int | None
    arms: tuple[Arm, Arm]
    legs: tuple[Leg, Leg]

    @property
    def chest(self) -> int:
        return self.spine[-1]

    @property
    def neck_and_head(self) -> tuple[int, ...]:
        return self.neck if self.head is None else (*self.neck, self.head)
