"""What of the best hypothesis goes into the log, and what the players are told: fouls, notes and questions."""

from collections import deque
from collections.abc import Callable, Hashable
from itertools import islice, takewhile

from companion.games.skipbo import STOCK
from companion.history import Option, Step
from companion.language import Logged, logged
from companion.referee.interpreter import Call, Findings, Question
from companion.referee.odds import ASK, CALL, NEVER, UNSURE, cost_of, either
from companion.referee.search import Entry, entries, probability
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import Hypothesis, Role, doubt_of, source_of, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.visits import CARRY_SECONDS

CALL_SECONDS = 8.0  # a foul that only becomes certain later than this is let go
PLAYED_ON_SECONDS = 3.0  # and sooner, if play has gone on
WINNING_FOUL_SECONDS = 8.0  # a foul that would end the round stands, if it is not taken back by then
DOUBT_SECONDS = 3.0  # a doubt that lasts this long is worth a question
RECENT_ENTRIES = 12
STRAIN_SECONDS, SURPRISES_TO_BE_LOST = 30.0, 3  # a surprise is a change that costs more than a plain foul
PROOF_MOVES, PROOF_COST = 10, 1.0  # so many in a row, at no more than this cost each, bear a layout out


class Calls:
    def __init__(self, names: list[str], places: Callable[[list[Role]], list[complex]]) -> None:
        self.names, self._places = names, places
        self._calls: dict[Hashable, Call] = {}  # by the time of the move
        self._doubted: dict[int, float] = {}  # by seat, since when

    def findings(self, hypotheses: list[Hypothesis], t: float, trusted: bool, final: bool = False) -> Findings:
        """Nobody is accused or asked unless the layout is `trusted`. With `final`, nothing more will be taken back."""
        best, latest = hypotheses[0], hypotheses[0].latest()
        stands = final or bool(latest and best.state.over and t - latest.t > WINNING_FOUL_SECONDS)
        last = latest.previous if latest and latest.foul and not stands else best.last  # it may yet be taken back
        doubts = {seat: doubt_of(hypotheses, seat) for seat, stock in enumerate(best.state.stocks) if stock.left}
        losers = (doubt for seat, doubt in doubts.items() if seat not in best.state.winners)
        doubt = either(costs.COUNT_GUESSED if latest and latest.foul else NEVER, costs.COUNT_OFF_UNNOTICED, *losers)
        unsure = best.state.over and last is best.last and doubt < cost_of(UNSURE)
        self._close(best, stands)
        if trusted:
            self._call(hypotheses, t)
        questions = self._questions(best, doubts, t) if trusted or best.state.over else {}
        notes = _notes(last, t, unsure)
        return Findings(last, unsure, self._calls, questions, notes, hypotheses=hypotheses, doubt=doubt)

    def _call(self, hypotheses: list[Hypothesis], t: float) -> None:
        for n, entry in enumerate(takewhile(lambda entry: t - entry.t < CALL_SECONDS, hypotheses[0].moves())):
            fresh = entry.t not in self._calls and (n == 0 or t - entry.t < PLAYED_ON_SECONDS)
            if entry.foul and fresh and _is_certain(hypotheses, entry) and not _is_too_soon(hypotheses[0], entry, t):
                places = self._places([source_of(entry.move), target_of(entry.move)])
                self._calls[entry.t] = Call(entry.move, entry.foul, entry.t, t, places)

    def _close(self, best: Hypothesis, stands: bool) -> None:
        recent = recent_of(best) if self._calls else []
        for key, call in self._calls.items():
            told = next((entry for entry in recent if entry.foul and entry.t == key), None)
            long_ago = len(recent) == RECENT_ENTRIES and call.landed < recent[-1].t and call.status != "open"
            if told and (told is not best.latest() or stands):
                self._calls[key] = call._replace(status="stood")
            elif not (told or long_ago) and call.status != "taken_back":
                self._calls[key] = call._replace(status="taken_back" if best.returned == key else "withdrawn")

    def _questions(self, best: Hypothesis, doubts: dict[int, float], t: float) -> dict[Hashable, Question]:
        self._doubted = {seat: self._doubted.get(seat, t) for seat, doubt in doubts.items() if doubt < cost_of(ASK)}
        questions: dict[Hashable, Question] = {}
        for seat in (seat for seat, since in self._doubted.items() if t - since >= DOUBT_SECONDS):
            stock, left, settles = Role(seat, STOCK), best.state.stocks[seat].left, len(self._doubted) == 1
            counts = range(max(1, left - 3), left + 3)
            options = [Option(str(n), add=[Step(patch=stock.patch(count=n), t=t)], settles=settles) for n in counts]
            text = logged.HOW_MANY_IN_STOCK(name=self.names[seat], left=left)
            questions[seat] = Question(text, options, self._places([stock]))
        return questions


