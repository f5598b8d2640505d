"""A beam search through the graph, over the ground. Lengths here are those of a usual adult."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..motion.progress import Progress
from ..motion.vectors import Array
from .building import LEAST_RUN
from .model import Columns, MotionGraph
from .settings import WalkSettings

_FAIR_ERROR = 0.05  # metres of pose distance
_JUMP, _FAIR_JUMP = 0.12, 0.12  # metres of detour that any transition is worth, and one of a fair error besides
_BEND_COST = 0.3  # metres for a radian
_WORK = 5000  # edges tried at each step
_WIDTHS = (24, 250)
_CELL, _SECTOR = 0.25, np.radians(10)  # walks at one node that are this close count as the same


def transition_costs(graph: MotionGraph, smoothness: float) -> Array:
    """(edges,): the metres of detour that each edge's transition is worth."""
    return smoothness * graph.edges.jumps * (_JUMP + _FAIR_JUMP * (graph.edges.error / _FAIR_ERROR) ** 2)


def wrapped(angles: Array) -> Array:
    return (angles + np.pi) % (2 * np.pi) - np.pi


@dataclass(frozen=True, eq=False)
class Route:
    edges: Array
    bends: Array
    """The radians by which each edge is turned beyond its own turn."""
    facing: float
    """At the start."""
    frames: int
    """How many frames play after the first. The last edge may be cut short."""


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
        """Judge a step. Returns each walk's whole cost if it may end here, else inf, and the share of the step to take."""
        raise NotImplementedError


def search(graph: MotionGraph, goal: Goal, starts: Walkers, settings: WalkSettings, progress: Progress) -> Route | None:
    """The cheapest walk that was found to meet the goal. Walks are compared with others of about their duration."""
    per_step = len(graph.edges) * LEAST_RUN * graph.fps / graph.edges.frames[~graph.edges.jumps].sum().clip(1)
    width = int(np.clip(_WORK / per_step, *_WIDTHS))
    waiting, trail, recorded = [starts], [], 0
    least, ending = np.inf, None
    for until in np.arange(1, goal.seconds / LEAST_RUN + 2) * LEAST_RUN:
        progress(min(until / goal.expected, 0.99))
        pool = Walkers.joined(waiting)
        hopeful = pool.rank < least
        if not hopeful.any():
            break
        waiting = [pool[hopeful & (pool.seconds >= until)]]
        due = _best(pool, np.flatnonzero(hopeful & (pool.seconds < until)), 4 * width if until < 1 else width)
        while len(due):
            trail.append((due.parent, due.edge, np.where(due.edge < 0, due.facing, due.bend)))
            before, after = _stepped(graph, goal, due, recorded, np.radians(settings.bend))
            recorded += len(due)
            totals, shares = goal.score(before, after)
            if totals[best := int(totals.argmin())] < least:
                least, ending = totals[best], (after[best : best + 1], float(shares[best]))
            waiting.append(after[after.seconds >= until])
            due = after[after.seconds < until]
    return ending and _traced(graph, trail, *ending)


def _best(pool: Walkers, rows: Array, width: int) -> Walkers:
    """The best of these rows, less those that only repeat a better one."""
    if len(rows) > 6 * width:
        rows = rows[np.argpartition(pool.rank[rows], 6 * width)[: 6 * width]]
    rows = rows[np.argsort(pool.rank[rows], kind="stable")]
    keys, place = pool.node[rows].astype(np.int64), pool.place[rows] / _CELL
    for measure in (place.real, place.imag, wrapped(pool.facing[rows]) / _SECTOR):
        keys = keys * 1024 + np.rint(measure).astype(np.int64) % 1024
    return pool[rows[np.sort(np.unique(keys, return_index=True)[1])[:width]]]


def _stepped(graph: MotionGraph, goal: Goal, due: Walkers, first_id: int, bend: float) -> tuple[Walkers, Walkers]:
    """Each walker, before and after each edge that it can take."""
    firsts, counts = graph.first_edges[due.node], np.diff(graph.first_edges)[due.node]
    who = np.repeat(np.arange(len(due)), counts)
    edge = np.arange(len(who)) + (firsts - np.cumsum(counts) + counts)[who]
    before, edges = due[who], graph.edges
    shift, node = edges.shift[edge] / graph.size, edges.target[edge]
    way = np.abs(shift)
    bends = np.clip(np.angle(goal.course(due) * due.velocity.conj() + 0.0), -bend, bend)[who] * way
    facing = before.facing + edges.turn[edge] + bends
    cost = before.cost + _BEND_COST * np.abs(bends)
    return before, Walkers(
        node=node,
        place=before.place + shift * np.exp(1j * (before.facing + bends / 2)),
        facing=facing,
        velocity=graph.nodes.velocity[node] * np.exp(1j * facing) / graph.size,
        seconds=before.seconds + edges.frames[edge] / graph.fps,
        travelled=before.travelled + way,
        cost=cost,
        rank=cost.copy(),
        mark=before.mark.copy(),
        parent=first_id + who,
        edge=edge,
        bend=bends,
    )


def _traced(graph: MotionGraph, trail: list[tuple[Array, Array, Array]], last: Walkers, share: float) -> Route:
    parents, edges, angles = map(np.concatenate, zip(*trail, strict=True))
    steps, at = [], int(last.parent[0])
    while edges[at] >= 0:
        steps.append(at)
        at = parents[at]
    taken, bends = np.append(edges[steps[::-1]], last.edge), np.append(angles[steps[::-1]], last.bend)
    frames = graph.edges.frames[taken]
    return Route(taken, bends, float(angles[at]), int(frames[:-1].sum()) + max(1, round(share * frames[-1])))
