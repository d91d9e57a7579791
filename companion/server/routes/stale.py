"""Refuses a command from a screen that has not seen what it would overwrite."""

from collections.abc import Mapping
from typing import Any

from werkzeug.exceptions import Conflict

from companion.games.core import Rules
from companion.history.log.events import Event
from companion.history.log.ledger import Ledger
from companion.language import phrase
from companion.shapes import whole

MOST_ACTS = 10**9
CHANGED = phrase("Somebody has just changed that on another screen. Look again before you go on.")


def refuse_if_stale(ledger: Ledger, command: str, asked: Mapping[str, Any]) -> None:
    seen = whole(asked["seen"], "seen", 0, MOST_ACTS)
    if any(_clashes(event, command, asked, ledger.game.rules) for event in ledger.by_people_since(seen)):
        raise Conflict(CHANGED)


def _clashes(event: Event, command: str, asked: Mapping[str, Any], rules: Rules) -> bool:
    """Commands that name their step, foul or question cannot hit another by mistake."""
    if command == "seat":
        return event.kind == "seating"
    if event.kind == "deal":
        by_seat = command in ("play", "insert", "adjust", "deal", "names", "end-round", "leave", "join")
        return by_seat and not asked.get("before") and asked.get("round") in (None, event.data["round"])
    if command == "end-round" and "round" in event.data and asked.get("round") in (None, event.data["round"]):
        counts = any(part.startswith(("left", "away")) for part in _changes(event, rules))
        return counts or event.kind in ("tally", "doubt", "retract")
    if command == "adjust" and isinstance(asked.get("patch"), dict):
        return not _changes(event, rules).isdisjoint(_parts(asked["patch"]))
    return False


def _changes(event: Event, rules: Rules) -> set[str]:
    data = event.data
    if event.kind == "count":
        return {f"left {data['seat']}"}
    if event.kind == "step" and "move" in data:
        move = data["move"]
        return {f"left {move.get('owner', move['seat'])}"} if rules.pieces_in(move)[1] or "penalty" in move else set()
    return _parts(data.get("patch", {}))


def _parts(patch: Mapping[str, Any]) -> set[str]:
    """What a patch sets: each pile or count by itself."""
    parts = set()
    for key, value in patch.items():
        for place, entry in enumerate(value if isinstance(value, list) and key != "away" else [True]):
            if isinstance(entry, dict):
                parts.add(f"{key} {entry.get('seat')} {entry.get('pile')}")
                parts.update([f"left {entry.get('seat')}"] * ("count" in entry))
            elif entry is not None:
                parts.add(f"{key} {place}")
    return parts
