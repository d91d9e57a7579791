"""What the players are told of the best hypothesis: fouls, assumptions and doubts."""

from collections.abc import Callable, Hashable, Sequence
from itertools import combinations_with_replacement

from companion.games import breakers
from companion.games.breakers.sets import Tiles, in_order
from companion.games.core import WILD, Foul, Piece
from companion.history import Option
from companion.language import Logged, logged
from companion.referee.breakers.clues import Clues
from companion.referee.breakers.explaining import VALUES
from companion.referee.breakers.hypothesis import Fate, Hypothesis, Verdict
from companion.referee.interpreter import Call, Question, Rival
from companion.referee.odds import ASK, CALL
from companion.referee.search import probability

ASK_AFTER_LAYS = 2  # later play settles most doubts by itself
STALE_SECONDS = 9.0  # after which a call would only confuse
CLOSED_AS = {Fate.PLAYED: "stood", Fate.TAKEN_BACK: "taken_back"}
Key = tuple[int, int, str]  # of a call: its lay, seat and code


class Calls:
    def __init__(self, names: list[str], clues: Clues, places: Callable[[int], list[complex]]) -> None:
        self.made: dict[Key, Call] = {}
        self._names, self._clues, self._places = names, clues, places
        self._accepted: dict[int, int] = {}  # the sizes at which lays were finished and legal

    def review(self, hypotheses: Sequence[Hypothesis], t: float, trusted: bool) -> None:
        best = hypotheses[0]
        fouls = {(v.clue.lay, v.move.seat, v.foul.code): (v, v.foul) for v in best.verdicts if v.foul}
        in_flux = [v for v in best.verdicts if not v.clue.still and (v.foul or v.clue.last) and v.clue.stray > 0]
        for key, call in self.made.items():
            if key in fouls:
                self.made[key] = call._replace(status=CLOSED_AS.get(fouls[key][0].fate, call.status))
            elif not in_flux and call.status != "taken_back":
                mended = any(v.clue.lay == key[0] and len(v.move.tiles) < len(call.move.tiles) for v in best.verdicts)
                self.made[key] = call._replace(status="taken_back" if mended else "withdrawn")
        for key, (verdict, foul) in fouls.items():
            due = trusted and key not in self.made and self._is_due(best, verdict, foul, in_flux, t)
            if due and _is_likely(hypotheses, verdict):
                self.made[key] = Call(verdict.move, foul, verdict.clue.t, t, self._places(verdict.clue.lay))

    def _is_due(self, best: Hypothesis, verdict: Verdict, foul: Foul, in_flux: list[Verdict], t: float) -> bool:
        clue = verdict.clue
        if clue.gone or t - clue.t > STALE_SECONDS or not _is_ripe(verdict, foul):
            return False
        if any(lay == clue.lay and len(call.move.tiles) > len(clue.tiles) for (lay, *_), call in self.made.items()):
            return False  # it has been called, and is being taken back
        if any(other.foul or other.clue.t < clue.t for other in in_flux) or self._is_after_a_misreading(best, clue.t):
            return False
        before = next((play.clue for play in reversed(best.plays) if play.clue.t < clue.t), None)
        follows_a_hidden_set = before and before.patchy and before.lay > clue.lay
        if len(clue.tiles) <= self._accepted.get(clue.lay, 0) and not follows_a_hidden_set:
            return False  # what has changed since then is more likely our view of it
        hidden = self._clues.hidden_sets(before.t if before else 0.0, clue.t, t, or_missed=foul.code == "out_of_turn")
        return foul.code == "not_a_set" or bool(clue.adds_to) or not _may_excuse(hidden, verdict, foul)

    def _is_after_a_misreading(self, best: Hypothesis, t: float) -> bool:
        """A foul that stood uncalled is more likely a set that we saw only in part."""
        before = [play for play in best.plays if play.clue.t < t][-1:]
        return any(play.foul and all(key[0] != play.clue.lay for key in self.made) for play in before)

    def notes(self, best: Hypothesis) -> dict[Hashable, tuple[Logged, int | None]]:
        finished = [play for play in best.plays if play.clue.finished]
        self._accepted |= {play.clue.lay: len(play.move.tiles) for play in finished if not play.foul}
        told = ((v.clue.lay, v.assumed, self._names[v.move.seat], v.move.tiles) for v in finished if v.assumed)
        return {lay: (text(name=name, tiles=_spoken(tiles)), None) for lay, text, name, tiles in told}

    def questions(self, hypotheses: Sequence[Hypothesis]) -> dict[Hashable, Question]:
        """Who played a set, if the counts hang on it. It is asked once for the same tiles, however often they lie."""
        best, *others = hypotheses
        questions: dict[Hashable, Question] = {}
        partings = [(self._parting(best, hyp), hyp) for hyp in others if hyp.state.left != best.state.left]
        for n in {n for n, _ in partings if n is not None and best.plays}:
            ours, rivals = best.verdicts[n], [hyp for parting, hyp in partings if parting == n]
            later = sum(verdict.fate is Fate.PLAYED for verdict in best.verdicts[n + 1 :])
            due = best.state.over or (later >= ASK_AFTER_LAYS and ours.clue.finished)
            if due and probability(hypotheses, rivals.__contains__) > ASK:
                settles = not best.with_rivals([hyp for hyp in others if hyp not in rivals]).guessed
                theirs = Rival(self._label(rivals[0].verdicts[n]), rivals[0].last, settles)
                text = logged.WHO_PLAYED(tiles=_spoken(ours.move.tiles))
                answers = Option(self._label(ours), settles=settles), theirs
                questions[in_order(ours.clue.tiles)] = Question(text, answers, self._places(ours.clue.lay))
        return questions

    def _parting(self, one: Hypothesis, other: Hypothesis) -> int | None:
        pairs = enumerate(zip(one.verdicts, other.verdicts, strict=True))
        return next((n for n, (a, b) in pairs if a is not b and self._label(a) != self._label(b)), None)

    def _label(self, verdict: Verdict) -> str:
        return self._names[verdict.move.seat] if verdict.fate is Fate.PLAYED else logged.NOBODY_OR_TAKEN_BACK()


