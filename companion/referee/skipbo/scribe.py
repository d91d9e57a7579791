"""Keeps the match's log in step with the best story, and decides what the players are told."""

from collections.abc import Callable
from itertools import takewhile

from companion.games.skipbo import STOCK, Move
from companion.history import Option, Step
from companion.history.match import Match
from companion.language import phrase
from companion.referee.announcer import Announcer
from companion.referee.skipbo import costs
from companion.referee.skipbo.search import RECENT_ENTRIES, Search, recent_entries
from companion.referee.skipbo.story import Entry, Role, Story, source_of, target_of
from companion.sightings import Point

CALL_SECONDS = 8.0  # a foul that only becomes certain later than this is let go
PLAYED_ON_SECONDS = 3.0  # and sooner, if play has gone on
WINNING_FOUL_SECONDS = 8.0  # a foul that would end the round stands, if it is not taken back by then
DOUBT_SECONDS = 3.0  # a doubt that lasts this long is worth a question
COUNT_FIRST = phrase("Count before you gather: I am not sure how many cards are left in the stocks.")
RolePlaces = Callable[[list[Role]], list[Point]]


class Scribe:
    """Writes one round."""

    def __init__(self, match: Match, announcer: Announcer, places: RolePlaces) -> None:
        self.match, self.announcer, self.places = match, announcer, places
        self.written: list[tuple[Entry, int]] = []  # by depth, with each step's id
        self.calls: dict[int, Entry] = {}
        self.questions: dict[int, int] = {}  # by seat
        self._doubted: dict[int, float] = {}
        self._noted: set[tuple[int, str]] = set()
        self._unsure = self._ended = False

    def open_foul(self) -> Entry | None:
        return next((entry for call, entry in self.calls.items() if self.announcer.status_of(call) == "open"), None)

    def answered(self) -> set[int]:
        seats = {seat for seat, question in self.questions.items() if self.announcer.status_of(question) == "answered"}
        self.questions = {seat: question for seat, question in self.questions.items() if seat not in seats}
        return seats

    def write(self, search: Search, t: float, may_call: bool = True, final: bool = False) -> None:
        best = search.best
        latest, last = best.latest_move(), best.last
        stands = final or bool(latest and best.state.over and t - latest.t > WINNING_FOUL_SECONDS)
        if latest and latest.foul and not stands:  # it may yet be taken back
            last = latest.previous
        won = best.state.over and last is best.last
        unsure = won and bool(search.doubts() - set(best.state.winners))
        self._close_calls(best, t, stands)
        if may_call:
            self._call(search, t)
        self._revise(last, t, unsure)
        self._ask(best, t)
        if won and not self._ended:
            self.announcer.show_round_end(self.places(list(best.roles.values())))
            if unsure:
                self.announcer.note(COUNT_FIRST, t)
        self._ended = won

    def _revise(self, last: Entry | None, t: float, unsure: bool) -> None:
        fresh = []
        while last and not (last.depth < len(self.written) and self.written[last.depth][0] is last):
            fresh.append(last)
            last = last.previous
        kept = last.depth + 1 if last else 0
        while fresh and kept < len(self.written) and _same_step(self.written[kept][0], fresh[-1]):
            self.written[kept] = fresh.pop(), self.written[kept][1]  # the same step, worked out again
            kept += 1
        if not fresh and kept == len(self.written) and unsure == self._unsure:
            return
        fresh.reverse()
        ids = self.match.revise([step for _, step in self.written[kept:]], [_step(entry) for entry in fresh], unsure)
        self.written[kept:], self._unsure = zip(fresh, ids, strict=True), unsure
        for entry in fresh:
            if entry.note and (entry.serial, entry.note) not in self._noted:
                self._noted.add((entry.serial, entry.note))
                self.announcer.note(entry.note, t, _concerns(entry))

    def _call(self, search: Search, t: float) -> None:
        for entry in takewhile(lambda entry: t - entry.t < CALL_SECONDS, search.best.entries()):
            move, known = entry.step, any(entry.serial == called.serial for called in self.calls.values())
            fresh = entry is search.best.latest_move() or t - entry.t < PLAYED_ON_SECONDS
            if entry.foul and isinstance(move, Move) and fresh and not known and search.margin(entry) >= costs.SURE:
                places = self.places([source_of(move), target_of(move)])
                self.calls[self.announcer.call_foul(move, entry.foul, t, places)] = entry

    def _close_calls(self, best: Story, t: float, stands: bool) -> None:
        if not self.calls:
            return
        recent, latest = list(recent_entries(best)), best.latest_move()
        for call, called in list(self.calls.items()):
            told = next((entry for entry in recent if entry.foul and entry.serial == called.serial), None)
            if len(recent) == RECENT_ENTRIES and called.t < recent[-1].t and self.announcer.status_of(call) != "open":
                del self.calls[call]
            elif told is None and self.announcer.status_of(call) != "taken_back":
                self.announcer.close_foul(call, "taken_back" if best.returned == called.serial else "withdrawn", t)
            elif told and (told is not latest or stands):
                self.announcer.close_foul(call, "stood", t)

    def _ask(self, best: Story, t: float) -> None:
        doubts = {seat for seat in best.doubts if best.state.stocks[seat].left}
        self._doubted = {seat: self._doubted.get(seat, t) for seat in doubts}
        for seat in set(self.questions) - doubts:
            self.announcer.withdraw(self.questions.pop(seat), t)
        for seat, since in self._doubted.items():
            if seat not in self.questions and t - since >= DOUBT_SECONDS:
                left = best.state.stocks[seat].left
                options = [
                    Option(
                        str(count),
                        add=[Step(patch={"stocks": [{"seat": seat, "count": count}]}, t=t)],
                        settles=len(doubts) == 1,
                    )
                    for count in range(max(1, left - 3), left + 3)
                ]
                text = phrase(f"How many cards are in {self.match.players[seat]:s}'s stock? I make it {left:d}.")
                self.questions[seat] = self.announcer.ask(text, options, t, self.places([Role(seat, STOCK)]))


def _same_step(one: Entry, other: Entry) -> bool:
    return one.step == other.step and (one.foul is None) == (other.foul is None)


def _step(entry: Entry) -> Step:
    if isinstance(entry.step, Move):
        return Step(entry.step, t=entry.t, standing=entry.foul is not None)
    return Step(patch=entry.step, t=entry.t)


def _concerns(entry: Entry) -> int | None:
    """The seat that a note is about."""
    if isinstance(entry.step, Move) or "builds" in entry.step:
        return None
    piles = entry.step.get("stocks") or entry.step.get("discards")
    return int(piles[0]["seat"]) if piles else entry.before.turn
