"""Reaching a place, and following a path. Lengths here are those of a usual adult."""

import numpy as np

from ..motion import TINY, Array, along, in_space, on_ground, smooth, wrapped
from .beam_search import Goal, Tally, Walkers, transition_costs
from .model import AHEAD, MotionGraph
from .settings import WalkSettings

MOST_STRAY = 1.0
"""Metres from a path, beyond which a walk has lost it."""
FACING_SLACK = np.radians(20)
"""What is left of a final facing that the last steps can take up."""
RADII = (0.7, 1.6, 3.5, 7.5)
"""Guesses at how tightly the clips turn. Any may mislead a search, so each is tried."""

_STRETCH, _SLACK = 0.05, 0.04  # a miss of this share of the way, and so many metres more, is warped away
_MISS_COST = 4.0  # metres of detour for each metre, or radian, that must be warped away
_SLOW, _IDLE_COST = 0.4, 2.0  # m/s, and the metres that a second of standing costs
_STANCE_COST = 0.6  # for each metre walked facing the wrong way
_OVERSHOOT = 0.5  # radians
_STRAY_COST = 8.0  # for a metre walked a metre off the path
_SPACING, _ROUNDING, _LOOK_AHEAD = 0.05, 0.25, 1.2  # metres
_MOST_STARTS = 400


def usual_speed(graph: MotionGraph) -> float:
    return max(float(np.median(np.abs(graph.nodes.velocity))) / graph.size, _SLOW)


def idleness(graph: MotionGraph) -> Array:
    """(nodes,): 1 where the body stands, falling to 0 at a slow walk."""
    return np.maximum(1 - np.abs(graph.nodes.velocity) / graph.size / _SLOW, 0)


def may_miss(travelled: Array) -> Array:
    return _STRETCH * travelled + _SLACK


def stance_errors(graph: MotionGraph, stance: str) -> Array:
    """(nodes,): from 0 where a node travels as the stance asks to 1 where it does the opposite."""
    forwards = np.cos(np.angle(graph.nodes.velocity / AHEAD))
    wrong = {"forward": (1 - forwards) / 2, "backward": (1 + forwards) / 2, "sideways": np.abs(forwards)}
    return wrong.get(stance, 0 * forwards)


class _SteeredGoal(Goal):
    """Costs the distance travelled and the error of transitions. Standing about is not free."""

    def __init__(self, graph: MotionGraph, settings: WalkSettings, way: float, longest: float) -> None:
        edges, stance = graph.edges, stance_errors(graph, settings.stance)
        stance = _STANCE_COST * np.maximum(stance - np.percentile(stance, 10), 0)
        idling = _IDLE_COST * idleness(graph)
        self._graph, self._reluctance = graph, stance + idling
        self.costs = Tally(
            graph,
            transition_costs(graph, settings.smoothness)
            + np.abs(edges.shift) / graph.size * (1 + stance[edges.target])
            + idling[edges.target] * edges.frames / graph.fps,
        )
        self.expected, self.seconds = way / usual_speed(graph) + 1, longest / usual_speed(graph)

    def starts(self, place: complex, facing: float | None, courses: Array) -> Walkers:
        """At nodes all over the graph: with this facing, or else setting out on each of the courses."""
        nodes = self._graph.nodes
        chosen = np.unique(np.linspace(0, len(nodes) - 1, _MOST_STARTS).astype(int))
        if facing is None:
            facings = np.angle(np.outer(courses, nodes.velocity[chosen].conj()))
        else:
            facings = np.full((1, len(chosen)), facing)
        walkers = Walkers.starting(self._graph, np.tile(chosen, len(facings)), place, facings.ravel())
        walkers.rank[:] = self._reluctance[walkers.node]
        return walkers


