import re
import shlex

import pytest

from motion_overlay import cli, core
from support import PROJECT, examples

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
CLIPS = {"walk": "walk", "left": "walk_left", "right": "walk_right", "drink": "drink"}
CLIPS |= {"locomotion/walk": "walk", "actions/wave": "wave"}


def text_of(page):
    return (PROJECT / "docs" / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "code", [pytest.param(code, id=page.name) for page in PAGES for code in examples(page) if "overlay.core" in code]
)
def test_the_python_examples_run(tmp_path, monkeypatch, capsys, code):
    monkeypatch.chdir(tmp_path)
    inputs = {core.write(core.sample(name, 30), tmp_path / f"{file}.bvh")[0] for file, name in CLIPS.items()}
    exec(code, {})
    assert capsys.readouterr().out or set(tmp_path.rglob("*.bvh")) > inputs


def test_the_command_lines_are_valid():
    lines = [line for page in PAGES for line in re.findall(r"^motion-overlay (.*)", text_of(page), re.M)]
    commands = {cli._parser().parse_args(shlex.split(line, comments=True)).command for line in lines}
    assert len(commands) > 9


def test_every_command_and_public_name_is_listed():
    assert re.findall(r"^\| `(\w+) ", text_of("commands.md"), re.M) == list(cli.COMMANDS)
    assert [name for name in core.__all__ if f"`{name}`" not in text_of("python.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if "://" not in link and not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text(encoding="utf-8")] == []
