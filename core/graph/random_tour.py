"""Random walks: a tour of clips not lately used, by good transitions. Lengths here are those of a usual adult."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..motion import Array, Progress, wrapped
from .beam_search import Goal, Route, Tally, Walkers, transition_costs
from .goals import FACING_SLACK, idleness, may_miss, usual_speed
from .model import MotionGraph
from .settings import WalkSettings

_STAY = (0.7, 2.2)  # seconds that a visit to a clip lasts, if the clip allows
_SECOND = 0.1  # metres of detour that a second on the way to a clip costs
_AGAIN = 0.25  # likewise, for each time that a transition has been taken lately
_FORGETTING = 0.97  # a leg
_CHANCE = 0.5  # the spread of the logarithm of each transition's cost
_MOST_REGRET, _IDLE_COST = 0.6, 0.5  # metres of detour: for leaving the tour, and for a second of standing
_WALL, _WALL_COST = 0.3, 10.0  # metres from the edge of an area at which it begins to push back, and how hard
_HOMING = 12.0  # seconds before the end of a loop, at most, from which only the way home counts


@dataclass(frozen=True, eq=False)
class Leg:
    edges: list[int]
    regrets: Array
    """(edges,): how much dearer each makes the way to this leg's end."""


def ways_to(graph: MotionGraph, node: int, costs: Array) -> tuple[Array, Array]:
    """For each node, the least cost of reaching this one, and the next node on that way."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    links = csr_matrix((costs + 1e-9, graph.edges.target, graph.first_edges), shape=(len(graph.nodes),) * 2)
    return dijkstra(links.T, indices=node, return_predecessors=True)


def tour(graph: MotionGraph, node: int, settings: WalkSettings, random: np.random.Generator) -> Iterator[Leg]:
    """Legs without end, by turns: to a clip that has not played for long, and on through it."""
    nodes, edges, onward = graph.nodes, graph.edges, graph.onward
    plain, seconds = transition_costs(graph, settings.smoothness), edges.frames / graph.fps
    clips, members = np.unique(nodes.clip, return_counts=True)
    taken, played = np.zeros(len(edges)), np.zeros(len(nodes))

    def leg(end: int, costs: Array) -> Leg:
        nonlocal node
        to_go, nexts = ways_to(graph, end, costs)
        way: list[int] = []
        while node != end or not way:
            choices = graph.edges_from(node)
            totals = costs[choices] + to_go[edges.target[choices]]
            is_next = edges.target[choices] == nexts[node]
            way.append(int(choices[totals.argmin() if node == end else is_next.argmax()]))
            node = int(edges.target[way[-1]])
        taken[:], played[:] = taken * _FORGETTING, played * _FORGETTING
        taken[way] += edges.jumps[way]
        played[edges.target[way]] += 1
        return Leg(way, costs + to_go[edges.target] - to_go[edges.source])

    while True:
        wear = np.bincount(nodes.clip, played)[clips] / members
        among = np.flatnonzero(nodes.clip == clips[(wear + 0.15 * random.random(len(clips))).argmin()])
        # Early in what is left of the clip, so that there is some of it to play.
        first = last = int(among[(played[among] + random.random(len(among)) + np.linspace(0, 1, len(among))).argmin()])
        costs = plain * random.lognormal(0, _CHANCE, len(edges)) + _AGAIN * taken + _SECOND * seconds
        if first != node:
            yield leg(first, costs)
        stay = random.uniform(*_STAY)
        while onward[last] >= 0 and stay > 0:
            costs[onward[last]], stay, last = 0, stay - seconds[onward[last]], last + 1
        yield leg(last, costs)


def free_route(graph: MotionGraph, facing: float, legs: Iterator[Leg], frames: int, progress: Progress) -> Route:
    taken, played = list[int](), 0
    while played < frames:
        progress(played / frames)
        taken += (way := next(legs).edges)
        played += int(graph.edges.frames[way].sum())
    return Route.cut(graph, np.array(taken), np.zeros(len(taken)), facing, frames)


class Wander(Goal):
    """Keeps as near to a tour as it can, inside a circle round the origin, or so as to end as it began."""

    def __init__(self, graph: MotionGraph, settings: WalkSettings, legs: Iterator[Leg], home: Walkers) -> None:
        self._graph, self._legs, self._home = graph, legs, home if settings.closed else None
        self._radius = settings.radius / graph.size if settings.radius else np.inf
        self.expected = settings.seconds
        self._leeway = (0.1 * settings.seconds + 1) * settings.closed
        self.seconds = settings.seconds + self._leeway
        self._plain = transition_costs(graph, settings.smoothness)
        # Standing is the easiest way to stay inside.
        self._idling = _IDLE_COST * idleness(graph)[graph.edges.target] * graph.edges.frames / graph.fps
        self._going_home = self._touring = Tally(graph, self._plain + self._idling)
        self._leg_ends = 0.0
        self._speed, self._homing = usual_speed(graph), min(_HOMING, settings.seconds / 2)
        self._to_home = ways_to(graph, int(home.node[0]), graph.edges.frames / graph.fps)[0]
        self.nearest = (np.inf, np.pi)
        """The least by which a loop has missed its start, in metres and radians."""

    def _lure(self, walkers: Walkers, home: Walkers) -> tuple[Array, Array]:
        """The way to a point that leads into the start, and the metres that there is still time for."""
        left = np.maximum(self.expected - walkers.seconds, 0) * self._speed
        behind = np.minimum(left / 2, min(3, self._radius / 2))
        return -np.exp(1j * np.angle(home.velocity)) * behind - walkers.place, left - behind

    def course(self, walkers: Walkers) -> Array:
        course = -walkers.place * (np.abs(walkers.place + 3 * walkers.velocity) > self._radius)
        if self._home is None:
            return course
        gap, reach = self._lure(walkers, self._home)
        return np.where(np.abs(gap) > 0.5 * reach, gap, course)

    def score(self, before: Walkers, after: Walkers) -> tuple[Array, Array]:
        now, seconds = float(before.seconds.min()), after.seconds - before.seconds
        while self._leg_ends <= now:
            leg = next(self._legs)
            self._leg_ends += self._graph.edges.frames[leg.edges].sum() / self._graph.fps
            self._touring = Tally(self._graph, np.clip(leg.regrets, 0, _MOST_REGRET) + self._plain / 2 + self._idling)
        homing = self._home is not None and now > self.expected - self._homing
        inner = self._radius - min(_WALL, self._radius / 3)
        outside, soon = (np.maximum(np.abs(after.place + lead * after.velocity) - inner, 0) for lead in (0, 1.5))
        after.cost[:] += (self._going_home if homing else self._touring)(before.node, after.edge)
        after.cost[:] += _WALL_COST * seconds * (outside + 10 * outside**2)
        after.rank[:] = after.cost + 0.1 * _WALL_COST * soon
        if self._home is None:
            shares = np.clip((self.expected - before.seconds) / seconds, 0, 1)
            return np.where(after.seconds >= self.expected, after.cost, np.inf), shares
        return self._closing(after, self._home), np.ones(len(after))

    def _closing(self, after: Walkers, home: Walkers) -> Array:
        gap, reach = self._lure(after, home)
        off_course = np.abs(np.angle(gap * after.velocity.conj())) * np.minimum(np.abs(gap), 1)
        askew, miss = np.abs(wrapped(after.facing - home.facing)), np.abs(after.place)
        late = np.maximum(after.seconds + self._to_home[after.node] - self.expected, 0)
        after.rank[:] += np.maximum(np.abs(gap) + 1.5 * off_course - 0.7 * reach, 0) + 0.5 * late
        after.rank[:] += np.maximum(2 * askew - 0.7 * reach, 0)

        off_time = np.abs(after.seconds - self.expected)
        back = (after.node == home.node) & (off_time <= self._leeway)
        if back[best := int(np.where(back, miss + askew, np.inf).argmin())]:
            self.nearest = min(self.nearest, (float(miss[best]), float(askew[best])), key=sum)
        ends = back & (miss <= np.minimum(may_miss(after.travelled), self._radius / 4)) & (askew <= 1.5 * FACING_SLACK)
        return np.where(ends, after.cost + 2 * (miss + askew + off_time), np.inf)
