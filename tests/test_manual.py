"""The manual keeps up with the product."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

from companion.cli import COMMANDS, cli
from companion.vision.plane.table_file import TableFile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "docs" / "commands.md", *sorted((ROOT / "docs" / "commands").glob("*.md"))]
REFERENCE = "\n".join(page.read_text("utf-8") for page in PAGES)
SECTIONS = dict(re.findall(r"^## `companion (\w+)(.*?)(?=^##? |\Z)", REFERENCE, re.MULTILINE | re.DOTALL))
MANUAL = [*ROOT.glob("*.md"), *(page for name in ("docs", "models", "web") for page in (ROOT / name).rglob("*.md"))]
SOURCES = (".ci", "benchmarks", "calibration", "companion", "docs", "fixtures", "models", "tests", "web")
NOT_OURS = {"check.py", "film.py"}  # they come with the check data


def test_the_commands_documented_are_those_that_exist():
    assert set(SECTIONS) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_flags_are_documented_and_explained(name):
    command = cli.get_command(click.Context(cli), name)
    options = [option for option in command.params if isinstance(option, click.Option)]
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert set(re.findall(r"--[a-z][a-z-]*", SECTIONS[name])) == flags
    assert command.help
    assert [option.name for option in options if not option.help] == []


def test_our_environment_variables_are_documented():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "companion").rglob("*.py"))
    assert set(re.findall(r"COMPANION_[A-Z_]+", sources)) == set(re.findall(r"COMPANION_[A-Z_]+", REFERENCE))


def test_the_example_table_file_is_one():
    example = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs" / "files.md").read_text("utf-8"), re.DOTALL)[1])
    assert TableFile.from_json(example).to_json() == example


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    links = [
        (page, *link) for page in MANUAL for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    ]
    broken = []
    for page, name, anchor in links:
        target = page.parent / unquote(name) if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: {name}#{anchor}")
    assert links
    assert not broken, "\n".join(broken)


def test_every_source_file_that_is_named_exists():
    """A page may give only the end of its path."""
    paths = [*ROOT.glob("*.py"), *(path for name in SOURCES for path in (ROOT / name).rglob("*"))]
    known = "".join(f"/{path.relative_to(ROOT).as_posix()}\n" for path in paths)
    named = []
    for page in (page for page in MANUAL if page.name != "CHANGELOG.md"):
        text = page.read_text("utf-8")
        named += [(page.name, name) for name in re.findall(r"(?<=[` ])[a-z_.][a-z_/]*\.(?:py|js)\b", text)]
        for module in re.findall(r"python -m ((?:benchmarks|tests)[\w.]*)", text):
            path = module.replace(".", "/")
            named.append((page.name, path if (ROOT / path).is_dir() else f"{path}.py"))
    gone = [f"{page}: {name}" for page, name in named if f"/{name}\n" not in known and name not in NOT_OURS]
    assert named
    assert not gone, "\n".join(gone)
