"""The three standing actions, as postures by time in seconds."""

from .pose import ArmAngles
from .standing import Posture

_IDLE = Posture()

_CUP_CARRIED = Posture(right=ArmAngles(14, 11, 22, 80, 0, -8, -6), head=(-3, 5, 0))
_CUP_AT_LIPS = Posture(right=ArmAngles(59, 13, 48, 137, 5, -11, -13), head=(-2, 1, 0))
_CUP_TIPPED = Posture(
    shift=(0, -0.008, 0), chest=(2, -3, 0), head=(-2, -18, 0), right=ArmAngles(81, 21, 48, 133, 25, -11, -6)
)
_DRINK = {
    0: _IDLE,
    0.5: _IDLE,
    1.0: _CUP_CARRIED,
    1.55: _CUP_AT_LIPS,
    2.15: _CUP_TIPPED,
    2.55: _CUP_TIPPED,
    3.0: _CUP_AT_LIPS,
    3.5: _CUP_CARRIED,
    4.0: _IDLE,
    4.5: _IDLE,
}

_GREETING = Posture(shift=(0.012, 0, 0), chest=(-4, 0, 2.5), head=(-3, -2, -2))
_HAND_RISING = Posture(shift=(0.006, 0, 0), chest=(-2, 0.5, 1), right=ArmAngles(22, 24, -12, 85, 35, 8, 0))
_HAND_IN = _GREETING._replace(right=ArmAngles(62, 54, -22, 112, 50, -8, 10))
_HAND_OUT = _GREETING._replace(right=ArmAngles(55, 58, -42, 72, 35, -8, -14))
_WAVE = {
    0: _IDLE,
    0.5: _IDLE,
    0.88: _HAND_RISING,
    1.25: _HAND_IN,
    1.5: _HAND_OUT,
    1.75: _HAND_IN,
    2.0: _HAND_OUT,
    2.25: _HAND_IN,
    2.5: _HAND_OUT,
    2.75: _HAND_IN,
    3.15: _HAND_RISING,
    3.6: _IDLE,
    4.1: _IDLE,
}

# The trunk twists but hardly lunges: with the feet side by side, a lunge would tip the body over.
_FIST_UP = ArmAngles(38, 10, 20, 125, 15, 0, 0)
_GUARD = Posture((0, 0, -0.035), pelvis=(-6, 4, 0), chest=(-10, 8, 0), head=(0, 6, 0), left=_FIST_UP, right=_FIST_UP)
_JAB = _GUARD._replace(
    shift=(0.004, -0.003, -0.04), pelvis=(-14, 5, 0), chest=(-32, 7, 0), left=ArmAngles(98, 26, 50, 12, 35, 0, 0)
)
_CROSS = _GUARD._replace(
    shift=(-0.006, -0.01, -0.045), pelvis=(17, 6, 0), chest=(38, 4, 0), right=ArmAngles(96, 30, 50, 12, 35, 0, 0)
)
_PUNCH = {
    0: _IDLE,
    0.5: _IDLE,
    1.05: _GUARD,
    1.2: _GUARD,
    1.42: _JAB,
    1.72: _GUARD,
    1.98: _CROSS,
    2.02: _CROSS,
    2.38: _GUARD,
    2.55: _GUARD,
    3.2: _IDLE,
    3.7: _IDLE,
}

GESTURES = {"drink": _DRINK, "wave": _WAVE, "punch": _PUNCH}
