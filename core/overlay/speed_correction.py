"""Slowing the base where an action would otherwise sit too far forward or back over its feet."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ..body import Skin, body_size, centre_of_mass, contacts_of, gait_of, landmarks
from ..motion import Array, Clip, SettingError, TimeMap, envelope, quat
from .gait_blend import InPhase, ground_speed
from .make import Overlay, overlay, repaired
from .settings import OverlaySettings

TOLERANCE = 0.04
"""Metres, for a usual adult, that the centre of mass may move over the feet before the base is slowed."""
_EASING = 0.25  # seconds over which the pace changes
_ROUNDS = 3
_LEAST_GAIN = 0.005  # metres; a slower gait that helps by less is not worth its change of pace


@dataclass(frozen=True, eq=False, kw_only=True)
class SlowedOverlay(Overlay):
    shift: tuple[float, float]
    """Metres by which the centre of mass is, at worst, further forward than in the action: before and after."""
    speed: tuple[float, float]
    """Metres a second while the action plays: before and after."""

    @property
    def figures(self) -> list[str]:
        before, after = (f"{abs(100 * shift):.1f} cm {'forward' if shift > 0 else 'back'}" for shift in self.shift)
        if self.speed[0] == self.speed[1]:
            return [*super().figures, f"Weight sits {before}; the base keeps its {self.speed[0]:.2f} m/s"]
        slowed = "Slowed from {:.2f} to {:.2f} m/s".format(*self.speed)
        return [*super().figures, slowed, f"Weight sits {after} (was {before})"]


def overlay_with_slowing(
    base: Clip,
    action: Clip,
    slower: Clip,
    settings: OverlaySettings = OverlaySettings(),
    loop_fps: float | None = None,
    *,
    skin: Skin | None = None,
) -> SlowedOverlay:
    """An overlay whose base is blended with a slower gait, by just enough and only where needed."""
    unrepaired = replace(settings, repair=False)
    plain = result = overlay(base, action, unrepaired, loop_fps, skin=skin)
    legs = replace(plain.layer.base.clip, name=base.name)
    pair, warnings = InPhase(legs, slower), []
    if ground_speed(pair.second) >= ground_speed(pair.first):
        both = f"{ground_speed(pair.second):.2f} m/s against {ground_speed(pair.first):.2f}"
        raise SettingError(f"{slower.name} is no slower than {base.name}: {both}.")

    def slowed(times: Array, shares: Array) -> Overlay:
        mixed = pair.mixed(times, shares)
        made = overlay(
            mixed.clip if settings.loop else mixed.clip[: len(legs)], action, unrepaired, loop_fps, skin=skin
        )
        on_legs = np.interp(made.time_map.times, mixed.clip.times, mixed.times)
        source_times = np.interp(
            on_legs, np.linspace(legs.start, legs.times[-1], len(plain.clip)), plain.time_map.times
        )
        return replace(made, base_looped=plain.base_looped, warnings=plain.warnings, time_map=TimeMap.of(source_times))

    times, shift = shift_of(plain)
    tolerance = TOLERANCE * body_size(legs)
    if _worst(plain) > tolerance:
        gain = np.sign(shift) * (shift - np.interp(times, *shift_of(slowed(times[:1], np.ones(1)))))
        needed, tried = np.zeros(len(times)), plain
        for _ in range(_ROUNDS):  # the shift is not quite linear in the share
            excess = np.abs(np.interp(times, *shift_of(tried))) - tolerance
            needed = (needed + np.maximum(excess, 0) * (gain > _LEAST_GAIN) / np.maximum(gain, _LEAST_GAIN)).clip(0, 1)
            if not needed.any() or excess.max() < 0.05 * tolerance:
                break
            tried = slowed(*_eased(times, needed, legs, settings.loop))
            result = min(result, tried, key=_worst)
        if _worst(result) > 1.25 * tolerance:
            warnings.append(f"Slowing towards {slower.name} is not enough to bring the weight back over the feet.")

    result = repaired(result, [base, action, slower], settings, loop_fps, skin)
    made = {entry.name: getattr(result, entry.name) for entry in fields(Overlay)}
    made["warnings"] += tuple(warnings)
    worst = [max(shift_of(each)[1], key=abs) for each in (plain, result)]
    speeds = [ground_speed(each.clip[_playing(each)]) for each in (plain, result)]
    return SlowedOverlay(**made, shift=(float(worst[0]), float(worst[1])), speed=(speeds[0], speeds[1]))


def shift_of(result: Overlay) -> tuple[Array, Array]:
    """The times at which the action plays, and how far forward of its place in the action the centre of mass is."""
    timing, frames = result.layer.timing, _playing(result)
    times = result.clip.times[frames]
    action_times = np.interp(times, np.linspace(*result.span, len(timing.times)), timing.times)
    own = np.interp(action_times, timing.action.times, weight_ahead(timing.action))
    return times, weight_ahead(result.clip)[frames] - own


def weight_ahead(clip: Clip) -> Array:
    """(frames,): metres that the centre of mass is ahead of the planted feet, on average over a stride."""
    stride = gait_of(clip).period
    down = contacts_of(clip).any(axis=2).astype(float)
    from_feet = centre_of_mass(clip)[:, None] - landmarks.feet(clip).mean(axis=2)
    ahead = -quat.rotate(quat.inverse(landmarks.heading(clip, stride))[:, None], from_feet)[..., 1]
    bearing = down / np.maximum(down.sum(axis=1, keepdims=True), 1)
    total, time_down = (
        landmarks.slow_part(values.sum(axis=1), stride, clip.fps) for values in (bearing * ahead, bearing)
    )
    return total / np.maximum(time_down, 1e-3)


def _worst(result: Overlay) -> float:
    return float(np.abs(shift_of(result)[1]).max())


def _playing(result: Overlay) -> slice:
    first, last = np.searchsorted(result.clip.times, np.array(result.span) - 1e-9)
    return slice(int(first), int(last) + 1)


def _eased(times: Array, needed: Array, legs: Clip, constant: bool) -> tuple[Array, Array]:
    """Shares over the whole base that reach those needed, and come and go gently. A closed loop keeps one pace."""
    if constant:
        return times[:1], needed.max(keepdims=True)
    return legs.times, envelope(np.interp(legs.times, times, needed, left=0, right=0), _EASING, legs.fps, hold=1)
