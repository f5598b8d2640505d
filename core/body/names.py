"""Hints from joint names. They only settle what a rig's shape leaves open."""

import re

FINGERS = ("thumb", "index", "middle", "ring", "pinky")

_MIDDLE = re.compile(r"elbow|fore.?arm|lo(w|wer)?.?(arm|leg)|radius|knee|shin|calf|tibia", re.I)
_END = re.compile(r"hand|wrist|foot|ankle", re.I)
_HELPER = re.compile(r"twist|roll|pole|control|ctrl|tail|dummy|nub|(?<![a-z])(ik|end|top)(?![a-z])", re.I)
_LEFT = re.compile(r"(?i:left)|(?<![A-Za-z])[lL](?![a-z])|(?<![A-Z])L$")
_RIGHT = re.compile(r"(?i:right)|(?<![A-Za-z])[rR](?![a-z])|(?<![A-Z])R$")


def bare(name: str) -> str:
    """Without a namespace such as "mixamorig:"."""
    return name.rpartition(":")[2]


def is_helper(name: str) -> bool:
    return bool(_HELPER.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare(name))))


def is_middle_of_limb(name: str) -> bool:
    return bool(_MIDDLE.search(bare(name))) and not is_helper(name)


def is_end_of_limb(name: str) -> bool:
    return bool(_END.search(bare(name))) and not is_helper(name)


def is_head(name: str) -> bool:
    return bool(re.search("(?<!fore)head", bare(name), re.I)) and not is_helper(name)


def leftness(name: str) -> int:
    """1 for a name of the left side, -1 for the right, 0 for neither."""
    return bool(_LEFT.search(bare(name))) - bool(_RIGHT.search(bare(name)))


def finger(name: str) -> str | None:
    """Which of FINGERS a name tells of."""
    lower = bare(name).lower().replace("little", "pinky")
    return next((finger for finger in reversed(FINGERS) if finger.removesuffix("dle") in lower), None)
