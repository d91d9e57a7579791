"""Follows a round that has been taken up: clues go into the search, and play teaches the layout."""

import math
from collections import deque
from itertools import islice

from msgspec.structs import replace

from companion.games.skipbo import STOCK
from companion.language import logged
from companion.referee.interpreter import Findings
from companion.referee.odds import ASK, cost_of
from companion.referee.search import Search
from companion.referee.seating import Seating
from companion.referee.skipbo import zones
from companion.referee.skipbo.calls import Calls, Trust, recent_of
from companion.referee.skipbo.clues import Clue, Clues, arm_costs, inserted
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.explaining import explain
from companion.referee.skipbo.hypothesis import Hypothesis, Role, source_of, target_of
from companion.referee.skipbo.lifts import THINKING_SECONDS
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import Look, is_face
from companion.tracking.piles import Change, Piles

MOST_HYPOTHESES, MARGIN = 24, 13.0  # and the cost above the best at which one is dropped
RIVAL_SECONDS = 30.0  # a rival that has not led for this long is added to the best
ENDING_SECONDS = 6.0
OPEN_CLUES = 40  # a late clue can still take its place among this many
LEARNING_CLUES = 200  # after these, the round is too long to be refereed again
LULL_SECONDS = 0.5  # between checks on cards that are in the air
END_SECONDS = 4.0  # a win stays open to revision this long, and longer if it rests on a guess or has a rival
GATHER_SECONDS = 15.0
SILENCE_SECONDS = 25.0  # a table this quiet has probably finished its round
ANOTHERS_ARM = 2.3  # the cost above which an arm is no longer taken for that seat's
SETTLED_MOVES = 3  # a move that this many have followed is not revised any more, and may be learnt from


