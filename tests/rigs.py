"""Small rigs of our own, laid out and named as the common character families are."""

import numpy as np

from motion_overlay.core import Clip, Skeleton
from motion_overlay.core.motion import quat

# A family lists its bones as name<parent@place. "*" is the side, and "^" stands for the bone before.
PLACES = {
    "floor": (0, 0, 0), "hips": (0, 0, 0.98), "s1": (0, 0, 1.07), "s2": (0, 0, 1.17), "s3": (0, 0, 1.28),
    "s4": (0, 0, 1.37), "neck": (0, 0, 1.5), "neck2": (0, 0, 1.55), "head": (0, -0.01, 1.6), "top": (0, 0, 1.8),
    "eye": (0.03, -0.08, 1.68), "breast": (0.09, -0.08, 1.33), "clavicle": (0.03, 0, 1.45), "upper": (0.18, 0, 1.44),
    "upper2": (0.32, 0.005, 1.44), "elbow": (0.46, 0.01, 1.44), "fore2": (0.59, 0.005, 1.44), "hand": (0.72, 0, 1.44),
    "thigh": (0.09, 0, 0.93), "thigh2": (0.09, -0.005, 0.72), "knee": (0.09, -0.01, 0.51), "shin2": (0.09, 0, 0.3),
    "foot": (0.09, 0.01, 0.09), "toe": (0.09, -0.12, 0.02),
}  # fmt: skip
FAMILIES = {
    "mixamo": ("Left Right", "mixamorig:*Hand{finger}{n}", """mixamorig:Hips<@hips mixamorig:Spine<^@s1
        mixamorig:Spine1<^@s2 mixamorig:Spine2<^@s3 mixamorig:Neck<^@neck mixamorig:Head<^@head
        mixamorig:HeadTop_End<^@top mixamorig:*Shoulder<mixamorig:Spine2@clavicle mixamorig:*Arm<^@upper
        mixamorig:*ForeArm<^@elbow mixamorig:*Hand<^@hand mixamorig:*UpLeg<mixamorig:Hips@thigh mixamorig:*Leg<^@knee
        mixamorig:*Foot<^@foot mixamorig:*ToeBase<^@toe"""),
    "rigify": ("L R", "DEF-f_{finger}.0{n}.*", """root<@floor DEF-spine<^@hips DEF-spine.001<^@s1 DEF-spine.002<^@s2
        DEF-spine.003<^@s3 DEF-spine.004<^@neck DEF-spine.005<^@neck2 DEF-spine.006<^@head
        face<^@head DEF-forehead.*<face@eye
        DEF-breast.*<DEF-spine.003@breast DEF-pelvis.*<DEF-spine@hips DEF-shoulder.*<DEF-spine.003@clavicle
        DEF-upper_arm.*<^@upper DEF-upper_arm.*.001<^@upper2 DEF-forearm.*<^@elbow DEF-forearm.*.001<^@fore2
        DEF-hand.*<^@hand DEF-thigh.*<DEF-spine@thigh DEF-thigh.*.001<^@thigh2 DEF-shin.*<^@knee
        DEF-shin.*.001<^@shin2 DEF-foot.*<^@foot DEF-toe.*<^@toe"""),
    "unreal": ("l r", "{finger}_0{n}_*", """root<@floor pelvis<^@hips spine_01<^@s1 spine_02<^@s2 spine_03<^@s3
        spine_04<^@s4 neck_01<^@neck neck_02<^@neck2 head<^@head ik_foot_root<root@floor ik_hand_root<root@floor
        ik_foot_*<ik_foot_root@foot ik_hand_*<ik_hand_root@hand clavicle_*<spine_04@clavicle upperarm_*<^@upper
        lowerarm_*<^@elbow hand_*<^@hand upperarm_twist_01_*<upperarm_*@upper2 lowerarm_twist_01_*<lowerarm_*@fore2
        thigh_*<pelvis@thigh calf_*<^@knee foot_*<^@foot ball_*<^@toe thigh_twist_01_*<thigh_*@thigh2
        calf_twist_01_*<calf_*@shin2"""),
    "vrm": ("L R", "J_Bip_*_{finger}{n}", """Root<@floor J_Bip_C_Hips<^@hips J_Bip_C_Spine<^@s1 J_Bip_C_Chest<^@s2
        J_Bip_C_UpperChest<^@s3 J_Bip_C_Neck<^@neck J_Bip_C_Head<^@head J_Adj_*_FaceEye<J_Bip_C_Head@eye
        J_Sec_*_Bust1<J_Bip_C_UpperChest@breast J_Bip_*_Shoulder<J_Bip_C_UpperChest@clavicle J_Bip_*_UpperArm<^@upper
        J_Bip_*_LowerArm<^@elbow J_Bip_*_Hand<^@hand J_Bip_*_UpperLeg<J_Bip_C_Hips@thigh J_Bip_*_LowerLeg<^@knee
        J_Bip_*_Foot<^@foot J_Bip_*_ToeBase<^@toe J_Sec_*_Skirt<J_Bip_*_UpperLeg@thigh2"""),
    "character creator": ("L R", "CC_Base_*_{finger}{n}", """CC_Base_BoneRoot<@floor CC_Base_Hip<^@hips
        CC_Base_Pelvis<^@hips CC_Base_Waist<CC_Base_Hip@s1 CC_Base_Spine01<^@s2 CC_Base_Spine02<^@s3
        CC_Base_NeckTwist01<^@neck CC_Base_NeckTwist02<^@neck2 CC_Base_Head<^@head CC_Base_*_Eye<CC_Base_Head@eye
        CC_Base_*_Clavicle<CC_Base_Spine02@clavicle CC_Base_*_Upperarm<^@upper CC_Base_*_Forearm<^@elbow
        CC_Base_*_Hand<^@hand CC_Base_*_UpperarmTwist01<CC_Base_*_Upperarm@upper CC_Base_*_UpperarmTwist02<^@upper2
        CC_Base_*_ForearmTwist01<CC_Base_*_Forearm@elbow CC_Base_*_ForearmTwist02<^@fore2
        CC_Base_*_Thigh<CC_Base_Pelvis@thigh CC_Base_*_Calf<^@knee CC_Base_*_Foot<^@foot CC_Base_*_ToeBase<^@toe
        CC_Base_*_KneeShareBone<CC_Base_*_Calf@knee CC_Base_*_ThighTwist01<CC_Base_*_Thigh@thigh
        CC_Base_*_ThighTwist02<^@thigh2"""),
    "biped": ("L R", "Bip01_*_Finger{number}{n}", """Bip01<@hips Bip01_Pelvis<^@hips Bip01_Spine<^@s1
        Bip01_Spine1<^@s2 Bip01_Spine2<^@s3 Bip01_Neck<^@neck Bip01_Head<^@head Bip01_HeadNub<^@top
        Bip01_*_Clavicle<Bip01_Neck@clavicle Bip01_*_UpperArm<^@upper Bip01_*_Forearm<^@elbow Bip01_*_Hand<^@hand
        Bip01_*_Thigh<Bip01_Spine@thigh Bip01_*_Calf<^@knee Bip01_*_Foot<^@foot Bip01_*_Toe0<^@toe"""),
}  # fmt: skip
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")


