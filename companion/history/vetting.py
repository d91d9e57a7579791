"""Checking a log that comes from outside, so that nothing is stored which could not be shown or played on."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from companion.catalog import Game
from companion.errors import BadInput
from companion.games import fields
from companion.history.events import CAMERA, TABLE, Event
from companion.history.ledger import Ledger
from companion.history.refereeing import RULINGS

MOST_EVENTS = 200_000  # in one match; a long one has some thousands
LARGEST_NUMBER = 10**9
YEARS = range(1970, 3000)  # from a computer whose clock was never set, to the last that Windows can show
ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)

NUMBER = (int, float)
MAYBE = type(None)
# What each kind's data holds. A name that ends in "?" may be left out.
STEP: dict[str, Any] = {"move?": dict, "patch?": dict, "standing?": bool}
KINDS: dict[str, dict[str, Any]] = {
    "seating": {"players": list, "setup": dict, "first?": NUMBER, "carried?": dict},
    "deal": {"round": int, "players": list, "setup": dict, "joined?": int},
    "step": {"round": int, **STEP, "before?": int, "final?": bool},
    "retract": {"round": int, "steps": list},
    "foul": {"round": int, "move": dict, "code": str, "reason": str},
    "question": {"round": int, "text": str, "options": list},
    "close": {"round": int, "event": int, "how": str, "option?": int},
    "note": {"round": int, "text": str, "seat": (int, MAYBE)},
    "doubt": {"round": int, "unsure": bool},
    "tally": {"round": int, "tally": (dict, MAYBE)},
    "pause": {"paused": bool},
    "finish": {"winners?": list},
    "undo": {"act": int},
    "redo": {"act": int},
}
EVENT = {"id": int, "act": int, "at": str, "t?": (*NUMBER, MAYBE), "author": str, "kind": str, "key?": (str, MAYBE)}
OPTION = {"label": str, "retract": list, "add": list, "settles": bool}
TALLY = {"winners": list, "left": list, "points": list, "working": str, "unsure": bool}


def shaped(value: object, name: str, shape: Mapping[str, Any]) -> Mapping[str, Any]:
    """An object with these keys and types, and no others."""
    found, known = fields.mapping(value, name), 0
    for key, kinds in shape.items():
        bare = key.removesuffix("?")
        if bare == key or bare in found:
            entry, known = fields.required(found, bare), known + 1
            if type(entry) not in (kinds if isinstance(kinds, tuple) else (kinds,)) or _unprintable(entry):
                raise BadInput(f'"{bare}" cannot be {fields.shown(entry)}.')
    if known < len(found):
        fields.only(found, [key.removesuffix("?") for key in shape], f'part of "{name}"')
    return found


def _unprintable(value: object) -> bool:
    return isinstance(value, str) and not value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in value)


def identifier(value: object, name: str) -> str:
    if not isinstance(value, str) or not ID.fullmatch(value):
        raise BadInput(f'"{name}" cannot be {fields.shown(value)}.')
    return value


def timestamp(value: str, name: str) -> str:
    try:
        if TIME.fullmatch(value) and datetime.fromisoformat(value).year in YEARS:
            return value
    except ValueError:
        pass
    raise BadInput(f'"{name}" must be a time like 2026-01-31T19:30:00.000Z, not {fields.shown(value)}.')


def as_event(written: Mapping[str, Any]) -> Event:
    return Event._make(map(written.get, Event._fields))


class Vet:
    """Goes through one match's events in order."""

    def __init__(self, game: Game) -> None:
        self.players: set[str] = set()
        self._game = game
        self._events: list[Event] = []
        self._deals: dict[int, list[Any]] = {}  # a round may be dealt again, and that may be undone
        self._undone: dict[int, bool] = {}
        self._checks: dict[str, Callable[[Mapping[str, Any]], object]] = {
            "seating": self._seating,
            "deal": self._deal,
            "step": self._step,
            "foul": self._step,
            "retract": self._retract,
            "question": self._question,
            "close": self._close,
            "note": self._note,
            "tally": self._tally,
            "finish": self._finish,
        }

    @property
    def passed(self) -> list[Event]:
        """The events before the first that was refused."""
        return self._events

    def ledger(self, events: Sequence[Any]) -> Ledger:
        if len(events) > MOST_EVENTS:
            raise BadInput(f"a match may have {MOST_EVENTS:,} events, and this one has {len(events):,}.")
        for number, written in enumerate(events, 1):
            try:
                self._events.append(self._event(number, written))
            except BadInput as error:
                raise BadInput(f"event {number}: {error}") from None
        if [(event.kind, event.act) for event in self._events[:2]] != [("seating", 1), ("deal", 1)]:
            raise BadInput("its events do not start with a seating and a deal.")
        try:
            ledger = Ledger(self._game, self._events)
        except ValueError:
            raise BadInput("it redoes something that could no longer be redone.") from None
        if not set(ledger.winners) <= set(ledger.players):
            raise BadInput("a winner has not played.")
        for round_ in ledger.rounds:
            if round_.tally and len(round_.tally["points"]) != len(round_.players):
                raise BadInput(f"the tally of round {round_.number} is not for its players.")
        return ledger

    def _event(self, number: int, written: object) -> Event:
        event = as_event(shaped(written, "event", EVENT | {"data": dict}))
        if event.id != number:
            raise BadInput(f"it is numbered {event.id}, so events are missing or out of order.")
        if event.act != number and (number == 1 or event.act != self._events[-1].act):
            raise BadInput(f'"act" cannot be {event.act}.')
        timestamp(event.at, "at")
        _seconds(event.t)
        fields.only({event.author: None}, (CAMERA, TABLE), "an author")
        fields.only({event.kind: None}, KINDS, "a kind of event")
        data = shaped(event.data, "data", KINDS[event.kind])
        if "round" in data:
            fields.whole(data["round"], "round", 1, len(self._deals) + (event.kind == "deal"))
        if event.kind in ("undo", "redo"):
            self._revisit(event)
        elif check := self._checks.get(event.kind):
            check(data)
        if event.author == TABLE and event.act == number > 1 and event.kind not in ("undo", "redo", "pause"):
            self._undone[number] = False
        return event

    def _revisit(self, event: Event) -> None:
        undoing, act = event.kind == "undo", event.data["act"]
        if event.author != TABLE or event.act != event.id or self._undone.get(act) is not (not undoing):
            raise BadInput(f"there is no act {act} to {event.kind}.")
        self._undone[act] = undoing

    def _seating(self, data: Mapping[str, Any]) -> Any:
        players, setup = [identifier(player, "players") for player in data["players"]], data["setup"]
        state = self._game.rules.start(setup | {"first": data.get("first", setup.get("first", 0))})
        fields.required(fields.mapping(setup.get("rules"), "rules"), "target")
        if not len(players) == len(set(players)) == setup["players"]:
            raise BadInput("its players do not fill its seats.")
        for total in data.get("carried", {}).values():
            fields.whole(total, "carried", -LARGEST_NUMBER, LARGEST_NUMBER)
        self.players.update(players)
        return state

    def _deal(self, data: Mapping[str, Any]) -> None:
        fields.required(data["setup"], "first")
        fields.seat(data.get("joined", 0), "joined", len(data["players"]))
        self._deals.setdefault(data["round"], []).append(self._seating(data))

    def _step(self, data: Mapping[str, Any]) -> None:
        rules = self._game.rules
        if ("move" in data) == ("patch" in data):
            raise BadInput("a step has either a move or a patch.")
        if "before" in data:
            self._earlier(data["before"], "step")
        if "patch" in data:
            self._fits_a_deal(data["round"], lambda state: rules.adjust(state, data["patch"]))
        else:
            self._fits_a_deal(data["round"], lambda state: rules.read_move(data["move"], state))

    def _fits_a_deal(self, round_: int, read: Callable[[Any], object]) -> None:
        *earlier, last = self._deals[round_]
        for state in earlier:
            try:
                read(state)
                return
            except BadInput:
                continue
        read(last)

    def _retract(self, data: Mapping[str, Any]) -> None:
        for step in data["steps"] or [None]:
            self._earlier(step, "step")

    def _question(self, data: Mapping[str, Any]) -> None:
        for option in data["options"]:
            for step in shaped(option, "option", OPTION)["retract"]:
                fields.whole(step, "retract", 0, MOST_EVENTS)
            for step in option["add"]:
                _seconds(shaped(step, "add", STEP | {"t": (*NUMBER, MAYBE)})["t"])
                self._step({**step, "round": data["round"]})

    def _close(self, data: Mapping[str, Any]) -> None:
        call = self._earlier(data["event"], "foul", "question")
        fields.only({data["how"]: None}, RULINGS if call.kind == "foul" else ("answered", "withdrawn"), "an ending")
        if data["how"] == "answered":
            fields.whole(fields.required(data, "option"), "option", 0, len(call.data["options"]) - 1)

    def _note(self, data: Mapping[str, Any]) -> None:
        fields.seat(data["seat"] or 0, "seat", self._game.seats[-1])

    def _tally(self, data: Mapping[str, Any]) -> None:
        if data["tally"] is not None:
            tally = shaped(data["tally"], "tally", TALLY)
            for key in ("left", "points"):
                for number in fields.listed(tally[key], key, len(tally["points"])):
                    fields.whole(number, key, -LARGEST_NUMBER, LARGEST_NUMBER)
            for winner in tally["winners"]:
                fields.seat(winner, "winners", len(tally["points"]))

    def _finish(self, data: Mapping[str, Any]) -> None:
        for winner in data.get("winners", ()):
            identifier(winner, "winners")

    def _earlier(self, number: object, *kinds: str) -> Event:
        if type(number) is int and 0 < number <= len(self._events) and self._events[number - 1].kind in kinds:
            return self._events[number - 1]
        raise BadInput(f"it refers to {fields.shown(number)}, which is no earlier {' or '.join(kinds)}.")


def _seconds(t: float | None) -> None:
    if t is not None and not abs(t) < 10 * LARGEST_NUMBER:
        raise BadInput(f'"t" cannot be {fields.shown(t)}.')
