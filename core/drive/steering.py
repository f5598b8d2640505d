"""Which edge to take, and how far to bend it, to go the way and the speed that are wanted.

For each speed, value iteration gives the cost to come from every node with every error of course. A choice while
driving is then a look at one node's edges, however large the graph is.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..graph import AHEAD, AT_REST, MotionGraph, idleness, stance_errors, stirring, strain, transition_costs
from ..motion import Array, Clip, wrapped
from .stepping_graph import SteppingGraph

_SECTORS = 36
_FORESIGHT = 1.5  # seconds after which a cost counts a third
_SWEEPS = 40
_GAIN = 4.0  # radians a second of bend for each radian off course
_SUBSTEPS = 3
_WALKS = (0.4, 1.9)  # m/s for a usual adult; above them is a jog
_SPEED_STEP = 0.5  # likewise: between the speeds for which there is a table
_NEAR_ENOUGH = 0.15  # of the wanted speed
_URGENCIES = (1, 2, 4, 8)  # by which speed counts more, until it is worth the transitions that lead to it
_REACHED = 0.3  # m/s by which a speed may be missed
_JOLT = 1.0  # the cost of a transition that changes velocity by 1 m/s, so that a jog stops by way of a walk
_UNDER_WAY = 0.8  # m/s for a usual adult, below which no swing hides a transition
_UNSTEPPED = 1500.0  # the cost of one there, for each square metre of pose distance, if there are steps to take instead

# What a second costs, in the units of `transition_costs`:
_OFF_COURSE = 3.0  # for each radian
_OFF_SPEED = 6.0  # for each m/s
_BACKWARDS = 8.0
_BENT = 1.2  # for each radian a second
_ASTRAY = 100.0  # for each radian beyond a right angle by which it sets out the wrong way, if it can turn on the spot
_STRAINED = 6.0  # for each metre by which a stand is not at ease


class Steering:
    """A course is the way that a body travels, or faces while it stands: radians about Z, 0 towards -Y."""

    def __init__(self, graph: MotionGraph, turn: float, smoothness: float) -> None:
        edges, speeds = graph.edges, np.abs(graph.nodes.velocity) / graph.size
        self._graph, self._speeds, moving = graph, speeds, 1 - idleness(graph)
        self.drifts = np.angle(graph.nodes.velocity / AHEAD) * moving**2
        """(nodes,): the course from the facing."""
        self.turns = edges.turn + wrapped(self.drifts[edges.target] - self.drifts[edges.source])
        """(edges,): the change of course."""
        self._most_bend = np.radians(turn) * moving[edges.target]
        self._seconds = edges.frames / graph.fps
        self._turn_rates = self.turns / self._seconds
        self._patience = np.exp(-self._seconds / _FORESIGHT)
        jolts = edges.jumps * np.abs(np.subtract(*graph.nodes.velocity[np.array([edges.target, edges.source])]))
        self._transitions = transition_costs(graph, smoothness) + _JOLT * (jolts / graph.size) ** 2
        self._setting_out, given = np.zeros(len(edges)), speeds
        if isinstance(graph, SteppingGraph):
            given, slow = speeds * (graph.nodes.clip < graph.given), np.maximum(1 - speeds / _UNDER_WAY, 0)
            slowest = np.maximum(slow[edges.source], slow[edges.target])
            self._transitions += _UNSTEPPED * edges.jumps * np.sqrt(slowest) * edges.error**2
            self._setting_out = _ASTRAY * np.sqrt(slowest) * moving[edges.target] ** 2
        self._backwards = _BACKWARDS * stance_errors(graph, "forward") * moving
        self._stirring, strains = (self._at_nodes(measure) for measure in (stirring, strain))
        still = self._stirring < AT_REST
        self._strained = _STRAINED * still * (strains - strains[still].min(initial=np.inf if still.any() else 0))

        self.can_stop = bool(still.any())
        walks = given[(_WALKS[0] < given) & (given <= _WALKS[1])]
        jogs = given[(given > _WALKS[1]) & _lasting(graph, speeds > (1 - _NEAR_ENOUGH) * _WALKS[1])]
        walk = float(np.median(walks if len(walks) else jogs if len(jogs) else speeds.max()))
        jog = float(np.median(jogs)) if len(jogs) else walk
        self.walk, self.jog = walk * graph.size, jog * graph.size
        self._paces = np.r_[0, walk, jog, np.arange(_SPEED_STEP, speeds.max(), _SPEED_STEP)]
        self._tables: dict[float, tuple[Array, Array]] = {}

    def _at_nodes(self, measure: Callable[[Clip], Array]) -> Array:
        clips, nodes = self._graph.clips, self._graph.nodes
        return np.concatenate([measure(clip)[nodes.frame[nodes.clip == at]] for at, clip in enumerate(clips)])

    def calmest_node(self) -> int:
        return int(self.table(0)[1][:, 0].argmin())

    def bend(self, edges: Array | int, errors: Array | float) -> Array:
        """Radians a second, for bodies that are so far to the right of their wanted course."""
        most = self._most_bend[edges]
        return np.minimum(np.maximum(_GAIN * errors - self._turn_rates[edges], -most), most)

    def choose(self, node: int, error: float | None, speed: float) -> int:
        """The best edge from a node. With no error, any course will do, but a straight one is best."""
        edges, (costs, values) = self._graph.edges_from(node), self.table(speed)
        steering, left = self._steered(edges, np.array(error or 0.0))
        ahead = _between_sectors(values, self._graph.edges.target[edges], left)
        return int(edges[(costs[edges] + steering + self._patience[edges] * ahead).argmin()])

    def table(self, speed: float) -> tuple[Array, Array]:
        """For the nearest pace: each edge's own cost, and (nodes, sectors) the least that is to come."""
        pace = float(self._paces[np.abs(self._paces - speed / self._graph.size).argmin()])
        if pace not in self._tables:
            self._tables[pace] = self._solved(pace)
        return self._tables[pace]

    def _solved(self, pace: float) -> tuple[Array, Array]:
        from scipy.sparse import csr_matrix

        graph, edges = self._graph, self._graph.edges
        misses = np.maximum(np.abs(self._speeds - pace) - _NEAR_ENOUGH * pace, 0)
        rates = _OFF_SPEED * misses if pace else _OFF_SPEED * self._stirring + self._strained

        every = np.arange(len(edges))[:, None]
        steering, left = self._steered(every, wrapped(np.arange(_SECTORS) * 2 * np.pi / _SECTORS))
        columns, weights = _sectors(edges.target[every], left)
        weights = (weights * self._patience[every, None]).astype(np.float32)
        shape = left.size, len(graph.nodes) * _SECTORS
        onward = csr_matrix((weights.ravel(), columns.ravel(), np.arange(0, weights.size + 1, 2)), shape)
        known = self._paces[0 if self.can_stop else 1 : 3]  # those that it can keep up
        fair = _OFF_SPEED * (np.abs(known - pace).min() + _REACHED)
        for urgency in _URGENCIES:
            costs = self._transitions + self._seconds * (urgency * rates + self._backwards)[edges.target]
            own, values = (costs[:, None] + steering).astype(np.float32), np.zeros(shape[1], np.float32)
            for _ in range(_SWEEPS):
                choices = own + (onward @ values.ravel()).reshape(own.shape)
                values = np.minimum.reduceat(choices, graph.first_edges[:-1])
            best = choices[:, 0] == values[edges.source, 0]
            if _in_the_end(rates, edges.source[best], edges.target[best]).max() < fair:
                break
        return costs, values

    def _steered(self, edges: Array, errors: Array) -> tuple[Array, Array]:
        """What it costs to be off course and to bend along these edges, and the errors at their ends."""
        seconds, turn, costs = self._seconds[edges] / _SUBSTEPS, self.turns[edges] / _SUBSTEPS, np.zeros(())
        for _ in range(_SUBSTEPS):
            bend = self.bend(edges, errors)
            errors = wrapped(errors - turn - bend * seconds)
            astray = self._setting_out[edges] * np.maximum(np.abs(errors) - np.pi / 2, 0)
            costs = costs + seconds * (_OFF_COURSE * np.abs(errors) + _BENT * np.abs(bend) + astray)
        return costs, errors


