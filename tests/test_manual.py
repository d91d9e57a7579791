"""The manual keeps up with the product."""

import json
import re
from pathlib import Path

import click
import pytest

from companion.cli import COMMANDS, cli
from companion.vision.plane.table_file import TableFile

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "docs" / "commands.md", *sorted((ROOT / "docs" / "commands").glob("*.md"))]
REFERENCE = "\n".join(page.read_text("utf-8") for page in PAGES)
SECTIONS = dict(re.findall(r"^## `companion (\w+)(.*?)(?=^##? |\Z)", REFERENCE, re.MULTILINE | re.DOTALL))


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
