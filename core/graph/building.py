"""From clips to a motion graph."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..matching import search_skip
from ..motion import Array, Clip, MotionError, Progress, stage, unwatched, wrapped
from .candidates import FARTHEST, Candidates, find_candidates, refined
from .library import Poses, Tracks, prepared, survey
from .model import Edges, MotionGraph, Nodes, usable_shares
from .settings import GraphSettings

LEAST_RUN = 0.3
"""Seconds that play after a transition before the next. No two nodes of a clip are further apart, either."""

_THRESHOLDS = np.geomspace(0.02, 0.13, 32)  # metres for a usual adult, from all but equal to what a blend just hides
_UNSEEN = 0.035  # likewise: transitions this good are worth having for steering, needed or not
_ENOUGH = 0.85  # of the motion that the loosest of them would make usable
_BRIDGES = (0.1, 0.125, 0.15, 0.17)  # likewise: how far a clip may have to reach that would be left out
_STANDING = 0.1  # m/s: a second of standing is worth as much as one of walking this slowly
_MANY = 1.6  # times the threshold at which the clips connect


@stage
def build_graph(
    clips: Sequence[Clip], settings: GraphSettings = GraphSettings(), progress: Progress = unwatched
) -> MotionGraph:
    """Find where the clips can pass into one another. All are put on the first one's skeleton and frame rate."""
    if not len(clips):
        raise MotionError("A motion graph needs at least one clip.")
    ready = prepared(clips, settings.mirror, lambda share: progress(0.2 * share))
    poses, tracks = survey(ready, settings, lambda share: progress(0.2 + 0.15 * share))
    fps = ready[0].fps
    hop = round(settings.shortest_hop * fps / search_skip(fps))
    pairs = find_candidates(poses, max(hop, 2), lambda share: progress(0.35 + 0.55 * share))
    pool = TransitionPool(ready, poses, tracks, pairs)
    threshold = settings.threshold or _threshold(pool, settings.transitions)
    adapts = not settings.threshold and settings.transitions >= 0.5
    admitted, bridged = _bridged(pool, threshold) if adapts else (pairs.error <= threshold, {})
    nodes, edges = pool.cut(admitted, exact=True)
    if not len(edges):
        raise MotionError(_no_graph(pool, threshold))
    rates = tuple(clip.fps for clip in clips) * (len(ready) // len(clips))
    graph = MotionGraph(ready, rates, nodes, edges, threshold, settings)
    progress(1.0)
    return replace(graph, warnings=(*_left_out(graph, pool), *_loosely_joined(graph, bridged)))


@dataclass(frozen=True, eq=False)
class TransitionPool:
    """All possible transitions, from which each threshold cuts a graph."""

    clips: tuple[Clip, ...]
    poses: Poses
    tracks: Tracks
    pairs: Candidates

    def shares(self, threshold: float) -> Array:
        return self.shares_with(self.pairs.error <= threshold)

    def shares_with(self, admitted: Array) -> Array:
        return usable_shares([len(clip) for clip in self.clips], *self.cut(admitted))

    def cut(self, admitted: Array, exact: bool = False, both_ways: bool = True) -> tuple[Nodes, Edges]:
        """The graph of these pairs, without its dead ends. Unless exact, its transitions are not aligned."""
        poses, tracks, fps = self.poses, self.tracks, self.clips[0].fps
        skip, pairs = search_skip(fps), self.pairs[admitted]
        run, starts = max(1, round(LEAST_RUN * fps / skip)), np.cumsum([0, *map(len, self.clips)])
        lags, turns = refined(poses, pairs) if exact else np.zeros((2, len(pairs)))
        if both_ways:
            pairs = Candidates.joined([pairs, replace(pairs, leave=pairs.enter, enter=pairs.leave)])
            lags, turns = np.r_[lags, -lags], np.r_[turns, -turns]

        leave, enter = pairs.leave, pairs.enter
        rows = np.union1d(leave, np.flatnonzero(poses.frame // skip % run == 0))
        clip, frame = poses.clip[rows], poses.frame[rows]
        onward = np.flatnonzero(clip[1:] == clip[:-1])
        source = np.r_[onward, np.searchsorted(rows, leave)]
        target = np.r_[onward + 1, np.searchsorted(rows, enter + run)]
        entry = np.r_[frame[onward], poses.frame[enter] + np.rint(lags * skip).astype(int)]
        none = np.zeros(len(onward))
        error, align = np.r_[none, pairs.error], np.r_[none, turns]

        lands = np.flatnonzero(np.append(clip, -1)[target] == np.r_[clip[onward], poses.clip[enter]])
        lands = lands[np.argsort(error[lands], kind="stable")]
        kept = lands[np.unique(source[lands] * len(rows) + target[lands], return_index=True)[1]]
        at = tracks[starts[clip] + frame]
        motion = (frame[target[kept]] - entry[kept]) * (np.abs(at.velocity[target[kept]]) + _STANDING)
        alive = _largest_part(len(rows), source[kept], target[kept], np.where(kept < len(onward), motion, 1e-6))
        kept = kept[alive[source[kept]] & alive[target[kept]]]
        source, target, entry, number = source[kept], target[kept], entry[kept], np.cumsum(alive) - 1

        into_own_axes = align[kept] - at.facing[source]
        way = at.place[target] - tracks.place[starts[clip[target]] + entry]
        return Nodes(clip, frame, at.facing, at.velocity)[alive], Edges(
            source=number[source],
            target=number[target],
            entry=entry,
            frames=frame[target] - entry,
            jumps=kept >= len(onward),
            error=error[kept],
            shift=way * np.exp(1j * into_own_axes),
            turn=wrapped(at.facing[target] + into_own_axes),
        )


def _largest_part(count: int, source: Array, target: Array, motion: Array) -> Array:
    """(nodes,): which are in the strongly connected part that holds most motion. None, if there is no cycle."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components

    links = csr_matrix((np.ones(len(source)), (source, target)), shape=(count, count))
    parts = connected_components(links, connection="strong")[1]
    inside = parts[source] == parts[target]
    return (parts == np.bincount(parts[source[inside]], motion[inside], minlength=1).argmax()) & inside.any()


def _threshold(pool: TransitionPool, transitions: float) -> float:
    """At 0 the least that gives a graph at all, at 0.5 the least that connects the clips well, and at 1 far more."""
    shares = cache(lambda step: pool.shares(float(_THRESHOLDS[step])))
    steps = range(len(_THRESHOLDS))
    most = shares(steps[-1])

    def connects(step: int) -> bool:
        return bool((shares(step) >= most / 3).all() and shares(step).sum() >= _ENOUGH * most.sum())

    usual = max(float(_THRESHOLDS[bisect_left(steps, True, key=connects) if most.any() else -1]), _UNSEEN)
    if transitions >= 0.5:
        return usual * _MANY ** (2 * transitions - 1)
    least = _THRESHOLDS[bisect_left(steps, True, key=lambda step: shares(step).sum() >= most.sum() / 5)]
    return float(np.interp(transitions, [0, 0.5], [min(least, usual), usual]))


def _bridged(pool: TransitionPool, threshold: float) -> tuple[Array, dict[int, float]]:
    """The pairs within the threshold, and looser ones only where they bring a clip in; and those clips' reach."""
    admitted, reaches = pool.pairs.error <= threshold, dict[int, float]()
    inside, ends = pool.shares_with(admitted) > 0, pool.poses.clip[np.array([pool.pairs.leave, pool.pairs.enter])]
    for reach in _BRIDGES:
        if inside.all() or not inside.any():
            break
        looser = (pool.pairs.error <= reach) & ~inside[ends].all(axis=0)
        now = pool.shares_with(admitted | looser) > 0
        if (now >= inside).all():
            reaches |= dict.fromkeys(np.flatnonzero(now > inside).tolist(), reach)
            admitted, inside = admitted | (looser & now[ends].all(axis=0)), now
    return admitted, reaches


def _loosely_joined(graph: MotionGraph, reaches: dict[int, float]) -> tuple[str, ...]:
    if not reaches:
        return ()
    names = ", ".join(graph.clips[index].name for index in reaches)
    return (
        f"It takes transitions of up to {100 * max(reaches.values()):.0f} cm to bring in {names}, which may show. "
        "A clip that passes between them and the others would help.",
    )


def _needed(pool: TransitionPool, threshold: float, kept: list[int]) -> list[float | None]:
    """For each clip, about the least looser threshold that would bring it in, and lose none of those kept."""
    needed: list[float | None] = [None] * len(pool.clips)
    for looser in np.arange(FARTHEST, threshold, -0.02):
        if (shares := pool.shares(looser))[kept].all():
            needed = [float(looser) if share else was for share, was in zip(shares, needed, strict=True)]
    return needed


def _left_out(graph: MotionGraph, pool: TransitionPool) -> tuple[str, ...]:
    lost = [index for index, share in enumerate(graph.usable.values()) if not share]
    needed = _needed(pool, graph.threshold, np.unique(graph.nodes.clip).tolist()) if lost else []
    return tuple(
        f"{graph.clips[index].name} does not connect with the others, and is left out. "
        + _advice(graph.clips[index], needed[index], "clips that lead from them to it, and back")
        for index in lost
    )


def _no_graph(pool: TransitionPool, threshold: float) -> str:
    needed = min(filter(None, _needed(pool, threshold, [])), default=None)
    names = ", ".join(clip.name for clip in pool.clips[:5]) + " and more" * (len(pool.clips) > 5)
    advice = _advice(max(pool.clips, key=len), needed, "a clip of two strides or more")
    return f"No pose of {names} comes round again within {100 * threshold:.1f} cm, so no walk can go on. {advice}"


def _advice(clip: Clip, needed: float | None, addition: str) -> str:
    if needed:
        return f"Set Threshold to {needed:.2f}, which may show, or add {addition}."
    if clip.duration < 1.5:
        return f"At {clip.duration:.1f} s it is too short: use a longer take, or a loop of several of its cycles."
    return f"Add {addition}."
