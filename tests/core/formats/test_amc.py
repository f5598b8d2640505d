from dataclasses import replace

import numpy as np
import pytest

from motion_overlay.core import FileError, ReadSettings, read, write
from motion_overlay.core.motion import quat
from support import captured, degrees_apart, positions_of, with_turn

ASF = """# a comment
:units
  length 0.0254
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
:bonedata
  begin
    name upper
    direction 1 0 0
    length 2
    axis 0 0 90 XYZ
    dof rx rz
    limits (-10 10)
           (-10 10)
  end
  begin
    name lower
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
    dof rz
  end
:hierarchy
  begin
    root upper
    upper lower
  end
"""
AMC = ":DEGREES\n1\nroot 0 0 1 0 0 0\nupper 90 0\nlower 0\n2\nroot 0 0 1 0 0 90\nupper 0 0\nlower 90\n"


@pytest.fixture
def opened(tmp_path):
    def open_texts(amc=AMC, skeleton=ASF, asf_name="07.asf", **settings):
        (tmp_path / asf_name).write_text(skeleton)
        (tmp_path / "07_01.amc").write_text(amc)
        return read(tmp_path / "07_01.amc", ReadSettings(up="z", **settings))

    return open_texts


def tips(clip):
    return clip.point(2, clip.skeleton.tip(2))


EXPECTED = [[0, 0, -2], [-1, 2, 1]]  # the bone's own X is the world's Y, and limits do not clamp


def test_values_turn_about_the_bones_own_axes(opened):
    reading = opened()
    np.testing.assert_allclose(tips(reading.clip), EXPECTED, atol=1e-9)
    assert (reading.clip.fps, reading.guesses, reading.warnings) == (120, ("120 fps",), ())


@pytest.mark.parametrize(
    ("amc", "asf"),
    [
        (AMC.replace("\n", "\r\n\r\n"), ASF.replace("\n", "\r").replace(" ", "\t")),
        (AMC.upper(), ASF.replace("begin", "BEGIN").replace(":bonedata", ":BoneData")),
        (AMC.replace("90", "90,0"), ASF.replace("0.0254", "0,0254")),
        (
            AMC.replace(":DEGREES\n", "").replace("90", str(np.pi / 2)),
            ASF.replace("deg", "rad").replace("90", str(np.pi / 2)),
        ),
        (
            AMC.replace("0 0 1 0 0 0", "0 0 0 0 0 1").replace("0 0 1 0 0 90", "0 0 90 0 0 1"),
            ASF.replace("TX TY TZ RX RY RZ", "RX RY RZ TX TY TZ"),
        ),
        (AMC.replace("0 0 1 ", "0 0 1\n"), ASF),
        (AMC.replace("upper 90 0", "upper 90-0"), ASF.replace("direction 1 0 0", "direction 1-0 0")),
    ],
    ids=["line ends", "case", "decimal commas", "radians", "root order", "wrapped rows", "joined by a minus"],
)
def test_reads_as_the_clean_files(opened, amc, asf):
    np.testing.assert_allclose(tips(opened(amc, asf).clip), EXPECTED, atol=1e-9)


@pytest.mark.parametrize("name", ["07_01.asf", "07.ASF", "actor.asf"])
def test_the_skeleton_is_found_beside_the_motion(opened, name):
    assert opened(asf_name=name).files[1].name == name


def test_another_subjects_skeleton_is_used_only_when_named(opened, tmp_path):
    with pytest.raises(FileError, match=r"needs its ASF skeleton. Put 07_01.asf or 07.asf"):
        opened(asf_name="16.asf")
    assert len(opened(asf_name="16.asf", asf=tmp_path / "16.asf").clip) == 2


@pytest.mark.parametrize(
    ("amc", "frames", "warning"),
    [
        (AMC + "3\nroot 0 0 1 0 0 0\nupper 4", 2, "cut short"),
        (AMC + "-- readme --\nrecorded in May\n", 2, "from line 10 on"),
        (":DEGREES\n", 1, "no frames"),
    ],
)
def test_reads_with_a_warning(opened, amc, frames, warning):
    reading = opened(amc)
    assert len(reading.clip) == frames
    assert warning in reading.warnings[-1]


