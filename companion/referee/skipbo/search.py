"""Keeps the likeliest few stories, and the recent past open to clues that come late."""

import logging
from collections.abc import Hashable, Iterator
from itertools import islice

from companion.games.skipbo import STOCK, Move
from companion.referee.skipbo import costs
from companion.referee.skipbo.explaining import Explainer
from companion.referee.skipbo.landings import MORE_CARDS, ONE_REACH_SECONDS
from companion.referee.skipbo.story import Clue, Entry, Story, is_face

MOST_STORIES = 24
RECENT_ENTRIES = 12
OPEN_CLUES = 40  # a late clue can still take its place among this many
ENDING_SECONDS = 6.0
RIVAL_SECONDS = 30.0  # a story that has not led for this long gives up its place
SHOWN_RIVALS = 4
log = logging.getLogger(__name__)


class Search:
    def __init__(self, story: Story) -> None:
        self.stories = [story]
        self._past: list[tuple[Clue, list[Story]]] = []  # each clue, with the stories as they were before it

    @property
    def best(self) -> Story:
        return self.stories[0]

    def add(self, clue: Clue) -> None:
        place = len(self._past)
        for n, (other, _) in reversed(list(enumerate(self._past))):
            if _comes_before(clue, other):
                place = n
            elif other.spot is not None or clue.when - other.when > ONE_REACH_SECONDS:  # a recent lull is no bar
                break
        self._go_through([clue, *(later.having_seen(clue) for later in self.rewind(place))])
        if clue.spot is not None and log.isEnabledFor(logging.DEBUG):
            log.debug("%.1f s: pile %d shows %s after %s", clue.when, clue.spot, clue.shown, clue.before)
            for story in self.stories[:SHOWN_RIVALS]:
                log.debug("  %+.1f %s", story.cost - self.best.cost, _ending(story))

    def amend(self, clue: Clue) -> None:
        """Work the stories out again with this clue in place of its earlier self, if that is still open."""
        place = next((n for n, (old, _) in enumerate(self._past) if old.serial == clue.serial), None)
        if place is not None:
            self._go_through([clue, *self.rewind(place)[1:]])

    def _go_through(self, clues: list[Clue]) -> None:
        for clue in clues:
            self._past.append((clue, self.stories))
            self.stories = _extended(self.stories, clue)
        del self._past[:-OPEN_CLUES]

    def rewind(self, place: int) -> list[Clue]:
        later = [clue for clue, _ in self._past[place:]]
        if later:
            self.stories = self._past[place][1]
            del self._past[place:]
        return later

    def forget_since(self, t: float) -> None:
        self.rewind(next((n for n, (clue, _) in enumerate(self._past) if clue.when >= t), len(self._past)))

    def fall_silent(self) -> None:
        """Nobody plays on, which speaks for a story in which the round is over. Its counts are then a guess."""
        if self.best.state.over:
            return
        ended = next((story for story in self.stories if story.state.over), None)
        if not ended or ended.cost - self.best.cost >= costs.SILENCE:
            ended = _out_by_our_count(self.best)
        if ended:
            self.stories = [ended._replace(doubts=frozenset(range(ended.state.players)))]

    def margin(self, foul: Entry) -> float:
        """How much dearer the best story without this foul is."""
        rivals = (story.cost for story in self.stories if not _tells_of(story, foul))
        return round(next(rivals, self.best.cost + costs.WIDTH) - self.best.cost, 6)

    def doubts(self) -> frozenset[int]:
        """The seats whose stock count we would not swear to."""
        doubted = self.best.doubts.union(*(_disputed(self.best, story) for story in self.stories[1:]))
        return frozenset(seat for seat in doubted if self.best.state.stocks[seat].left)


