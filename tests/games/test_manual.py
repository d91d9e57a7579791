"""The manual keeps up with the rules and the stored format."""

import json
import re
from pathlib import Path

from companion.games import catalog
from companion.games.judging import judge
from companion.history.exchange import export_shapes

DOCS = Path(__file__).parents[2] / "docs"
RULES = (DOCS / "rules.md").read_text(encoding="utf-8")


def test_the_written_game_in_the_manual_gets_its_verdict():
    record, verdict = map(json.loads, re.findall(r"```json\n(.*?)```", RULES, re.DOTALL))
    assert judge(record) == verdict


def test_the_manual_gives_every_switch_with_its_default():
    for game in catalog.GAMES.values():
        for switch in game.switches:
            default = {"True": "on", "False": "off"}.get(str(switch.default), switch.default)
            assert f"| `{switch.name}` | {default} |" in RULES


def test_the_manual_describes_every_kind_of_event():
    history = (DOCS / "history.md").read_text(encoding="utf-8")
    assert [kind for kind in export_shapes.KINDS if f"`{kind}`" not in history] == []