def _is_likely(hypotheses: Sequence[Hypothesis], foul: Verdict) -> bool:
    """Every hypothesis counts that blames that seat for that lay, under whatever name, unless it may be half laid."""

    def blames(other: Verdict) -> bool:
        same = (other.clue.lay, other.move.seat) == (foul.clue.lay, foul.move.seat)
        return same and other.foul is not None and _is_ripe(other, other.foul)

    return probability(hypotheses, lambda hyp: any(map(blames, hyp.verdicts))) >= CALL


def _is_ripe(verdict: Verdict, foul: Foul) -> bool:
    """A set is judged once it is finished; sooner if more tiles could not mend it, or are unlikely to."""
    clue, to_beat = verdict.clue, verdict.before.to_beat
    if foul.code == "out_of_turn":
        return clue.last and clue.still  # if the table has played on, more likely we missed the lead
    if clue.finished or not clue.still or foul.code == "impossible":  # that rests on all the counts
        return clue.finished
    if (clue.in_pieces and foul.code == "not_a_set") or (not to_beat and (clue.in_pieces or not clue.brisk)):
        return False  # a lead may be of any length, and we do not know yet how this player lays one
    past_mending = len(clue.tiles) >= max(2, len(to_beat)) and not _could_grow(verdict)
    return past_mending or (foul.code == "too_low" and not clue.in_pieces)


def _may_excuse(hidden: set[int | None], verdict: Verdict, foul: Foul) -> bool:
    """Whether these players' hidden sets could make a foul none. A follower's only raises the set to beat."""
    return bool(hidden if foul.code == "out_of_turn" else hidden & {None, verdict.move.seat, verdict.before.holder})


def _could_grow(verdict: Verdict) -> bool:
    state, move = verdict.before._replace(turn=verdict.move.seat), verdict.move
    more = (tiles for count in (1, 2) for tiles in combinations_with_replacement(VALUES, count))
    return any(not breakers.check(state, move._replace(tiles=move.tiles + tiles)) for tiles in more)


def _spoken(tiles: Tiles) -> list[Piece]:
    return [logged.WILD() if tile == WILD else tile or logged.A_TILE() for tile in in_order(tiles)]