def _comes_before(clue: Clue, other: Clue) -> bool:
    """Times within one short reach are unsure, but a card leaves one pile before it lands on another."""

    def feeds(source: Clue, target: Clue) -> bool:
        passed = is_face(source.before) and source.shown != source.before == target.shown != target.before
        return passed and "back" in (source.shown, target.before)  # off a stock, or put back on one

    if clue.spot == other.spot:
        return False
    if abs(clue.when - other.when) < ONE_REACH_SECONDS and (feeds(clue, other) or feeds(other, clue)):
        return feeds(clue, other)
    return clue.when < other.when


def _ending(story: Story) -> str:
    """Its last few steps, for the log."""

    def told(entry: Entry) -> str:
        if not isinstance(move := entry.step, Move):
            return str(move)
        return f"seat {move.seat}: {move.card} {move.source} > {move.target}{' FOUL' if entry.foul else ''}"

    steps = [told(entry) for entry in islice(story.entries(), 2)][::-1]
    return "; ".join([*steps, *(f"{lift.card} in the air" for lift in story.lifts)])


def _out_by_our_count(story: Story) -> Story | None:
    """The story as a win, if only the sight of one more stock card than we had counted stands against that."""
    latest = story.latest_move()
    if not (latest and isinstance(latest.step, Move) and latest.step.source == STOCK):
        return None
    seat = latest.step.giver
    if not any(entry.note == MORE_CARDS and entry.t > latest.t - ENDING_SECONDS for entry in recent_entries(story)):
        return None
    out = story.adjusted({"stocks": [{"seat": seat, "count": 0}]}, Clue(latest.serial, latest.t))
    return out if story.state.stocks[seat].left == 1 and out.state.over else None


def recent_entries(story: Story) -> Iterator[Entry]:
    return islice(story.entries(), RECENT_ENTRIES)


def _tells_of(story: Story, foul: Entry) -> bool:
    return any(entry.foul and entry.same_foul(foul) for entry in recent_entries(story))


def _disputed(best: Story, rival: Story) -> set[int]:
    if rival.cost - best.cost >= costs.DISPUTED:
        return set()
    stocks = zip(best.state.stocks, rival.state.stocks, strict=True)
    return {seat for seat, (ours, theirs) in enumerate(stocks) if ours.left not in (0, theirs.left)}


def _ended_before(story: Story, t: float) -> bool:
    return story.state.over and story.last is not None and story.last.t < t


def _accounts(stories: list[Story], clue: Clue) -> list[Story]:
    """The likeliest distinct ways for the stories to go on, cheapest first."""
    explainer = Explainer(clue)
    results: list[tuple[Story, Story]] = []  # each with its parent
    for story in stories:
        if story.cost - costs.SOURCE_UNSEEN > explainer.limit:  # more than any refund
            break
        for result in explainer.explain(story):
            if result.cost < explainer.limit:
                explainer.limit = min(explainer.limit, result.cost + costs.WIDTH)
                results.append((result, story))
    if len(results) == len(stories) and all(result is parent for result, parent in results):
        return [stories[0]._replace(led=clue.when), *stories[1:]]
    results.sort(key=lambda pair: pair[0].cost)
    cheapest: dict[Hashable, Story] = {}
    for result, parent in results:
        if result.cost >= explainer.limit or len(cheapest) == MOST_STORIES:
            break
        cheapest.setdefault(result.key(), result._replace(led=clue.when) if parent is results[0][1] else result)
    return list(cheapest.values())


def _extended(stories: list[Story], clue: Clue) -> list[Story]:
    best, *rivals = _accounts(stories, clue) or stories
    # A story in which the round is over explains nothing further, so it must not be left to win by default.
    rivals = [story for story in rivals if not _ended_before(story, clue.when - ENDING_SECONDS)]
    for n, story in enumerate(rivals):
        if _disputed(best, story) and not story.disputes:  # this is about the score, so it gets its time anew
            rivals[n] = story._replace(led=clue.when, disputes=True)
        elif clue.when - story.led > RIVAL_SECONDS:
            best = best._replace(doubts=best.doubts | _disputed(best, story))
    best = best._replace(disputes=False) if best.disputes else best
    return [best, *(story for story in rivals if clue.when - story.led <= RIVAL_SECONDS)]
