"""Whether a log that comes from outside hangs together, so that all of it can be shown and played on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import UNSET

from companion.errors import BadInput
from companion.games import written
from companion.games.catalog import Game
from companion.history.exchange.export_shapes import LARGEST_NUMBER, MOST_EVENTS, check_time, read_event
from companion.history.log.events import TABLE, Event
from companion.history.log.ledger import Ledger
from companion.history.refereeing import RULINGS
from companion.shapes import for_each_seat, given, one_of, shown, whole


class Consistency:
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
            "count": self._note,
            "tally": self._tally,
            "source": lambda data: check_time(data["started_at"], "started_at"),
        }

    @property
    def passed(self) -> list[Event]:
        """The events before the first that was refused."""
        return self._events

    def ledger(self, events: Sequence[Any]) -> Ledger:
        if len(events) > MOST_EVENTS:
            raise BadInput(f"a match may have {MOST_EVENTS:,} events, and this one has {len(events):,}.")
        for number, entry in enumerate(events, 1):
            try:
                self._events.append(self._event(number, entry))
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
            if round_.tally and len(round_.tally.points) != len(round_.players):
                raise BadInput(f"the tally of round {round_.number} is not for its players.")
        return ledger

    def _event(self, number: int, entry: object) -> Event:
        event = read_event(entry)
        if event.id != number:
            raise BadInput(f"it is numbered {event.id}, so events are missing or out of order.")
        if event.act != number and (number == 1 or event.act != self._events[-1].act):
            raise BadInput(f'"act" cannot be {event.act}.')
        data = event.data
        if "round" in data:
            whole(data["round"], "round", 1, len(self._deals) + (event.kind == "deal"))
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
        players, setup = data["players"], data["setup"]
        state = self._game.rules.start(setup | {"first": data.get("first", setup.get("first", 0))})
        given((setup.get("rules") or {}).get("target", UNSET), "target")
        if not len(players) == len(set(players)) == setup["players"]:
            raise BadInput("its players do not fill its seats.")
        for total in data.get("carried", {}).values():
            whole(total, "carried", -LARGEST_NUMBER, LARGEST_NUMBER)
        if "planned" in data:
            self._seating(data["planned"])
        self.players.update(players)
        return state

    def _deal(self, data: Mapping[str, Any]) -> None:
        given(data["setup"].get("first", UNSET), "first")
        written.seat(data.get("joined", 0), "joined", len(data["players"]))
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
        for step in data["steps"]:
            self._earlier(step, "step")

    def _question(self, data: Mapping[str, Any]) -> None:
        if any("left" in option for option in data["options"]):
            written.seat(given(data.get("seat", UNSET), "seat"), "seat", self._game.seats[-1])
        for step in (step for option in data["options"] for step in option["add"]):
            self._step({**step, "round": data["round"]})

    def _close(self, data: Mapping[str, Any]) -> None:
        call = self._earlier(data["event"], "foul", "question")
        one_of(data["how"], RULINGS if call.kind == "foul" else ("answered", "withdrawn"), "an ending")
        if data["how"] == "answered":
            whole(given(data.get("option", UNSET), "option"), "option", 0, len(call.data["options"]) - 1)

    def _note(self, data: Mapping[str, Any]) -> None:
        written.seat(data["seat"] or 0, "seat", self._game.seats[-1])

    def _tally(self, data: Mapping[str, Any]) -> None:
        if tally := data["tally"]:
            for key in ("left", "points"):
                for number in for_each_seat(tally[key], key, len(tally["points"])):
                    whole(number, key, -LARGEST_NUMBER, LARGEST_NUMBER)
            for key in ("winners", "away", "to_count"):
                for seat in tally.get(key, ()):
                    written.seat(seat, key, len(tally["points"]))

    def _earlier(self, number: int, *kinds: str) -> Event:
        if 0 < number <= len(self._events) and self._events[number - 1].kind in kinds:
            return self._events[number - 1]
        raise BadInput(f"it refers to {shown(number)}, which is no earlier {' or '.join(kinds)}.")