class Following:
    def __init__(self, piles: Piles, seating: Seating, names: list[str], full: int) -> None:
        self.clues, self.calls = Clues(piles, seating, full), Calls(names, self._places_of)
        self.is_done = self.gave_up = False  # the round has ended; the latter with no winner seen
        self._piles, self._seating = piles, seating
        self._changed = self._lulled = 0.0
        self._losses: deque[float] = deque()  # when piles vanished or were turned over
        self._learnt = 0  # the last clue that was learnt from
        self._judged: dict[int, tuple[int | None, int]] = {}  # by clue, the zone of a new pile and the seat of the arm

    def start(self, hyp: Hypothesis, trust: Trust, t: float) -> None:
        self.search = Search(replace(hyp, led=t), explain, MOST_HYPOTHESES, MARGIN, _thinned)
        self.trust, self._won, self._changed = trust, math.inf, t

    @property
    def best(self) -> Hypothesis:
        return self.search.best

    def follow(self, look: Look, changes: list[Change]) -> Findings | None:
        t, before = look.t, self.search.clues[-1:]
        changes = [*changes, *self.clues.update(look)]
        self._changed = t if changes or look.blind else self._changed
        for change in changes:
            self._add(change)
        if (clues := self.clues.with_unseen_builds(self.search.clues)) is not self.search.clues:
            self.search.weigh(clues)
        while self._losses and self._losses[0] < t - GATHER_SECONDS:
            self._losses.popleft()
        if self._won == math.inf and self._is_gathered():
            self.search.weigh([clue for clue in self.search.clues if clue.when < self._losses[0] - 1])
            self.is_done, self.gave_up = True, not self.best.state.over
            return self.calls.findings(self.search.hypotheses, t, False, final=True)
        if t - self._lulled > LULL_SECONDS and not look.blind and not self._piles.voting:
            self._lull(t)
        return self._findings(t) if self._lulled == t or changes or before != self.search.clues[-1:] else None

    def finish(self, t: float) -> Findings:
        for change in self._piles.flush(t):
            self._add(change)
        if self.best.lifts:
            self._weigh(self.clues.lull(t + THINKING_SECONDS)._replace(unseen=True))
        self._fall_silent(t)
        return self.calls.findings(self.search.hypotheses, t, self.trust.proven, final=self.best.state.over)

    def _add(self, change: Change) -> None:
        state = self.best.state  # a leaver's cards are theirs to clear away
        if state.away and zones.zone_of(self._seating, change.pile.mark) not in (None, CENTRE, *state.in_play):
            return
        if is_face(change.before) and not change.pile.face_up:
            self._losses.append(change.t)
        clue, in_play = self.clues.about(change), any(change.pile.number in h.roles for h in self.search.hypotheses)
        if in_play or change.pile.face_up or clue.is_a_draw or (change.before is None and min(clue.zones.values()) < 1):
            pile, arm = self.clues.witnessed[clue.number]
            seat = arm_costs(self._seating, pile.at, arm).index(0)
            self._judged[clue.number] = clue.zone if change.before is None else None, seat
            self._weigh(clue)

    def _weigh(self, clue: Clue) -> None:
        self.search.weigh(inserted(self.search.clues, clue))
        self.search.close_all_but(OPEN_CLUES)

    def _lull(self, t: float) -> None:
        self._lulled = t
        if t - self._changed > SILENCE_SECONDS:
            self._fall_silent(t)
        if any(hyp.lifts or any(owed.t < t for owed in hyp.owed.values()) for hyp in self.search.hypotheses):
            self._weigh(self.clues.lull(t))

    def _fall_silent(self, t: float) -> None:
        if not self.best.state.over and (over := _ended(self.search.hypotheses)):
            self.start(over, self.trust, t)

    def _is_gathered(self) -> bool:
        many = len(self._losses) > self.best.state.players + 1
        left = (pile for pile in self._piles.all if pile.face_up and pile.number in self.best.roles)
        return many and len(list(left)) <= 1  # one pile's going may be missed

    def _findings(self, t: float) -> Findings:
        best, tidying_up = self.best, sum(loss > t - 4 for loss in self._losses) > 3
        self.trust.update(best, t, excused=tidying_up or bool(best.uncertain) or best.state.over)
        findings = self.calls.findings(self.search.hypotheses, t, self.trust.proven and not tidying_up)
        self._won = min(self._won, t) if best.state.over and findings.last is best.last else math.inf
        rivalled = not all(hyp.state.over for hyp in self.search.hypotheses) and not self._is_gathered()
        doubted = any(doubt < cost_of(ASK) for doubt in best.doubts.values())
        self.is_done = t - self._won > END_SECONDS * (6 if rivalled else 3 if doubted else 1)
        return findings._replace(replay=self._learn())

    def _learn(self) -> bool:
        """From legal moves: whose piles and arms are where. Gives whether earlier clues would now read otherwise."""
        entry = next(islice(self.best.moves(), SETTLED_MOVES, None), None)
        if not entry or entry.clue <= self._learnt or entry.foul or entry.clue not in self.clues.witnessed:
            return False
        (pile, arm), seating, self._learnt = self.clues.witnessed[entry.clue], self._seating, entry.clue
        if arm is not None:
            seating.learn_arm(entry.move.seat, pile.at, arm)
        if target_of(entry.move).seat != CENTRE:
            zones.learn(seating, entry.move.seat, pile)
        for number, (zone, seat) in islice(self._judged.items(), 2 * OPEN_CLUES * (len(self._judged) < LEARNING_CLUES)):
            pile, arm = self.clues.witnessed[number]
            moved = zone is not None and zones.zone_of(seating, pile) not in (zone, None)
            if moved or arm_costs(seating, pile.at, arm)[seat] > ANOTHERS_ARM:
                return True
        return False

    def _places_of(self, roles: list[Role]) -> list[complex]:
        return [pile.at for pile in self._piles.all if self.best.roles.get(pile.number) in roles]


def _thinned(hypotheses: list[Hypothesis], clue: Clue) -> list[Hypothesis]:
    best, *rivals = hypotheses
    # One in which the round is over explains little further, so it must not be left to win by default.
    played_on = clue.when - ENDING_SECONDS if clue.pile else -math.inf
    rivals = [hyp for hyp in rivals if not (hyp.state.over and hyp.last and hyp.last.t < played_on)]
    stale = [hyp for hyp in rivals if clue.when - hyp.led > RIVAL_SECONDS]
    best = replace(best.with_rivals(stale) if stale else best, led=clue.when)
    return [best, *(hyp for hyp in rivals if hyp not in stale)]


def _ended(hypotheses: list[Hypothesis]) -> Hypothesis | None:
    """Nobody plays on, which speaks for the round being over. Its counts are then a guess."""
    best, latest = hypotheses[0], hypotheses[0].latest()
    over = [rival for rival in hypotheses if rival.state.over and rival.cost - best.cost < costs.SILENCE]
    last_but_one = latest and latest.move.source == STOCK and best.state.stocks[latest.move.giver].left == 1
    # Only the sight of one more stock card than we had counted may stand against it.
    recounts = (entry.t for entry in recent_of(best) if entry.note == logged.STOCK_HAS_MORE())
    if latest and last_but_one and not over and any(t > latest.t - ENDING_SECONDS for t in recounts):
        over = [best.adjusted(source_of(latest.move).patch(count=0), Clue(latest.clue, latest.t))]
    return over[0].doubting(costs.COUNT_GUESSED, *range(best.state.players)) if over and over[0].state.over else None
