"""What a human body adds to a skeleton: roles, heading, ground, foot contacts and strides."""

from . import landmarks, names
from .bone_map import ARM, LEG, OPTIONAL, SLOTS, TRUNK, bone_map, with_bone_map
from .contacts import Footfall, contacts_of, footfalls, with_contacts, with_contacts_if_any, with_skids
from .gait import Gait, foot_separation, gait_of, slow_motion_warnings, stride_signal
from .ground import ground_of, heights_under, over_the_ground, soles, with_ground
from .hands import fingers_of, palm_of
from .humanoid import (
    USUAL_LEG,
    body_size,
    bone_length,
    build_of,
    humanoid,
    is_collapsed,
    leg_length,
    role_names,
    roles_of,
    with_roles_if_any,
)
from .legs import foot_rotations, with_ankles_at
from .limbs import PointTree, end_points
from .masses import MASSES, SEGMENTS, Segments, centre_of_mass, segments_of
from .mirror import mirror
from .rerooting import as_authored, conformed, on_the_tree_of
from .root_motion import (
    TRAVELS,
    TravelSettings,
    convert_travel,
    on_root,
    on_steady_root,
    root_bone,
    steady_path,
    with_root_at,
)
from .travel import GROUND, ground_track, hips_joint, hips_path, motion_root, moved, shifted, slides, steered, track
from .upright import UPRIGHT, uprightness
from .volumes import CAPSULES, Capsules, Skin, capsules_of