class Destination(_SteeredGoal):
    def __init__(
        self, graph: MotionGraph, settings: WalkSettings, start: complex, place: complex, facing: float | None
    ) -> None:
        super().__init__(graph, settings, abs(place - start), 2.5 * abs(place - start) + 20)
        self._place, self._facing = place, facing
        self.radius = RADII[0]
        self.nearest = (abs(place - start), np.pi)
        """The least miss so far, in metres and radians."""

    def _way(self, walkers: Walkers) -> tuple[Array, Array]:
        """How far each has to go by a turn, a straight and a last turn (a Dubins path); and its heading a metre on."""
        heading, radius = np.angle(walkers.velocity), self.radius
        # It is taken to arrive walking as it does now: forwards, backwards or sideways.
        arrival = heading + (self._facing or 0) - walkers.facing
        first, last = np.array([[1, -1], [0, 0]] if self._facing is None else [[1, 1, -1, -1], [1, -1, 1, -1]])[
            ..., None
        ]
        between = (
            self._place - walkers.place + 1j * radius * (last * np.exp(1j * arrival) - first * np.exp(1j * heading))
        )
        aside = radius * (first - last)
        straight = np.sqrt(np.maximum(np.abs(between) ** 2 - aside**2, 0))
        line = np.angle(between) + np.arctan2(aside, straight)
        # A turn that has gone a little too far is taken back, not carried all the way round.
        out, into = (
            np.mod(arc + _OVERSHOOT, 2 * np.pi) - _OVERSHOOT
            for arc in (first * (line - heading), last * (arrival - line))
        )
        cramped = np.maximum(np.abs(aside) - np.abs(between), 0)
        lengths = straight + radius * (np.abs(out) + np.abs(into)) + 2 * _MISS_COST * cramped
        later = np.clip((1 - straight) / radius - np.abs(out), 0, np.abs(into))
        ahead = heading + first * np.minimum(out, 1 / radius) + last * np.sign(into) * later
        return lengths.min(axis=0), ahead[lengths.argmin(axis=0), np.arange(len(walkers))]

    def course(self, walkers: Walkers) -> Array:
        return np.exp(1j * self._way(walkers)[1])

    def score(self, before: Walkers, after: Walkers) -> tuple[Array, Array]:
        step, gap = after.place - before.place, self._place - after.place
        after.cost[:] += self.costs(before.node, after.edge)
        after.rank[:] = after.cost + np.maximum(self._way(after)[0], np.abs(gap))

        shares = np.clip(1 + (gap * step.conj()).real / np.maximum(np.abs(step) ** 2, TINY), 0, 1)
        miss = np.abs(gap + (1 - shares) * step)
        facings = before.facing + shares * (after.facing - before.facing)
        askew = 0 * miss if self._facing is None else np.abs(wrapped(facings - self._facing))
        best = int((miss + askew).argmin())
        self.nearest = min(self.nearest, (float(miss[best]), float(askew[best])), key=sum)
        ends = (miss <= may_miss(after.travelled)) & (askew <= FACING_SLACK * np.minimum(after.travelled / 2, 1))
        return np.where(ends, after.cost - (1 - shares) * np.abs(step) + _MISS_COST * (miss + askew), np.inf), shares


class Trail(_SteeredGoal):
    def __init__(self, graph: MotionGraph, settings: WalkSettings, corners: Array) -> None:
        self.exact = evenly(corners, _SPACING)
        self.points = evenly(on_ground(smooth(in_space(self.exact), _ROUNDING, 1 / _SPACING)), _SPACING)
        """With its corners rounded, as a walker takes them."""
        self._spacing = float(np.abs(np.diff(self.points)).mean())
        self.length = self._spacing * (len(self.points) - 1)
        self.tangents = np.exp(1j * np.angle(np.gradient(self.points)))
        self.reached = 0.0
        """The furthest that any walk has kept to the path."""
        super().__init__(graph, settings, self.length, 3 * self.length + 5)

    def at(self, marks: Array) -> tuple[Array, Array]:
        """The places and directions so far along. The path goes straight on beyond its end."""
        index = np.clip(np.rint(marks / self._spacing).astype(int), 0, len(self.points) - 1)
        return self.points[index] + self.tangents[index] * (marks - index * self._spacing), self.tangents[index]

    def advanced(self, marks: Array, places: Array, way: Array) -> Array:
        """The marks beside places that are `way` further on. A path may cross itself, so look only that far."""
        guess = marks + way
        near, tangents = self.at(guess)
        return guess + np.clip(((places - near) * tangents.conj()).real, -way, way)

    def course(self, walkers: Walkers) -> Array:
        return self.at(walkers.mark + _LOOK_AHEAD)[0] - walkers.place

    def score(self, before: Walkers, after: Walkers) -> tuple[Array, Array]:
        way = after.travelled - before.travelled
        after.mark[:] = self.advanced(before.mark, after.place, way)
        stray = np.abs(after.place - self.at(after.mark)[0])
        after.cost[:] += self.costs(before.node, after.edge) + _STRAY_COST * way * stray**2
        # Where it is heading counts before it gets there.
        soon = np.abs(after.place + 0.5 * after.velocity - self.at(after.mark + 0.5 * np.abs(after.velocity))[0])
        left = np.maximum(self.length - after.mark, 0)
        kept = stray < MOST_STRAY
        after.rank[:] = np.where(kept, after.cost + left + _STRAY_COST * np.minimum(left, 1) * soon**2, np.inf)
        after.cost[~kept] = np.inf
        self.reached = max(self.reached, float(after.mark[np.isfinite(after.cost)].max(initial=0)))
        shares = np.clip((self.length - before.mark) / np.maximum(after.mark - before.mark, TINY), 0, 1)
        return np.where(left == 0, after.cost - (1 - shares) * way + _MISS_COST * stray, np.inf), shares


def evenly(places: Array, spacing: float) -> Array:
    """A line through the places, as points about this far apart."""
    marks = along(places)
    return np.interp(np.linspace(0, marks[-1], int(marks[-1] / spacing) + 2), marks, places)
