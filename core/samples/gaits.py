"""The six gaits. A nearly straight knee magnifies millimetres, so after a change check that the legs still reach."""

from dataclasses import replace

from .gait import Gait, Wave
from .pose import ArmAngles

_TURN_RADIUS = 2.0

_WALK = Gait(
    period=1.1,
    speed=1.2,
    stance=0.6,
    footprint=(0.065, -0.096),
    roll={0.107: 0, 0.259: 0, 0.459: 8, 0.56: 35, 0.647: 70, 0.817: 13, 0.975: -24},
    swing={0.3: (0.23, 61), 0.7: (0.89, 26)},
    height=0.954,
    bob=Wave(0.014, 0.290, 2),
    sway=Wave(0.025, 0.3),
    surge=Wave(0.012, 0.175, 2),
    pelvis_turn=Wave(5, 0.52),
    pelvis_list=Wave(3, 0.17),
    chest_turn=Wave(3.5, 0.0),
    lean=3,
    arm=ArmAngles(forward=-6, outward=9, elbow=24),
    arm_swing=Wave(16, 0.5),
    elbow_swing=Wave(11, 0.56),
)

_CURVE = replace(
    _WALK,
    footprint=(0.065, -0.089),
    roll={0.12: 0, 0.258: 0, 0.459: 6, 0.562: 31, 0.654: 64, 0.812: 12, 0.977: -23},
    swing={0.3: (0.2, 62), 0.7: (0.88, 28)},
    height=0.954,
    bob=Wave(0.010, 0.295, 2),
)

_BACKWARD = replace(
    _WALK,
    period=1.25,
    speed=0.75,
    bearing=180,
    stance=0.63,
    footprint=(0.08, -0.044),
    roll={0.2: 0, 0.52: 0, 0.68: -21, 0.82: 11, 0.96: 34},
    swing={0.3: (0.1, 27), 0.7: (0.87, 45)},
    height=0.966,
    bob=Wave(0.009, 0.381, 2),
    sway=Wave(0.034, 0.29),
    surge=Wave(0.008, 0.22, 2),
    pelvis_turn=Wave(3.5, 0.02),
    pelvis_list=Wave(2, 0.25),
    chest_turn=Wave(2.5, 0.5),
    arm_swing=Wave(10, 0.02),
    elbow_swing=Wave(7, 0.08),
)

_SIDEWAYS = replace(
    _WALK,
    period=1.05,
    speed=0.3,
    bearing=90,
    stance=0.7,
    footprint=(0.155, -0.04),
    roll={0.15: 0, 0.54: 0, 0.78: 14, 0.95: 10},
    swing={0.3: (0.15, 44), 0.7: (0.85, 38)},
    height=0.968,
    bob=Wave(0.006, 0.57),
    sway=Wave(0.042, 0.35),
    surge=Wave(0.006, 0.22, 2),
    pelvis_turn=Wave(2, 0.5),
    pelvis_list=Wave(2, 0.85),
    chest_turn=Wave(1.5, 0),
    arm=ArmAngles(forward=2, outward=13, elbow=24),
    arm_swing=Wave(3, 0.4),
    elbow_swing=Wave(3, 0.46),
)

_JOG = Gait(
    period=0.7,
    speed=2.6,
    stance=0.36,
    footprint=(0.05, -0.13),
    roll={0.065: 0, 0.13: 0, 0.26: 15, 0.5: 77, 0.78: 24, 0.97: -19},
    swing={0.25: (-0.17, 56), 0.5: (0.42, 85), 0.8: (0.9, 38)},
    height=0.957,
    bob=Wave(0, 0),
    sway=Wave(0.012, 0.2),
    surge=Wave(0.006, 0.0, 2),
    pelvis_turn=Wave(4, 0.42),
    pelvis_list=Wave(3.5, 0.14),
    chest_turn=Wave(9, 0.9),
    lean=9,
    arm=ArmAngles(forward=-12, outward=14, inward_twist=16, elbow=100, pronation=10),
    arm_swing=Wave(25, 0.4),
    elbow_swing=Wave(9, 0.46),
)

GAITS = {
    "walk": _WALK,
    "walk_left": replace(_CURVE, period=1.15, speed=1.05, turn=1.05 / _TURN_RADIUS),
    "walk_right": replace(_CURVE, period=1.2, speed=1.0, turn=-1.0 / _TURN_RADIUS),
    "walk_backward": _BACKWARD,
    "walk_sideways": _SIDEWAYS,
    "jog": _JOG,
}
