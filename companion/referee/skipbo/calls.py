"""What of the best hypothesis goes into the log, and what the players are told: fouls, notes and questions."""

from collections.abc import Callable, Hashable
from itertools import takewhile

from companion.games.skipbo import STOCK
from companion.history import Option, Step
from companion.language import Logged, logged
from companion.referee.interpreter import Call, Findings, Question
from companion.referee.search import Entry, entries
from companion.referee.skipbo import rivals
from companion.referee.skipbo.hypothesis import Hypothesis, Role, source_of, target_of

CALL_SECONDS = 8.0  # a foul that only becomes certain later than this is let go
PLAYED_ON_SECONDS = 3.0  # and sooner, if play has gone on
WINNING_FOUL_SECONDS = 8.0  # a foul that would end the round stands, if it is not taken back by then
DOUBT_SECONDS = 3.0  # a doubt that lasts this long is worth a question
COUNT_FIRST = logged.COUNT_THE_STOCKS()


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
        doubts = rivals.doubts(hypotheses) - set(best.state.winners)
        unsure = best.state.over and last is best.last and bool(doubts or (latest and latest.foul))
        self._close(best, stands)
        if trusted:
            self._call(hypotheses, t)
        notes: dict[Hashable, tuple[Logged, int | None]] = {COUNT_FIRST: (COUNT_FIRST, None)} if unsure else {}
        for entry in takewhile(lambda entry: t - entry.t < 2 * CALL_SECONDS, entries(last)):
            notes |= {(entry.t, entry.note): (entry.note, _concerns(entry))} if entry.note else {}
        return Findings(last, unsure, self._calls, self._questions(best, t, trusted), notes)

    def _call(self, hypotheses: list[Hypothesis], t: float) -> None:
        for n, entry in enumerate(takewhile(lambda entry: t - entry.t < CALL_SECONDS, hypotheses[0].moves())):
            fresh = entry.t not in self._calls and (n == 0 or t - entry.t < PLAYED_ON_SECONDS)
            if entry.foul and fresh and rivals.is_certain(hypotheses, entry):
                places = self._places([source_of(entry.move), target_of(entry.move)])
                self._calls[entry.t] = Call(entry.move, entry.foul, entry.t, t, places)

    def _close(self, best: Hypothesis, stands: bool) -> None:
        recent = rivals.recent(best) if self._calls else []
        for key, call in self._calls.items():
            told = next((entry for entry in recent if entry.foul and entry.t == key), None)
            long_ago = len(recent) == rivals.RECENT_ENTRIES and call.landed < recent[-1].t and call.status != "open"
            if told and (told is not best.latest() or stands):
                self._calls[key] = call._replace(status="stood")
            elif not (told or long_ago) and call.status != "taken_back":
                self._calls[key] = call._replace(status="taken_back" if best.returned == key else "withdrawn")

    def _questions(self, best: Hypothesis, t: float, trusted: bool) -> dict[Hashable, Question]:
        self._doubted = {seat: self._doubted.get(seat, t) for seat in best.doubts if best.state.stocks[seat].left}
        questions: dict[Hashable, Question] = {}
        for seat in (seat for seat, since in self._doubted.items() if t - since >= DOUBT_SECONDS):
            stock, left, settles = Role(seat, STOCK), best.state.stocks[seat].left, len(self._doubted) == 1
            counts = range(max(1, left - 3), left + 3)
            options = [Option(str(n), add=[Step(patch=stock.patch(count=n), t=t)], settles=settles) for n in counts]
            text = logged.HOW_MANY_IN_STOCK(name=self.names[seat], left=left)
            questions[seat] = Question(text, options, self._places([stock]))
        return questions if trusted or best.state.over else {}


def _concerns(entry: Entry) -> int | None:
    """The seat that a note is about."""
    if not entry.patch or "builds" in entry.patch:
        return None
    piles = entry.patch.get("stocks") or entry.patch.get("discards")
    return int(piles[0]["seat"] if piles else entry.before.turn)