def rig(family, droop=0.0, scrambled=False):
    """At rest, with the arms lowered by `droop` radians; and each joint's place, such as "left elbow"."""
    sides, finger_name, layout = FAMILIES[family]
    bones = {}
    for side, word, sign in zip(sides.split(), ("left", "right"), (1, -1), strict=True):
        name = ""
        for entry in layout.split():
            parent, place = entry.replace("*", side).split("<")[1].split("@")
            parent, name = parent.replace("^", name), entry.replace("*", side).split("<")[0]
            label = f"{word} {place}" if "*" in entry.split("<")[0] else place
            bones.setdefault(name, (parent, np.multiply(PLACES[place], (sign, 1, 1)), label))
            if place == "hand" and not name.startswith("ik"):
                bones |= _fingers(name, finger_name.replace("*", side), word, sign)
    names = list(bones)
    parents = tuple(names.index(parent) if parent else -1 for parent, _, _ in bones.values())
    places, labels = np.array([bone[1] for bone in bones.values()], float), [bone[2] for bone in bones.values()]
    offsets = places - np.vstack([places, np.zeros(3)])[list(parents)]
    tips = {j: 0.03 * offsets[j] / (np.linalg.norm(offsets[j]) or 1) for j in range(len(names)) if j not in parents}
    if scrambled:
        names = [f"b{number}" for number in np.random.default_rng(1).permutation(len(names))]
    skeleton = Skeleton(tuple(names), parents, offsets, tips)
    for word, sign in (("left", 1), ("right", -1)):
        below = skeleton.subtree(labels.index(f"{word} upper"))[1:]
        offsets = offsets.copy()
        offsets[below] = quat.rotate(quat.about("Y", sign * droop), offsets[below])
    return Clip.at_rest(Skeleton(tuple(names), parents, offsets, tips)), labels


def _fingers(hand, pattern, word, sign):
    bones = {}
    for number, finger in enumerate(FINGERS):
        start, step = np.array([0.81, 0.02 * number - 0.05, 1.44]), np.array([0.03, 0, 0])
        if finger == "Thumb":
            start, step = np.array([0.745, -0.025, 1.43]), np.array([0.021, -0.02, -0.009])
        parent = hand
        for n in (1, 2, 3):
            name = pattern.format(finger=finger, number=number, n=n)
            bones[name] = (parent, (start + (n - 1) * step) * (sign, 1, 1), f"{word} {finger.lower()}{n}")
            parent = name
    return bones
