"""A beam search through the graph, over the ground. Lengths here are those of a usual adult."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..motion import Array, Progress, wrapped
from .building import LEAST_RUN
from .model import Columns, MotionGraph
from .settings import WalkSettings

_FAIR_ERROR = 0.05  # metres of pose distance
_JUMP, _FAIR_JUMP = 0.12, 0.12  # metres of detour that any transition is worth, and one of a fair error besides
_BEND_COST = 0.3  # metres for a radian
_WORK = 4000  # edges tried at each step
_WIDTHS = (24, 200)
_CELL, _SECTOR = 0.25, np.radians(10)  # walks at one node that are this close count as the same


def transition_costs(graph: MotionGraph, smoothness: float) -> Array:
    """(edges,): the metres of detour that each edge's transition is worth."""
    return smoothness * graph.edges.jumps * (_JUMP + _FAIR_JUMP * (graph.edges.error / _FAIR_ERROR) ** 2)


@dataclass(frozen=True, eq=False)
class Route:
    edges: Array
    bends: Array
    """The radians by which each edge is turned beyond its own turn."""
    facing: float
    """At the start."""
    frames: int
    """How many frames play after the first. The last edge may be cut short."""
    cost: float = 0.0

    @classmethod
    def cut(cls, graph: MotionGraph, edges: Array, bends: Array, facing: float, frames: int) -> Route:
        """Without the edges that these frames do not reach."""
        count = np.searchsorted(np.cumsum(graph.edges.frames[edges]), frames) + 1
        return cls(edges[:count], bends[:count], facing, frames)


class Tally:
    """Adds up one value an edge over steps, each of which plays on from a node and ends with an edge."""

    def __init__(self, graph: MotionGraph, values: Array) -> None:
        self._before = np.r_[0, np.cumsum(np.where(graph.onward < 0, 0, values[graph.onward]))]
        self._after = self._before[graph.edges.source] + values

    def __call__(self, nodes: Array, edges: Array) -> Array:
        return self._after[edges] - self._before[nodes]


@dataclass(frozen=True, eq=False)
class Walkers(Columns):
    """Walks so far. A goal fills in `cost`, `rank` and `mark` as each takes a step."""

    node: Array
    place: Array
    facing: Array
    velocity: Array
    seconds: Array
    travelled: Array
    cost: Array
    rank: Array
    """The cost, and a guess of what is to come."""
    mark: Array
    """How far along its goal each has come."""
    parent: Array
    edge: Array
    bend: Array

    @classmethod
    def starting(cls, graph: MotionGraph, nodes: Array, place: complex, facings: Array) -> Walkers:
        velocity = graph.nodes.velocity[nodes] * np.exp(1j * facings) / graph.size
        none = np.full(len(nodes), -1)
        seconds, travelled, cost, rank, mark, bend = np.zeros((6, len(nodes)))
        places = np.full(len(nodes), place, complex)
        return cls(nodes, places, facings, velocity, seconds, travelled, cost, rank, mark, none, none, bend)


class Goal:
    """What a search is for."""

    seconds: float
    """No walk goes on longer, so the search always ends."""
    expected: float
    """About how many seconds the walk will take."""

    def course(self, walkers: Walkers) -> Array:
        """The direction in which each should be bent; zero for none."""
        raise NotImplementedError

    def score(self, before: Walkers, after: Walkers) -> tuple[Array, Array]:
        """Judge a step. Returns each walk's whole cost, inf unless it may end here, and the share of the step used."""
        raise NotImplementedError


def search(graph: MotionGraph, goal: Goal, starts: Walkers, settings: WalkSettings, progress: Progress) -> Route | None:
    """The cheapest walk that was found to meet the goal. Walks are compared with others of about their duration."""
    per_step = len(graph.edges) * LEAST_RUN * graph.fps / graph.edges.frames[~graph.edges.jumps].sum().clip(1)
    width = int(np.clip(_WORK / per_step, *_WIDTHS))
    stepper, waiting, trail, recorded = (
        _Stepper(graph, np.radians(settings.bend)),
        [starts],
        list[tuple[Array, ...]](),
        0,
    )
    least, ending = np.inf, None
    for until in np.arange(1, goal.seconds / LEAST_RUN + 2) * LEAST_RUN:
        progress(min(until / goal.expected, 0.99))
        pool = Walkers.joined(waiting)
        hopeful = pool.rank < least
        if not hopeful.any():
            break
        waiting = [pool[hopeful & (pool.seconds >= until)]]
        due = _best(pool, np.flatnonzero(hopeful & (pool.seconds < until)), 4 * width if until < 1 else width)
        if len(due):
            trail.append((due.parent, due.node, due.edge, np.where(due.edge < 0, due.facing, due.bend)))
            before, after = stepper.step(due, goal.course(due), until, recorded)
            recorded += len(due)
            totals, shares = goal.score(before, after)
            if totals[best := int(totals.argmin())] < least:
                least, ending = totals[best], (after[best : best + 1], float(shares[best]))
            waiting.append(after)
    return ending and replace(_traced(graph, trail, *ending), cost=least)


