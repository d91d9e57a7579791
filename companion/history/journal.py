"""The one writer of a match's log. An act is committed whole before anyone can see it."""

import json
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.games.core import Foul, Json
from companion.history.log.events import Event, compact, now, read_events, write_events
from companion.history.log.ledger import Ledger
from companion.history.log.results import result_of
from companion.history.log.rounds import Call, Option, Round, Step
from companion.history.log.standings import could_change
from companion.history.storage.database import Database
from companion.history.storage.pictures import Pair, Pictures
from companion.history.storage.players import Players
from companion.history.summaries import save_summary
from companion.language import Logged, for_log, logged, phrase
from companion.shapes import Object, one_of, read, whole

POLL_SECONDS = 1.0  # another process cannot wake our listeners, so they look for its events this often
REPORTED_KEYS = ("t", "text")  # we give these out beside a move, so they may come back with it
RESULT_KINDS = ("step", "retract", "deal", "doubt", "count", "tally")  # the events that can change a round's result
LONGEST_KEY = 2_000  # characters; a page may use a whole request as its key


class Journal:
    """Its ledger is read within `reading` or `acting`, and written only within `acting`."""

    def __init__(self, db: Database, number: int, game: Game) -> None:
        self.number = number
        self.game = game
        self._db = db
        self.people = Players(db)
        self.pictures = Pictures(db)
        self._news = threading.Condition(db.lock)
        self.ledger = Ledger(game, read_events(db, number))
        self._act: tuple[int, str, str | None] | None = None  # its first event's id, its author and its key
        self._saved = 0
        self.backdated: str | None = None  # while a match with its own date is begun

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """The match as committed, held still."""
        with self._db.lock:
            if self._act is None:
                self._catch_up()
            yield self.ledger

    @property
    def version(self) -> int:
        """The id of the latest event."""
        with self.reading() as ledger:
            return len(ledger.events)

    def wait(self, version: int, timeout: float) -> int:
        """Block until there is an event after this version, or the time is up. Gives the version then."""
        deadline = time.monotonic() + timeout
        with self._news:
            while self.version <= version and (left := deadline - time.monotonic()) > 0:
                self._news.wait(min(left, POLL_SECONDS))
            return self.version

    def _catch_up(self) -> None:
        if others := read_events(self._db, self.number, after=len(self.ledger.events)):
            for event in others:
                self.ledger.add(event)
            self._news.notify_all()

    @contextmanager
    def acting(self, author: str, key: str | None = None) -> Iterator[bool]:
        """One act. Gives False if an act with this key has been carried out already."""
        if key is not None and (not isinstance(key, str) or len(key) > LONGEST_KEY or not key.isprintable()):
            raise BadInput(f'"key" must be printable text of at most {LONGEST_KEY} characters.')
        with self._db.lock:
            committed = None
            try:
                with self._db.writing():
                    self._catch_up()
                    self._saved = committed = len(self.ledger.events)
                    self._act = (committed + 1, author, key)
                    opener, leaders = self._opener_by_rule(), self.ledger.standings().leaders if committed else []
                    yield key not in self.ledger.keys
                    if len(self.ledger.events) > committed:
                        revisits = self.ledger.events[committed].kind in ("undo", "redo")
                        self._keep_opener_by_rule(None if revisits else opener)
                        self._tally_changed_rounds(committed + 1)
                        self._ask_before_the_win(leaders)
                        self._save()
            except BaseException:
                if committed is not None:
                    self.ledger.rewind(committed)
                raise
            finally:
                self._act = None
            self._news.notify_all()

    def write(self, kind: str, t: float | None = None, **data: Any) -> int:
        assert self._act, "events are written only within an act"
        act, author, key = self._act
        number = len(self.ledger.events) + 1
        t = None if t is None else round(float(t), 3)
        stored = json.loads(compact(data))  # the fold sees exactly what it will see after a restart
        self.ledger.add(
            Event(number, act, self.backdated or now(), t, author, kind, key if number == act else None, stored)
        )
        return number

    def _save(self) -> None:
        write_events(self._db, self.number, self.ledger.events[self._saved :])
        self._saved = len(self.ledger.events)
        save_summary(self._db, self.number, self.ledger.summary(), self.ledger.started_at)

    def round(self, number: int | None = None) -> Round:
        rounds = self.ledger.rounds
        return rounds[-1 if number is None else whole(number, "round", 1, len(rounds)) - 1]

    def name(self, round_: Round, seat: int) -> str:
        return self.people.people()[round_.players[seat]].name

    def _written(self, round_: Round, move: Any) -> Json:
        """A move as it is stored. One that comes as JSON is checked on the way."""
        rules = self.game.rules
        if isinstance(move, Mapping):
            move = self.read_move(round_, move)
        return rules.write_move(move)

    def read_move(self, round_: Round, move: Mapping[str, Any]) -> Any:
        for key in (key for key in read(move, Object, "move") if key not in REPORTED_KEYS):
            one_of(key, self.game.rules.MOVE_KEYS, "part of a move")
        return self.game.rules.read_move(move, round_.deal)

    def write_foul(self, round_: Round, move: Any, foul: Foul, t: float | None) -> int:
        return self.write(
            "foul",
            t,
            round=round_.number,
            move=self._written(round_, move),
            code=foul.code,
            reason=for_log(foul.reason),
        )

    def write_question(
        self, round_: Round, text: Logged, options: Sequence[Option], t: float | None = None, **about: Any
    ) -> int:
        def stored(option: Option) -> Json:
            steps = [{"t": step.t and round(float(step.t), 3)} | self._step_data(round_, step) for step in option.add]
            return {
                "label": for_log(option.label),
                "retract": list(option.retract),
                "add": steps,
                "settles": option.settles,
            } | ({} if option.left is None else {"left": option.left})

        return self.write(
            "question", t, round=round_.number, text=for_log(text), options=list(map(stored, options)), **about
        )

    def close(self, calls: Iterable[Call], how: str, **more: Any) -> None:
        for call in calls:
            self.write("close", round=call.event.data["round"], event=call.event.id, how=how, **more)

    def with_pictures(self, event: int, pictures: Pair | None) -> int:
        if pictures:
            self._save()  # a picture refers to its event
            self.pictures.add(self.number, event, pictures)
        return event

    def find_call(self, among: str, event: int) -> tuple[Round, Call | None]:
        """One among the "fouls" or "questions" of any round."""
        for round_ in self.ledger.rounds:
            if call := getattr(round_, among).get(event):
                return round_, call
        return self.round(), None

    def require_open(self) -> None:
        if self.ledger.over:
            raise BadInput(phrase("This match is over."))

    def _step_data(self, round_: Round, step: Step) -> Json:
        if step.patch is None:
            return {"move": self._written(round_, step.move)} | ({"standing": True} if step.standing else {})
        self.game.rules.adjust(round_.deal, step.patch)  # refuses nonsense
        return {"patch": step.patch}

    def rewrite(self, round_: Round, retract: Sequence[int], add: Sequence[Step], before: int | None) -> list[int]:
        if gone := [step for step in retract if round_.holds(step)]:
            self.write("retract", round=round_.number, steps=gone)
        if before not in round_.written:  # at the end, but counts that people gave there stay last, and so stay true
            before = min(round_.words, default=None)
        place: Json = {} if before is None else {"before": before}
        return [
            self.write("step", step.t, round=round_.number, **self._step_data(round_, step), **place) for step in add
        ]

    def doubt(self, round_: Round, unsure: bool) -> None:
        if unsure != round_.unsure:
            self.write("doubt", round=round_.number, unsure=unsure)

    def _opener_by_rule(self) -> tuple[Round, int] | None:
        """A round that is dealt and not begun, and the seat that the round before it gives the lead to."""
        if len(rounds := self.ledger.rounds) < 2 or rounds[-1].played:
            return None
        return rounds[-1], self.next_opener(rounds[-2], rounds[-1].players)

    def next_opener(self, last: Round, seated: list[str]) -> int:
        """If the player whom the rules name has left, it is their neighbour."""
        rules, seat, table = self.game.rules, int(last.setup["first"]), last.state
        if points := last.written_points:  # the table need not show who won
            table = rules.adjust(last.deal, {"winner": points.winners[0]}) if points.winners else last.deal
        seat = rules.next_opener(table, seat) if last.played else seat
        in_turn = last.players[seat:] + last.players[:seat]
        return next((seated.index(player) for player in in_turn if player in seated), 0)

    def _keep_opener_by_rule(self, before: tuple[Round, int] | None) -> None:
        """A correction to the last round may change who leads this one, unless the players chose that themselves."""
        if before and (now := self._opener_by_rule()) and now[0] is before[0]:
            round_, first = now
            if first != before[1] == round_.setup["first"]:
                self.write("deal", round=round_.number, players=round_.players, setup=round_.setup | {"first": first})

    def _tally_changed_rounds(self, act: int) -> None:
        events = list(self.ledger.act(act))
        if events[0].kind in ("undo", "redo"):
            events = list(self.ledger.act(events[0].data["act"]))
        events += [self.ledger.events[event.data["event"] - 1] for event in events if event.kind == "close"]
        changed = {event.data["round"] for event in events if event.kind in RESULT_KINDS or "likeliest" in event.data}
        lowest_wins = bool(self.ledger.seating["setup"]["rules"].get("lowest_wins"))
        for round_ in self.ledger.rounds:
            old = round_.tally
            if round_.number in changed or (old and old.scored and old.lowest_wins != lowest_wins):
                if (tally := result_of(round_, lowest_wins)) != old:
                    self.write("tally", round=round_.number, tally=tally and tally.stored())
                self._withdraw_needless_questions(round_, bool(tally and tally.checked and not (old and old.checked)))

    def _withdraw_needless_questions(self, round_: Round, just_checked: bool) -> None:
        wanted = [None, *(round_.tally.to_count if round_.tally else ())]
        asked = round_.open_questions()
        self.close([call for call in asked if just_checked or call.event.data.get("seat") not in wanted], "withdrawn")

    def _ask_before_the_win(self, leaders_before: list[str]) -> None:
        """A win that rests on counts that nobody checked waits for people's word. They are asked once."""
        ledger = self.ledger
        leaders, waiting = ledger.standings().leaders, ledger.waiting
        if leaders == leaders_before and not waiting:
            return
        asked = [call for call in ledger.asked_about_the_win() if call.event.data["winners"] == leaders]
        due = leaders and all(call.status != "answered" for call in asked) and could_change(ledger.sheet)
        kept = [call for call in asked if due and not call.closed][:1]
        self.close([call for call in waiting if call not in kept], "withdrawn")
        if due and not kept:
            options = [Option(logged.SCORES_ARE_RIGHT())]
            self.write_question(self.round(), logged.ARE_SCORES_RIGHT(), options, winners=leaders)
