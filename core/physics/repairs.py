"""Repair: remedies are tried from the gentlest to the last resort, until the checks pass."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body import Skin
from ..matching import keeping_closed
from ..motion import Array, Clip, MotionError, Result, Settings, TimeMap, envelope, length, option
from .balancing import weight_off
from .checks import Verdict, levels_beside, verdict_on
from .dynamics import Dynamics, dynamics_of
from .footing import with_firm_footing
from .ground_clearance import sunken_parts
from .moments import Levels
from .remedies import NOTICED, Remedies
from .slips import JOLT, WOBBLE
from .toning import upper_body

_STANCE = ("balance", "friction")
_EASE = 0.2  # seconds: a remedy sets in over about twice this, before its fault
_TONING = (0.25, 0.35, 0.4)  # the steps in which the most that is allowed is reached
_WORTHWHILE = 0.8  # of the faults that a gentler attempt leaves: one that tones the action down must leave less
_CALM = 0.7  # the severity to which a rocking chest is brought
_SAFE = 0.85  # a severity that still passes once the clip is saved, and its contacts are found anew
_OFF_THE_BASE = 0.05  # metres by which a clip that passes may carry its weight elsewhere
_CLEARLY = 1.2  # times that: any less is not worth a change


@dataclass(frozen=True, kw_only=True)
class RepairSettings(Settings):
    balance: bool = option(
        "flag", True, "Balance", "Shift and lean the body over its feet, and make its jumps obey gravity"
    )
    collisions: bool = option(
        "flag", True, "Collisions", "Keep the arms out of the body, and the body out of the ground"
    )
    footprints: bool = option("flag", True, "Move Footprints", "Let a runner's feet land elsewhere, if need be")
    tone_down: float = option(
        "share", 0.5, "Tone Down", "The most by which the action may be toned down, as a last resort", high=1
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Repaired(Result):
    """Its clip has the frames and the skeleton of the one that was given."""

    before: Verdict
    after: Verdict
    mended: tuple[str, ...]
    """What was done, in an animator's words."""
    left: tuple[str, ...]
    """What is still wrong."""
    toned_down: float
    """The greatest share of the action that was taken out."""

    @property
    def summary(self) -> str:
        """The verdict in one line, with what was mended and what is left."""
        verdict = "Passes the physics checks" if self.after.passed else "Fails the physics checks"
        lists = {"Mended": self.mended, "Left": self.left}
        parts = [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]
        return ". ".join([verdict, *(parts or ["Nothing needed mending"])])

    @property
    def figures(self) -> list[str]:
        return [self.summary]


def repair(
    clip: Clip,
    against: Iterable[Clip] = (),
    settings: RepairSettings = RepairSettings(),
    *,
    base: Clip | None = None,
    skin: Skin | None = None,
    finish: Callable[[Clip], Clip] | None = None,
) -> Repaired:
    """Mend what fails `check(clip, against, skin=skin)`, and lift out of the ground what goes through it.

    `base` is the clip whose legs it has, frame for frame, if that is known. The weight then goes where the base has it.
    `finish` is done to the mended clip before it is judged, such as putting a hand back on a prop.
    """
    body = dynamics_of(clip, skin)
    if base and (len(base) != len(clip) or base.skeleton.names != clip.skeleton.names):
        raise MotionError(f"The base, {base.name}, must have the skeleton of {clip.name} and its {len(clip)} frames.")
    sources = levels_beside(clip, against, skin)
    best = given = _Attempt(body, verdict_on(body, sources))
    if len(clip) > 3:
        start = given if given.verdict["foot_skate"].passed else _footed(given, sources, keep_route=bool(base))
        for attempt in [start, *_Repairer(start, base, sources, settings, finish).attempts()]:
            if attempt.excess <= best.excess * (_WORTHWHILE if attempt.toned_down else 1):
                best = attempt
    return Repaired(
        clip=best.body.clip,
        time_map=TimeMap.of(clip.times),
        warnings=best.verdict.warnings,
        before=given.verdict,
        after=best.verdict,
        mended=best.mended,
        left=best.left,
        toned_down=best.toned_down,
    )


@dataclass(frozen=True, eq=False)
class _Attempt:
    body: Dynamics
    verdict: Verdict
    mended: tuple[str, ...] = ()
    toned_down: float = 0.0

    @property
    def excess(self) -> float:
        """How much is wrong, or nearly so."""
        return sum(max(each.severity - _SAFE, 0) + (not each.passed) for each in self.verdict.checks)

    @property
    def left(self) -> tuple[str, ...]:
        failed = [each for each in self.verdict.checks if not each.passed]
        sunken = sunken_parts(self.body)
        return (
            *(f"{each.name.replace('_', ' ')} ({each.worst.description})" for each in failed),
            *[f"{' and '.join(sunken)} in the ground"] * bool(sunken),
        )


def _footed(given: _Attempt, sources: Sequence[Levels], keep_route: bool) -> _Attempt:
    """This comes first and is judged anew, since a dragged body is off balance as well."""
    clip = given.body.clip
    where = envelope(1.0 * given.verdict._beyond(["foot_skate"]), _EASE, clip.fps)
    body = given.body.after(with_firm_footing(given.body, where, keep_route))
    moved = length(body.clip.positions - clip.positions).max()
    told = f"sliding feet held, by moves of up to {100 * moved:.0f} cm"
    return _Attempt(body, verdict_on(body, sources), (told,)) if moved > NOTICED else given


