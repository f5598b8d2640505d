"""How long work tells of its progress, and is cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It cancels the work by raising Cancelled."""


class Cancelled(Exception):
    """The user stopped the work. Nothing has been changed."""


def unwatched(share: float) -> None:
    """The progress callback of work that nobody watches."""
