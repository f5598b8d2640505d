import json

from motion_overlay.cli import main
from motion_overlay.core import read, sample, write
from rigs import rig


def test_a_saved_map_is_corrected_and_used_to_retarget(tmp_path, capsys):
    walk = str(write(sample("walk"), tmp_path / "walk.bvh")[0])
    hero = str(write(rig("unreal", 0.7)[0], tmp_path / "hero.bvh")[0])
    saved, out = tmp_path / "hero.json", tmp_path / "out.bvh"
    assert main(["info", hero, "--save-map", str(saved)]) == 0
    content = json.loads(saved.read_text())
    del content["bones"]["left_toe"]
    saved.write_text(json.dumps(content))
    capsys.readouterr()

    assert main(["retarget", walk, hero, "--character-map", str(saved), "-o", str(out), "--json"]) == 0
    driven = json.loads(capsys.readouterr().out)["driven"]
    assert ("ball_r" in driven, "ball_l" in driven) == (True, False)
    assert read(out).clip.skeleton.names == read(hero).clip.skeleton.names
    assert main(["overlay", str(out), walk, "--map", str(saved), "-o", str(tmp_path / "both.bvh")]) == 0
    assert main(["retarget", walk, hero, "-o", hero]) == 2