class Trust:
    """A layout is proven by a table file or a plain deal, or else by play that fits it, with a turn of every seat."""

    def __init__(self, proven: bool, lost: bool = False) -> None:
        self.proven, self.lost = proven, lost
        self.was_proven = proven
        self._cost: float | None = None
        self._surprises: deque[float] = deque(maxlen=SURPRISES_TO_BE_LOST)
        self._since = 0.0, 0.0  # the time and the cost from which play has held no surprise

    def update(self, best: Hypothesis, t: float, excused: bool) -> None:
        before, self._cost = self._cost, best.cost
        if before is None:
            self._since = t, best.cost
        elif not excused and best.cost - before > costs.FOUL + 0.5:
            self._since = t, best.cost
            self._surprises.append(t)
            recent = sum(when > t - STRAIN_SECONDS for when in self._surprises)
            if recent >= (SURPRISES_TO_BE_LOST if self.proven else 1):
                self.proven, self.lost = False, True
        elif not self.proven and self._is_borne_out(best):
            self.proven, self.lost = True, False

    def _is_borne_out(self, best: Hypothesis) -> bool:
        t, cost = self._since
        moves = [entry.move for entry in takewhile(lambda entry: entry.t > t, best.moves())]
        discarded = {move.seat for move in moves if target_of(move).seat != CENTRE}
        fits = len(moves) >= PROOF_MOVES and best.cost - cost <= PROOF_COST * len(moves)
        return fits and len(discarded) >= best.state.players - len(best.state.away)


def recent_of(hyp: Hypothesis) -> list[Entry]:
    return list(islice(entries(hyp.last), RECENT_ENTRIES))


def _is_certain(hypotheses: list[Hypothesis], foul: Entry) -> bool:
    """Every hypothesis counts that blames that seat for that change, under whatever name."""
    who = foul.clue, foul.move.seat
    return probability(hypotheses, lambda h: any(e.foul and (e.clue, e.move.seat) == who for e in recent_of(h))) >= CALL


def _is_too_soon(best: Hypothesis, foul: Entry, t: float) -> bool:
    """The card may yet show on the pile beside its twin, or the discard that it covers on its way to a pile."""
    target, early = target_of(foul.move), t - foul.t < CARRY_SECONDS
    if target.place.kind != "discard":
        return early and target.seat == CENTRE and foul.before.building_pile(target.place.pile).top == foul.move.card
    return early and source_of(foul.move) in best.owed and any(map(best.can_build, best.discards(target)[-2:-1]))


def _notes(last: Entry | None, t: float, unsure: bool) -> dict[Hashable, tuple[Logged, int | None]]:
    notes: dict[Hashable, tuple[Logged, int | None]] = {"count": (logged.COUNT_THE_STOCKS(), None)} if unsure else {}
    recent = takewhile(lambda entry: t - entry.t < 2 * CALL_SECONDS, entries(last))
    return notes | {(entry.t, entry.note): (entry.note, _concerns(entry)) for entry in recent if entry.note}


def _concerns(entry: Entry) -> int | None:
    """The seat that a note is about."""
    if not entry.patch or "builds" in entry.patch:
        return None
    piles = entry.patch.get("stocks") or entry.patch.get("discards")
    return int(piles[0]["seat"] if piles else entry.before.turn)
