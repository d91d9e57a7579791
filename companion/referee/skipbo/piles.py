"""What a change may mean at any kind of pile."""

from collections.abc import Iterator

from companion.games.core import Json
from companion.games.skipbo import HAND, STOCK, Move
from companion.referee.skipbo import costs
from companion.referee.skipbo.lifts import LATE_SECONDS
from companion.referee.skipbo.moves import Moves
from companion.referee.skipbo.story import TURN, Clue, Lift, Owed, Role, Story, card_of, source_of, target_of
from companion.sightings import Value

Shown = Value | None


class Piles(Moves):
    def __init__(self, clue: Clue) -> None:
        super().__init__(clue)
        self.spot = clue.spot or 0
        # For a pile that shows the same value as before: the costs of it being the same card, and of it being another.
        if clue.moved and clue.handled:
            self.idle, self.twin = (costs.TIDIED, costs.SAME_VALUE) if clue.rested else (costs.BRUSHED, costs.BRUSHED)
        else:
            passed_over = clue.trails and not clue.visits and not clue.hazy
            self.idle, self.twin = 0.0, costs.SAME_POSE + 2 * (not clue.rested) + costs.DETOUR * passed_over

    def _lift(self, story: Story, role: Role, shown: Shown, cost: float = 0.0, doubt: float | None = None) -> Story:
        turn, arms, off_turn = story.state.turn, self.clue.arms, costs.OFF_TURN * (TURN not in story.hazy)
        in_turn = 0.4 * arms[turn] + off_turn * (role.seat not in story.state.sides[turn])
        cost += min(in_turn, 0.4 * arms[role.seat] + off_turn)
        if doubt is None:
            doubt = self.clue.doubt + 0.5
        lift = Lift(
            role, card_of(story.top(role)), shown, self.clue.when, doubt, self.clue.misread, bool(self.clue.visits)
        )
        latest = story.latest_move()
        if latest and isinstance(latest.step, Move) and self.clue.when - latest.t < LATE_SECONDS and doubt > costs.FOUL:
            twin = latest.step.source == HAND and latest.step.card == lift.card
            cost += costs.COINCIDENCE * (twin and latest.step.seat in story.state.sides[role.seat])
        return story._replace(cost=story.cost + cost, lifts=(*story.lifts, lift))

    def _slid(self, story: Story, role: Role) -> Story:
        """The whole pile is being moved, and must turn up again soon."""
        story = story._replace(slid={**story.slid, self.spot: role}) if role.place == STOCK else story
        return story.placed(self.spot, None).owing(role, Owed(self.clue.when, 0)).plus(costs.SLID)

    def _put_back(self, story: Story, role: Role, shown: Shown) -> Iterator[Story]:
        lifted = [lift for lift in story.lifts if lift.role == role]
        if lifted and lifted[-1].card == shown and (self.clue.moved or shown != self.clue.before):
            yield story.without(lifted[-1]).plus(costs.PUT_BACK * (lifted[-1].doubt != costs.LOST))
        latest = story.latest_move()
        move = latest.step if latest and latest.foul else None
        if isinstance(move, Move) and move.target == HAND and source_of(move) == role and move.card == shown:
            yield self.undone(story, 0)
        played = latest.step if latest and not latest.foul and not lifted and shown != self.clue.before else None
        if isinstance(played, Move) and source_of(played) == role and played.card == shown:
            target = target_of(played)
            if story.spot_of(target) in {*self.clue.busy, *self.clue.came_from}:  # it has yet to show the take-back
                undone = self.undone(story, costs.TAKEN_BACK + costs.SOURCE_COVERED)
                yield undone.owing(target, Owed(self.clue.when, 0))

    def _as_it_lies(self, story: Story, role: Role, patch: Json, note: str) -> Iterator[Story]:
        """Give up explaining, and take the pile as it is."""
        expected = self.clue.hazy or role in story.hazy
        cost = costs.EXPECTED_LOSS if expected else costs.LOST
        if story.cost + cost < self.limit:
            hazy = story.hazy - {role} | ({TURN} if self.clue.hazy or not expected else set())
            lifts = tuple(lift for lift in story.lifts if lift.role != role)
            yield story._replace(hazy=hazy, lifts=lifts).adjusted(patch, self.clue, cost, note)
