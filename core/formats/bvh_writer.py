"""A clip to BVH, laid out so that all readers agree: a zero root OFFSET, and positions only where a joint moves."""

import numpy as np

from ..motion import quat
from ..motion.clip import Clip
from ..motion.skeleton import unique_names
from .numbers import spelled, spelled_rows
from .space import moving_joints

_ORDERS = ("ZXY", "ZYX", "XYZ", "XZY", "YXZ", "YZX")


def bvh_text(clip: Clip) -> str:
    """The clip has one root, and is in the file's units and axes."""
    skeleton, moving = clip.skeleton, moving_joints(clip)
    names = unique_names(" ".join(name.replace("{", "(").replace("}", ")").split()) for name in skeleton.names)
    lines, columns, open_joints = ["HIERARCHY"], [], list[int]()

    def add(*texts: str) -> None:
        lines.extend("\t" * len(open_joints) + text for text in texts)

    def close_down_to(parent: int) -> None:
        while open_joints and open_joints[-1] != parent:
            joint = open_joints[-1]
            if joint in skeleton.end_sites or not skeleton.children[joint]:
                add("End Site", "{", f"\tOFFSET {spelled(skeleton.tip(joint))}", "}")
            open_joints.pop()
            add("}")

    for joint in skeleton.subtree(0):
        close_down_to(skeleton.parents[joint])
        order = _completed(skeleton.conventions.channels.get(skeleton.names[joint], ""))
        channels, offset = [f"{axis}rotation" for axis in order], clip.translations[0, joint]
        if joint == 0 or moving[joint]:
            channels, offset = ["Xposition", "Yposition", "Zposition", *channels], skeleton.offsets[joint] * (joint > 0)
            columns.append(clip.translations[:, joint])
        columns.append(np.degrees(quat.to_euler(order, clip.rotations[:, joint])))
        add(f"{'JOINT' if joint else 'ROOT'} {names[joint]}", "{")
        open_joints.append(joint)
        add(f"OFFSET {spelled(offset)}", f"CHANNELS {len(channels)} {' '.join(channels)}")
    close_down_to(-1)
    add("MOTION", f"Frames: {len(clip)}", f"Frame Time: {1 / clip.fps:.9f}")
    return "\n".join([*lines, *spelled_rows(np.hstack(columns)), ""])


def _completed(axes: str) -> str:
    """An order of all three axes that keeps these in theirs."""
    axes = "".join(dict.fromkeys(axes))
    return next(order for order in _ORDERS if "".join(axis for axis in order if axis in axes) == axes)
