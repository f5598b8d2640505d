"""Taking out noise, band by band, except at the moments when the movement in that band is stronger."""

from dataclasses import replace

import numpy as np

from ..motion import TINY, Array, Clip, dot, pad_onwards, quat, smooth, unit
from .channels import is_large, lever, moving_channels
from .fault import Fault, counted

_QUICK = 9.0  # Hz: above this a body moves only at impacts, so what lasts there is noise
_BANDS = (2.0, 3.0, 4.5, 6.5, _QUICK, 15.0, 30.0)  # Hz
# Noise that is left alone, in radians an axis: of the body as a whole, of a large joint, and of a hand, toe or finger.
_SOUND_BODY, _SOUND_JOINT, _SOUND_END = np.radians([0.25, 0.7, 2.5])
_OF_THE_SPEED = 0.002  # seconds: hard movement shakes a joint by this much of its speed
_OF_THE_TRAVEL = 0.00025  # seconds: and the root's place by this much, since a body travels smoothly
_PADDING = 0.6  # seconds
_END = 0.12  # seconds through which a line tells where a curve ends
_AT_ONCE = 30_000  # values, so that the bands of a long clip take little memory
_MARGIN = 3.0  # times its usual power, which noise seldom passes
_MEDIAN_POWER = 2.37  # of noise with a spread of 1 along each of three axes
_QUICK_COUNTS = np.sort(np.prod(np.power([2.0, 3, 5], np.indices((27, 17, 12)).T), axis=-1), axis=None)  # for an FFT


def find_jitter(clip: Clip, strength: float) -> Fault | None:
    channels = moving_channels(clip)
    if not len(channels):
        return None
    curves = _curves(clip, channels)
    noise, speed = np.hstack([_noise(part, clip.fps) for part in _few_at_a_time(curves)])
    large = is_large(clip, channels)
    travels = large & (channels >= len(clip.skeleton))
    excess = strength * noise - np.where(travels, _OF_THE_TRAVEL, _OF_THE_SPEED) * speed
    shakes_all = travels & (excess > _SOUND_BODY)
    noisy = shakes_all | (excess > np.where(large, _SOUND_JOINT, _SOUND_END))
    is_general = bool(large.any() and np.median(excess[large]) > _SOUND_BODY)
    noisy |= is_general
    if not noisy.any():
        return None
    words = f"jitter in {counted(len(set(channels[noisy] % len(clip.skeleton))), 'joint')}"
    unsettles = is_general or bool(shakes_all.any())
    return Fault(words, lambda: _steadied(clip, channels[noisy], curves[:, noisy], strength), unsettles=unsettles)


def _steadied(clip: Clip, channels: Array, curves: Array, strength: float) -> Clip:
    joints = len(clip.skeleton)
    curves = np.hstack([_filtered(part, clip.fps, strength) for part in _few_at_a_time(curves)])
    rotations, translations, turns = np.array(clip.rotations), np.array(clip.translations), channels < joints
    rotations[:, channels[turns]] = unit(curves[:, turns])
    translations[:, channels[~turns] - joints] = curves[:, ~turns, :3] * lever(clip)
    return replace(clip, rotations=rotations, translations=translations)


def _few_at_a_time(curves: Array) -> list[Array]:
    return np.array_split(curves, min(1 + curves.size // _AT_ONCE, curves.shape[1]), axis=1)


def _curves(clip: Clip, channels: Array) -> Array:
    """(frames, channels, 4), in which a small distance is radians."""
    joints = len(clip.skeleton)
    places = clip.translations[:, channels[channels >= joints] - joints] / lever(clip)
    turns = 2 * quat.continuous(clip.rotations[:, channels[channels < joints]])
    return np.hstack([turns, np.pad(places, [(0, 0), (0, 0), (0, 1)])])


def _low_passes(curves: Array, cutoffs: list[float], fps: float) -> list[Array]:
    """Zero-phase Butterworth filters."""
    margin = min(round(_PADDING * fps) + 1, len(curves) - 1)
    # Reflected about a noisy end, the noise of that frame would be kept.
    padded, near = pad_onwards(curves, margin), min(max(round(_END * fps), 3), len(curves))
    at_end = np.linalg.pinv(np.vander(np.arange(near), 2))[1]
    padded[:margin] += 2 * (np.tensordot(at_end, curves[:near], 1) - curves[0])
    padded[-margin:] += 2 * (np.tensordot(at_end, curves[: -near - 1 : -1], 1) - curves[-1])
    count = int(_QUICK_COUNTS[np.searchsorted(_QUICK_COUNTS, len(padded))])
    padded = np.pad(padded, [(0, count - len(padded)), (0, 0), (0, 0)], "edge")
    spectrum = np.fft.rfft(np.concatenate([padded, padded[::-1]]), axis=0)  # there and back, so that its ends meet
    hertz = np.arange(count + 1)[:, None, None] * fps / (2 * count)
    lows = (np.fft.irfft(spectrum / (1 + (hertz / cutoff) ** 10), axis=0) for cutoff in cutoffs)
    return [low[margin:][: len(curves)].copy() for low in lows]


def _quick(fps: float) -> float:
    return min(_QUICK, 0.35 * fps)


def _noise(curves: Array, fps: float) -> tuple[Array, Array]:
    """Each channel's lasting noise, and its usual speed."""
    (slow,) = _low_passes(curves, [_quick(fps)], fps)
    quick, steps = curves - slow, np.diff(slow, axis=0)
    noise, step = (np.sqrt(np.median(dot(values, values), axis=0)) for values in (quick, steps))
    return noise / np.sqrt(_MEDIAN_POWER), step * fps


def _filtered(curves: Array, fps: float, strength: float) -> Array:
    """A Wiener filter whose gains change with time. Noise is taken to be as dense in slow bands as in quick ones."""
    edges = [edge for edge in _BANDS if edge < _quick(fps)] + [_quick(fps)]
    reference = len(edges) - 1
    edges += [edge for edge in _BANDS if _QUICK < edge < 0.4 * fps]
    lows = _low_passes(curves, edges, fps)
    bands, widths = np.diff([*lows, curves], axis=0), np.diff([*edges, fps / 2])
    powers = dot(bands, bands)
    noises = np.median(powers, axis=1) * 3 / _MEDIAN_POWER
    noises[:reference] = noises[reference] * widths[:reference, None] / widths[reference]
    result = lows[0]
    for band, power, noise, width in zip(bands, powers, noises, widths, strict=True):
        nearby = smooth(power, max(0.25 / width, 0.05), fps, keep_ends=False)
        result = result + band * np.maximum(1 - strength * _MARGIN * noise / (nearby + TINY), 0)[..., None]
    return result