def test_one_frame_is_a_pose_and_a_rate_of_zero_is_none(opened):
    reading = opened("# frame rate: 0\n" + AMC.partition("2\n")[0])
    np.testing.assert_allclose(tips(reading.clip), EXPECTED[:1], atol=1e-9)
    assert reading.guesses == ("120 fps",)


def test_a_bone_may_slide_or_be_fixed(opened):
    asf = ASF.replace("    dof rx rz\n", "").replace("dof rz", "dof ty rz")
    np.testing.assert_allclose(tips(opened("1\nroot 0 0 0 0 0 0\nlower 2 90", asf).clip), [[2, 3, 0]], atol=1e-9)


@pytest.mark.parametrize("gap", ["nan", "-inf"])
def test_a_gap_is_named_or_filled(opened, gap):
    amc = "".join(f"{n}\nroot 0 0 0 0 0 0\nupper 0 0\nlower {turn}\n" for n, turn in enumerate([80, gap, 100], 1))
    with pytest.raises(FileError, match="frame 2, joint lower"):
        opened(amc)
    np.testing.assert_allclose(tips(opened(amc, fill_gaps=True).clip)[1], [2, 1, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("amc", "asf", "cause"),
    [
        (AMC.replace("upper 90 0", "thigh 90 0"), ASF, "line 4: 07.asf has no bone named 'thigh'"),
        (AMC.replace("upper 90 0", "upper 90"), ASF, "line 4: 07.asf gives upper 2 numbers"),
        (AMC.replace("upper 90 0\n", ""), ASF, "frame 1, joint upper"),
        (AMC.replace("\n2\n", "\n"), ASF, "root comes twice"),
        (AMC, ASF.replace("lower", "upper"), "two bones named upper"),
        (AMC, ASF.partition(":hierarchy")[0], "no :hierarchy"),
        (AMC, ASF.replace("upper lower", "upper lowr"), "Did you mean 'lower'"),
        (AMC, ASF.replace("root upper", "lower upper"), "does not join"),
        (AMC, ASF.replace("length 2", "length long"), "line 12: length needs"),
    ],
)
def test_broken_files_name_the_cause(opened, amc, asf, cause):
    with pytest.raises(FileError, match=cause):
        opened(amc, asf)


def test_writing_adds_only_the_degrees_of_freedom_that_are_needed(opened, tmp_path):
    clip = replace(opened().clip, fps=60)

    def dofs(clip):
        amc, asf = write(clip, tmp_path / "out.amc")
        again = read(amc, ReadSettings(up="z")).clip
        assert again.fps == 60
        np.testing.assert_allclose(tips(again), tips(clip), atol=1e-5)
        return [line.strip() for line in asf.read_text().splitlines() if "dof" in line]

    assert dofs(clip) == ["dof rx rz", "dof rz"]
    assert dofs(with_turn(clip, "lower", quat.about("X", 0.3))) == ["dof rx rz", "dof rx ry rz"]


def test_amc_agrees_with_its_bvh_twin():
    amc, bvh = captured("16_21.amc"), captured("16_21.bvh")
    legs = positions_of(amc, ["lfemur", "rtibia", "ltoes"]), positions_of(bvh, ["LeftUpLeg", "RightLeg", "LeftToeBase"])
    np.testing.assert_allclose(*legs, atol=1e-4)
    forearms = (
        amc.world_rotations[:, amc.skeleton.index("lradius")],
        bvh.world_rotations[:, bvh.skeleton.index("LeftForeArm")],
    )
    assert degrees_apart(*forearms).max() < 0.01


def test_writing_spares_a_subjects_skeleton_but_replaces_its_own(opened, tmp_path):
    clip = opened().clip
    with pytest.raises(FileError, match=r"would replace 07\.asf"):
        write(clip, tmp_path / "07.amc")
    assert (tmp_path / "07.asf").read_text() == ASF
    write(clip, tmp_path / "out.amc")
    write(with_turn(clip, "lower", quat.about("X", 0.3)), tmp_path / "out.amc")
