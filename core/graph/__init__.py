"""Motion graphs: where clips can pass into one another, and walks through them."""

from .beam_search import Goal, Route, Tally, Walkers, search, transition_costs
from .building import LEAST_RUN, build_graph
from .candidates import FARTHEST
from .dense import DrivingGraph, driving_graph
from .goals import idleness, stance_errors
from .graph_file import SUFFIX, graph_path, load_graph, save_graph
from .idle import Idle, idle_of
from .layout import Transition, final_facing, laid_out, time_map_of, transitions_of
from .library import survey
from .model import AHEAD, MotionGraph
from .settings import RANDOM_ONLY, GraphSettings, WalkSettings
from .stairs import unrolled
from .standing import AT_REST, stirring, strain
from .walks import OutOfReach, Walk, random_walk, table_text, walk_along, walk_to