def _best(pool: Walkers, rows: Array, width: int) -> Walkers:
    """The best of these rows, less those that only repeat a better one."""
    if len(rows) > 6 * width:
        rows = rows[np.argpartition(pool.rank[rows], 6 * width)[: 6 * width]]
    rows = rows[np.argsort(pool.rank[rows], kind="stable")]
    keys, place = pool.node[rows].astype(np.int64), pool.place[rows] / _CELL
    for measure in (place.real, place.imag, wrapped(pool.facing[rows]) / _SECTOR):
        keys = keys * 1024 + np.rint(measure).astype(np.int64) % 1024
    return pool[rows[np.sort(np.unique(keys, return_index=True)[1])[:width]]]


class _Stepper:
    """A step plays on for a while and then takes one more edge, so that a search need not stop at every node."""

    def __init__(self, graph: MotionGraph, bend: float) -> None:
        edges, self._graph, self._bend = graph.edges, graph, bend
        self._shift = Tally(graph, edges.shift * np.exp(1j * graph.nodes.facing[edges.source]) / graph.size)
        self._turn, self._frames = Tally(graph, edges.turn), Tally(graph, edges.frames)
        # Frames since the first node, with a gap that no step can cross wherever a clip does not go on.
        self._clock = np.r_[0, np.cumsum(np.where(graph.onward < 0, 10**6, edges.frames[graph.onward]))]

    def step(self, due: Walkers, courses: Array, until: float, first_id: int) -> tuple[Walkers, Walkers]:
        """Each walker, before and after each way to get past this second."""
        graph, frames_left = self._graph, np.maximum((until - due.seconds) * self._graph.fps, 0.5)
        last = np.searchsorted(self._clock, self._clock[due.node] + frames_left) - 1
        firsts = graph.first_edges[due.node]
        counts = graph.first_edges[last + 1] - firsts
        who = np.repeat(np.arange(len(due)), counts)
        edge = np.arange(len(who)) + (firsts - np.cumsum(counts) + counts)[who]
        ends = graph.edges.jumps[edge] | (graph.edges.source[edge] == last[who])
        who, edge = who[ends], edge[ends]

        before, node = due[who], graph.edges.target[edge]
        shift = self._shift(before.node, edge)
        way = np.abs(shift)
        bends = np.clip(np.angle(courses * due.velocity.conj() + 0.0), -self._bend, self._bend)[who] * way
        facing = before.facing + self._turn(before.node, edge) + bends
        cost = before.cost + _BEND_COST * np.abs(bends)
        return before, Walkers(
            node=node,
            place=before.place + shift * np.exp(1j * (before.facing + bends / 2 - graph.nodes.facing[before.node])),
            facing=facing,
            velocity=graph.nodes.velocity[node] * np.exp(1j * facing) / graph.size,
            seconds=before.seconds + self._frames(before.node, edge) / graph.fps,
            travelled=before.travelled + way,
            cost=cost,
            rank=cost.copy(),
            mark=before.mark.copy(),
            parent=first_id + who,
            edge=edge,
            bend=bends,
        )


def _traced(graph: MotionGraph, trail: list[tuple[Array, ...]], last: Walkers, share: float) -> Route:
    trail.append((last.parent, last.node, last.edge, last.bend))
    parents, nodes, edges, angles = map(np.concatenate, zip(*trail, strict=True))
    steps, bends, at = list[Array](), list[Array](), -1
    while edges[at] >= 0:
        steps.append(np.append(graph.onward[nodes[parents[at]] : graph.edges.source[edges[at]]], edges[at]))
        bends.append(angles[at] * graph.edges.frames[steps[-1]] / graph.edges.frames[steps[-1]].sum())
        at = parents[at]
    taken = np.concatenate(steps[::-1])
    frames = graph.edges.frames[taken].sum() - round((1 - share) * graph.edges.frames[steps[0]].sum())
    return Route.cut(graph, taken, np.concatenate(bends[::-1]), float(angles[at]), max(1, int(frames)))
