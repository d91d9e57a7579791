"""Refuses a command from a screen that has not seen what it would overwrite."""

from collections.abc import Mapping
from typing import Any

from werkzeug.exceptions import Conflict

from companion.history.events import Event
from companion.history.ledger import Ledger
from companion.language import phrase
from companion.shapes import whole

MOST_ACTS = 10**9
CHANGED = phrase("Somebody has just changed that on another screen. Look again before you go on.")


def refuse_if_stale(ledger: Ledger, command: str, asked: Mapping[str, Any]) -> None:
    seen = whole(asked["seen"], "seen", 0, MOST_ACTS)
    if any(_clashes(event, command, asked) for event in ledger.by_people_since(seen)):
        raise Conflict(CHANGED)


def _clashes(event: Event, command: str, asked: Mapping[str, Any]) -> bool:
    """Commands that name their step, foul or question cannot hit another by mistake."""
    if command == "end-round" and event.kind in ("tally", "doubt"):
        return asked.get("round") in (None, event.data["round"])
    if command == "adjust" and "patch" in event.data and isinstance(asked.get("patch"), dict):
        return not _parts(event.data["patch"]).isdisjoint(_parts(asked["patch"]))
    if event.kind == "deal":
        return command in ("play", "insert", "adjust", "deal", "names", "end-round", "leave", "join") and not (
            asked.get("before") or asked.get("round")
        )
    return (event.kind, command) == ("seating", "seat")


def _parts(patch: Mapping[str, Any]) -> set[str]:
    """What a patch sets: each pile or count by itself."""
    parts = set()
    for key, value in patch.items():
        for place, entry in enumerate(value if isinstance(value, list) else [True]):
            if isinstance(entry, dict):
                parts.add(f"{key} {entry.get('seat')} {entry.get('pile')}")
            elif entry is not None:
                parts.add(f"{key} {place}")
    return parts