@dataclass(frozen=True, eq=False)
class _Repairer:
    start: _Attempt
    base: Clip | None
    sources: Sequence[Levels]
    settings: RepairSettings
    finish: Callable[[Clip], Clip] | None

    def attempts(self) -> Iterator[_Attempt]:
        """Over the footprints as they are; then harder, and moving them; then with ever less of the action."""
        settings, verdict, none = self.settings, self.start.verdict, np.zeros(len(self.start.body.clip))
        remedies = Remedies(
            toning=none,
            steadying=none,
            jolts=none,
            flights=verdict._beyond(["flight"]) * settings.balance,
            like_base=self._like_base() * settings.balance,
            inside=self._near(verdict, _STANCE) * (settings.balance and not self.base),
            footprints=False,
            clear_arms=settings.collisions and not verdict.passed,
            clear_ground=settings.collisions,
        )
        if verdict.passed and not remedies.like_base.any() and not sunken_parts(self.start.body):
            return
        yield (last := self._attempt(remedies := self._calmer(remedies, verdict)))
        if verdict.passed or not settings.balance:
            return
        if (faults := self._near(last.verdict, _STANCE, _SAFE)).any() or not last.verdict["twitch"].passed:
            remedies = self._calmer(remedies, last.verdict)
            remedies = replace(remedies, inside=np.maximum(remedies.inside, faults), footprints=settings.footprints)
            yield (last := self._attempt(remedies))
        if (
            last.verdict._severities[WOBBLE].max() > 1
        ):  # arms that were swung clear no longer share their source's excuse
            yield (last := self._attempt(remedies := self._calmer(remedies, last.verdict)))
        # What the remedies broke has the same cause. On its own, a clip that fails flight may be a climb or a fall.
        causes = [*_STANCE, *(each.name for each in verdict.checks if each.passed), *["flight"] * bool(self.base)]
        for step in _TONING if settings.tone_down else ():
            if not (faults := self._near(last.verdict, causes, ease=2 * _EASE)).any():
                return
            inside = np.maximum(remedies.inside, self._near(last.verdict, _STANCE))
            remedies = replace(remedies, inside=inside, toning=remedies.toning + step * settings.tone_down * faults)
            yield (last := self._attempt(remedies))

    def _calmer(self, remedies: Remedies, verdict: Verdict) -> Remedies:
        """With as much more taken out of the chest's rocking, and out of jolts, as this verdict calls for."""
        fps, wobble = self.start.body.clip.fps, verdict._severities[WOBBLE]
        more = envelope(np.where(wobble > 1, 1 - _CALM / wobble.clip(1), 0), 2 * _EASE, fps)
        jolts = np.maximum(remedies.jolts, envelope(1.0 * (verdict._severities[JOLT] > 1), _EASE / 4, fps))
        return replace(remedies, steadying=1 - (1 - remedies.steadying) * (1 - more), jolts=jolts)

    def _like_base(self) -> Array:
        """(frames,): how far to go towards the base's weight. A clip can pass that is far off it."""
        if not (self.base and self.start.verdict.passed):
            return np.full(len(self.start.body.clip), float(bool(self.base)))
        off = weight_off(self.start.body, _under(self.start.body, self.base.rotations)) / (
            _OFF_THE_BASE * self.start.body.size
        )
        return envelope(1 - 1 / np.maximum(off, 1), _EASE, self.start.body.clip.fps) * (off.max() > _CLEARLY)

    def _near(self, verdict: Verdict, checks: Collection[str], severity: float = 1.0, ease: float = _EASE) -> Array:
        return envelope(1.0 * verdict._beyond(checks, severity), ease, self.start.body.clip.fps)

    def _attempt(self, remedies: Remedies) -> _Attempt:
        frames, mended = len(self.start.body.clip), list[str]()

        def mend(clip: Clip) -> Clip:
            """A closed cycle comes with as many frames of its repeats before it as after."""
            extra = (len(clip) - frames) // 2
            at = np.arange(-extra, frames + extra) % (frames - 1) if extra else np.arange(frames)
            body = dynamics_of(clip, self.start.body.skin) if extra else self.start.body
            base = _under(body, self.base.rotations[at]) if self.base else None
            clip, mended[:] = remedies.at(at).applied(body, base, self.sources)
            return clip

        clip = keeping_closed(self.start.body.clip, mend)
        body = self.start.body.after(self.finish(clip) if self.finish else clip)
        return _Attempt(
            body, verdict_on(body, self.sources), (*self.start.mended, *mended), float(remedies.toning.max())
        )


def _under(body: Dynamics, rotations: Array) -> Dynamics:
    """The base: the same legs, under the upper body that these local rotations give."""
    clip, own = body.clip, np.array(body.clip.rotations)
    upper = upper_body(clip)
    own[:, upper] = rotations[:, upper]
    return body.after(replace(clip, rotations=own))
