"""Writes the likeliest account to the match, and tells the players of fouls, assumptions and doubts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from companion.games import breakers
from companion.history import Match, Option, Step
from companion.language import phrase
from companion.referee.announcer import Announcer
from companion.referee.breakers.accounts import VALUES, Account, Entry, Fate, Verdict, spoken_tiles
from companion.referee.breakers.clues import Clues
from companion.sightings import Point

ASK_AFTER_LAYS = 2  # later play settles most doubts by itself
STALE_SECONDS = 9.0  # after which a call would only confuse
CLOSED_AS = {Fate.PLAYED: "stood", Fate.TAKEN_BACK: "taken_back"}
LayPlaces = Callable[[int], list[Point]]


@dataclass
class _Call:
    event: int
    lay: int
    seat: int
    size: int
    status: str = "open"


class Teller:
    """One lives for as long as people leave the account alone."""

    def __init__(self, match: Match, announcer: Announcer, places: LayPlaces) -> None:
        self.match, self.announcer, self.places = match, announcer, places
        self.calls: dict[tuple[int, int, str], _Call] = {}  # by lay, seat and code: none is made twice
        self.questions: dict[int, tuple[int, Sequence[int]]] = {}  # by lay: the question, and the steps that it names
        self._written: list[Entry] = []
        self._ids: list[int] = []
        self._accepted: dict[int, int] = {}  # the sizes at which lays were finished and legal
        self._noted: set[int] = set()
        self._was_unsure = self._unsure = bool(match.report()["unsure"]) and bool(match.steps)
        self._counted: int | None = None  # the question asked with "count before you gather"

    def write(self, entries: list[Entry], unsure: bool, t: float) -> None:
        same, unsure = _shared(self._written, entries), unsure or self._was_unsure
        if same == len(entries) == len(self._written) and unsure == self._unsure:
            return
        retracted = self._ids[same:]
        for lay, (question, steps) in list(self.questions.items()):
            if set(steps) & set(retracted):
                self.announcer.withdraw(question, t)
                self.questions[lay] = question, ()
        added = self.match.revise(retracted, [_step(entry) for entry in entries[same:]], unsure)
        self._written, self._ids, self._unsure = self._written[:same] + entries[same:], self._ids[:same] + added, unsure

    def add_unread(self, seat: int, size: int, t: float) -> None:
        """A set that counts, though we cannot say what it is."""
        self.match.revise(add=[Step(breakers.Move(seat, (None,) * size), t=t)])

    def call_fouls(self, account: Account, clues: Clues, t: float) -> None:
        fouls = {(v.clue.lay, v.move.seat, v.foul.code): v for v in account.verdicts if v.foul}
        sizes = {verdict.clue.lay: len(verdict.move.tiles) for verdict in account.verdicts}
        in_flux = [v for v in account.verdicts if not v.clue.still and (v.foul or v.clue.last) and v.clue.stray > 0]
        for key, call in self.calls.items():
            if key in fouls:
                self._close(call, CLOSED_AS.get(fouls[key].fate, call.status), t)
            elif not in_flux and call.status != "taken_back":
                self._close(call, "taken_back" if 0 < sizes.get(call.lay, 0) < call.size else "withdrawn", t)
        for verdict in _plays(account.verdicts):
            if verdict.clue.finished and not verdict.foul:
                self._accepted[verdict.clue.lay] = len(verdict.move.tiles)
        for key, verdict in fouls.items():
            clue, foul = verdict.clue, verdict.foul
            if key in self.calls or not foul or clue.gone or not _is_ripe(verdict):
                continue
            if foul.code == "out_of_turn" and not clue.last:
                continue  # the table has played on, so more likely we missed the lead
            earlier = [other for other in _plays(account.verdicts) if other.clue.t < clue.t]
            follows_a_hidden_set = bool(earlier) and earlier[-1].clue.patchy and earlier[-1].clue.lay > clue.lay
            if len(clue.tiles) <= self._accepted.get(clue.lay, 0) and not follows_a_hidden_set:
                continue  # what has changed since then is more likely our view of it
            if t - clue.t > STALE_SECONDS or any(other.foul or other.clue.t < clue.t for other in in_flux):
                continue
            hidden = clues.hidden_sets(earlier[-1].clue.t if earlier else 0.0, clue.t, t)
            if foul.code == "not_a_set" or clue.adds_to or not _may_excuse(hidden, verdict):
                event = self.announcer.call_foul(verdict.move, foul, t, self.places(clue.lay))
                self.calls[key] = _Call(event, clue.lay, verdict.move.seat, len(verdict.move.tiles))

    def _close(self, call: _Call, status: str, t: float) -> None:
        if status != call.status:
            self.announcer.close_foul(call.event, status, t)
            call.status = status

    def note_assumptions(self, account: Account, t: float) -> None:
        for verdict in account.verdicts:
            if verdict.assumed and verdict.clue.finished and verdict.clue.lay not in self._noted:
                self._noted.add(verdict.clue.lay)
                self.announcer.note(
                    verdict.assumed.format(self.match.players[verdict.move.seat], spoken_tiles(verdict.move.tiles)), t
                )

    def ask(self, best: Account, rivals: Sequence[Account], t: float) -> None:
        """One question for each lay on which a close rival disagrees, withdrawn if the table settles it."""
        doubts = {}
        for rival in reversed(rivals):
            pairs = zip(best.verdicts, rival.verdicts, strict=True)
            if differing := [(n, *pair) for n, pair in enumerate(pairs) if _counts(pair[0]) != _counts(pair[1])]:
                doubts[differing[0][1].clue.lay] = rival, *differing[0]
        for lay, (question, steps) in list(self.questions.items()):
            if steps and lay not in doubts:
                self.announcer.withdraw(question, t)
                self.questions[lay] = question, ()
        for lay, (rival, n, ours, theirs) in doubts.items():
            ripe = best.state.over or (len(_plays(best.verdicts[n + 1 :])) >= ASK_AFTER_LAYS and ours.clue.finished)
            if ripe and lay not in self.questions:
                self._ask(best, rival, ours, theirs, len(doubts) == 1 and not best.guessed, t)

    def _ask(self, best: Account, rival: Account, ours: Verdict, theirs: Verdict, settles: bool, t: float) -> None:
        written, wanted = best.entries, rival.entries
        if not written:
            return
        start = min(_shared(written, wanted), len(written) - 1)
        tail = min(_shared(written[::-1], wanted[::-1]), len(written) - start - 1, len(wanted) - start)
        retract, add = self._ids[start : len(written) - tail], wanted[start : len(wanted) - tail]
        options = [
            Option(self._label(ours), settles=settles),
            Option(self._label(theirs), retract, [_step(entry) for entry in add], settles),
        ]
        text = phrase(f"Who played {spoken_tiles(ours.move.tiles)}?")
        question = self.announcer.ask(text, options, t, self.places(ours.clue.lay))
        self.questions[ours.clue.lay] = question, retract

    def _label(self, verdict: Verdict) -> str:
        return (
            self.match.players[verdict.move.seat]
            if verdict.fate is Fate.PLAYED
            else phrase("Nobody, or it was taken back")
        )

    def warn_of_counts(self, state: breakers.State, t: float) -> None:
        """When a round is won on guessed counts, there is one chance to check them."""
        wanted = state.over and bool(state.winners) and self._unsure
        if wanted and self._counted is None:
            counts = ", ".join(f"{name} {left}" for name, left in zip(self.match.players, state.left, strict=True))
            text = phrase(f"Count before you gather. Are these the tiles left: {counts:s}?")
            self._counted = self.announcer.ask(
                text, [Option("Yes", settles=True), Option("No, we will fix the tally")], t
            )
        elif not wanted and self._counted is not None:
            self.announcer.withdraw(self._counted, t)
            self._counted = None


def _is_ripe(verdict: Verdict) -> bool:
    """A set is judged once it is finished; sooner if more tiles are unlikely to be on their way."""
    clue, state = verdict.clue, verdict.before
    if clue.finished or not clue.still or clue.in_pieces:
        return clue.finished
    assert verdict.foul
    if verdict.foul.code == "too_low":
        return True
    if verdict.foul.code == "impossible":
        return False  # it rests on all the counts so far
    if not state.to_beat and not clue.brisk and verdict.foul.code == "not_a_set":
        return False  # a lead may be of any length, and we do not know yet how this player lays one
    return len(clue.tiles) > 1 and len(clue.tiles) >= len(state.to_beat) and not _could_grow(verdict)


def _may_excuse(hidden: set[int | None], verdict: Verdict) -> bool:
    """Whether these players' hidden sets could make a foul none. A follower's only raises the set to beat."""
    assert verdict.foul
    if verdict.foul.code == "out_of_turn":
        return bool(hidden)
    return not hidden.isdisjoint({None, verdict.move.seat, verdict.before.holder})


def _could_grow(verdict: Verdict) -> bool:
    state, move = verdict.before._replace(turn=verdict.move.seat), verdict.move
    more = (tiles for count in (1, 2) for tiles in combinations_with_replacement(VALUES, count))
    return any(not breakers.check(state, move._replace(tiles=move.tiles + tiles)) for tiles in more)


def _plays(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.fate is Fate.PLAYED]


def _counts(verdict: Verdict) -> int | None:
    return verdict.move.seat if verdict.fate is Fate.PLAYED else None


def _shared(one: Sequence[Entry], other: Sequence[Entry]) -> int:
    """How many entries at the start say the same, whenever they say it happened."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a[1:] != b[1:]), min(len(one), len(other)))


def _step(entry: Entry) -> Step:
    return Step(entry.move, entry.patch, entry.t, entry.standing)