@lru_cache(maxsize=2)
def steering_of(graph: MotionGraph, turn: float, smoothness: float) -> Steering:
    """Kept, so that a second drive on one graph starts at once."""
    return Steering(graph, turn, smoothness)


def _lasting(graph: MotionGraph, nodes: Array) -> Array:
    """Of these flagged nodes, those from which it can go on among them for ever."""
    while True:
        kept = nodes & np.logical_or.reduceat(nodes[graph.edges.target], graph.first_edges[:-1])
        if (kept == nodes).all():
            return kept
        nodes = kept


def _in_the_end(rates: Array, sources: Array, targets: Array) -> Array:
    """(nodes,): the mean of the rates in the round that each node leads into, by these edges."""
    onward = np.arange(len(rates))
    onward[sources] = targets
    for _ in range(8):  # each looks twice as far
        rates, onward = (rates + rates[onward]) / 2, onward[onward]
    return rates[onward]


def _sectors(nodes: Array, errors: Array) -> tuple[Array, Array]:
    """(..., 2): the two cells of a flattened table that each error lies between, and their weights."""
    below, share = np.divmod(errors * _SECTORS / (2 * np.pi), 1)
    cells = nodes[..., None] * _SECTORS + (below.astype(int)[..., None] + [0, 1]) % _SECTORS
    return cells, np.stack([1 - share, share], axis=-1)


def _between_sectors(values: Array, nodes: Array, errors: Array) -> Array:
    cells, weights = _sectors(nodes, errors)
    return (values.ravel()[cells] * weights).sum(axis=-1)
