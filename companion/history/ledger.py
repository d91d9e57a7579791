"""The fold over a match's log. It needs no rules: scores come from the tallies as they were written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import combinations

from companion.games.catalog import Game
from companion.games.core import Json
from companion.history.events import TABLE, Event
from companion.history.feats import Feats, feats_of
from companion.history.rounds import Call, Round, Step
from companion.history.standings import Standings, standings

BREAK_SECONDS = 600  # a longer silence is a break, and no part of the match's length
REVISION_SECONDS = 60  # the camera rewrites no more of the past than this
NOT_UNDONE = ("pause", "undo", "redo")
UPHELD = ("open", "taken_back", "stood")  # fouls that count against a player


class Clock:
    """How long a match took. A video file is watched faster than it was played, so its own time counts too."""

    def __init__(self) -> None:
        self._wall = self._video = 0.0
        self._at: datetime | None = None
        self._t: float | None = None

    def tick(self, event: Event) -> None:
        at = datetime.fromisoformat(event.at)
        if self._at and 0 <= (gap := (at - self._at).total_seconds()) <= BREAK_SECONDS:
            self._wall += gap
        self._at = at
        if event.t is not None:
            # A revision steps back a little and then forward again; a new video starts far back.
            if self._t is not None and -REVISION_SECONDS <= event.t - self._t <= BREAK_SECONDS:
                self._video += event.t - self._t
            self._t = event.t

    @property
    def seconds(self) -> float:
        return max(self._wall, self._video)


class Ledger:
    def __init__(self, game: Game, events: Iterable[Event] = ()) -> None:
        self.game = game
        self._load(list(events))

    def _load(self, events: list[Event]) -> None:
        self.events = events
        self.keys: dict[str, int] = {}
        self.undone: set[int] = set()
        self.undoable: list[int] = []
        self.redoable: list[int] = []
        self.acts_by_people: list[int] = []
        self._renamings: set[int] = set()  # deals that only put other names on a round that was played in
        self.clock = Clock()
        self.rounds: list[Round] = []
        self.seating: Json = {}
        self.paused = False
        self._finish: Json | None = None
        # These two are kept while nothing is written but the steps of a round in play.
        self._standings: Standings | None = None
        self._records: Json | None = None
        self._known_feats: dict[tuple[object, ...], list[Feats]] = {}
        self._of_round: defaultdict[int, list[Event]] = defaultdict(list)
        for event in events:
            self._track(event)
        for event in events:
            self._apply(event)

    def add(self, event: Event) -> None:
        revisited = list(self.act(event.data["act"])) if event.kind in ("undo", "redo") else []
        if any(old.kind == "deal" or "round" not in old.data for old in revisited):
            self._load([*self.events, event])
            return
        self.events.append(event)
        self._track(event)
        self._apply(event)
        for number in {old.data["round"] for old in revisited if old.data["round"] <= len(self.rounds)}:
            self._fold_again(number)

    def _fold_again(self, number: int) -> None:
        """One round alone, so that an undo is as quick late in a match as early."""
        later, seating, events = self.rounds[number:], self.seating, self._of_round[number]
        del self.rounds[number - 1 :]
        self._renamings -= {event.id for event in events}
        self._known_feats = {as_of: feats for as_of, feats in self._known_feats.items() if as_of[0] != number}
        for event in events:
            self._apply(event)
        self.rounds, self.seating = self.rounds + later, seating

    def rewind(self, length: int) -> None:
        """Forget events that could not be committed."""
        if length < len(self.events):
            self._load(self.events[:length])

    def _track(self, event: Event) -> None:
        """Who did what, and what of it is undone."""
        self.clock.tick(event)
        self._of_round[event.data.get("round", 0)].append(event)
        if event.kind == "deal":
            self.redoable.clear()
        if event.author != TABLE or event.id != event.act:
            return
        self.acts_by_people.append(event.id)
        if event.key is not None:
            self.keys[event.key] = event.id
        if event.kind == "undo":
            self.undoable.remove(event.data["act"])
            self.redoable.append(event.data["act"])
            self.undone.add(event.data["act"])
        elif event.kind == "redo":
            self.redoable.remove(event.data["act"])
            self.undoable.append(event.data["act"])
            self.undone.remove(event.data["act"])
        elif event.kind not in NOT_UNDONE and event.id > 1:  # the first act starts the match
            self.undoable.append(event.id)
            self.redoable.clear()

    def _apply(self, event: Event) -> None:
        kind, data, live = event.kind, event.data, event.act not in self.undone
        round_ = self.rounds[data["round"] - 1] if 0 < data.get("round", 0) <= len(self.rounds) else None
        if kind != "step" or (round_ and round_.tally):
            self._standings = self._records = None
        if kind == "step" and round_:
            step = Step(data.get("move"), data.get("patch"), event.t, "standing" in data, event.id, event.author)
            round_.add(step, data.get("before"), live)
            if live and "final" in data:
                round_.last_word = event.id
        elif not live:
            return
        elif kind == "seating":
            self.seating = data
        elif kind == "deal":
            self._deal(event, round_)
        elif kind == "pause":
            self.paused = data["paused"]
        elif kind == "finish":
            self._finish = data
        elif round_:
            _apply_to_round(round_, event)

    def _deal(self, event: Event, again: Round | None) -> None:
        players, setup = event.data["players"], event.data["setup"]
        if again and "joined" in event.data:
            again.make_room(event.id, event.data["joined"], players, setup)
        elif again:
            self._renamings |= {event.id} if again.played else set()
            again.redeal(players, setup)
        elif event.data["round"] == len(self.rounds) + 1:
            self.rounds.append(Round(self.game.rules, event.id, len(self.rounds) + 1, players, setup))
        self.seating = {key: value for key, value in self.seating.items() if key != "first"}  # it held for one deal

    def act(self, first: int) -> Iterator[Event]:
        for place in range(first - 1, len(self.events)):
            if self.events[place].act != first:
                return
            yield self.events[place]

    def is_renaming(self, event: int) -> bool:
        return event in self._renamings

    def is_consequence(self, event: Event) -> bool:
        """Whether this is the deal by which a corrected result changed who leads the next round."""
        first = self.events[event.act - 1].data
        stuck = first.get("patch") == {"stuck": True}  # how a deal ends a round that was left unfinished
        return event.kind == "deal" and first.get("round") == event.data["round"] - 1 and not stuck

    def by_people_since(self, seen: int) -> Iterator[Event]:
        """What people have entered, or undone, after their first so many acts."""
        for act in self.acts_by_people[seen:]:
            yield from self.act(act)
            if (first := self.events[act - 1]).kind in ("undo", "redo"):
                yield from self.act(first.data["act"])

    @property
    def next_undo(self) -> int | None:
        """The act that undo would take back. A deal stays once its round has been played in."""
        if not self.undoable:
            return None
        act = self.undoable[-1]
        if any("joined" in event.data for event in self.act(act)):  # the camera's later moves count on the new seats
            return act if all(event.author == TABLE for event in self.events[act:]) else None
        dealt = [e.data["round"] for e in self.act(act) if e.kind == "deal" and e.id not in self._renamings]
        played = any(later.played for number in dealt for later in self.rounds[number - 1 :])
        return None if played else act

    @property
    def next_redo(self) -> int | None:
        return self.redoable[-1] if self.redoable else None

    @property
    def players(self) -> list[str]:
        """Everyone who was dealt in, in the order in which they joined."""
        return list(dict.fromkeys(player for round_ in self.rounds for player in round_.players))

    @property
    def rules_now(self) -> Json:
        """A change of rules counts as soon as the round that is being played has ended."""
        last = self.rounds[-1]
        rules: Json = (self.seating["setup"] if last.tally else last.setup)["rules"]
        return rules

    @property
    def target(self) -> int:
        return int(self.rules_now["target"])

    def standings(self) -> Standings:
        carried = self.events[0].data.get("carried", {})
        self._standings = self._standings or standings(self.rounds, self.rules_now, carried, self._finish)
        return self._standings

    def race(self) -> list[dict[str, int]]:
        return self.standings().race

    @property
    def winners(self) -> list[str]:
        return self.standings().winners

    @property
    def finished(self) -> bool:
        """By the players, short of the target."""
        return self._finish is not None

    @property
    def over(self) -> bool:
        return self.finished or self.standings().decisive_round is not None

    def _feats(self) -> list[Feats]:
        """By place among `players`. A summary is made at every move, so finished rounds are gone through once."""
        feats = dict.fromkeys(self.players, Feats())
        for round_ in (round_ for round_ in self.rounds if round_.tally and round_.moves):
            as_of = round_.number, len(round_.written), len(round_.steps), len(round_.players), str(round_.tally)
            if as_of not in self._known_feats:
                self._known_feats[as_of] = feats_of(round_)
            for player, more in zip(round_.players, self._known_feats[as_of], strict=True):
                feats[player] = feats[player].plus(more)
        return list(feats.values())

    def _partners(self) -> list[list[int]]:
        """The pairs of places among `players` who were on one side in every round that they shared."""
        players, together = self.players, defaultdict(list)
        for round_ in self.rounds:
            teams = round_.setup.get("teams") and self.game.rules.view(round_.deal)["teams"]
            for (one, first), (other, second) in combinations(enumerate(round_.players), 2):
                pair = tuple(sorted(map(players.index, (first, second))))
                together[pair].append(any(one in team and other in team for team in teams or ()))
        return [list(pair) for pair, rounds in together.items() if all(rounds)]

    def summary(self) -> Json:
        """What lists and statistics need, so that they never read a log."""
        players, winners = self.players, self.winners
        fouls: dict[str, Counter[str]] = {player: Counter() for player in players}
        rounds_won = dict.fromkeys(players, 0)
        for round_ in self.rounds:
            for seat, player in enumerate(round_.players):
                rounds_won[player] += bool(round_.tally and seat in round_.tally["winners"])
                calls = (call for call in round_.fouls.values() if call.player == player)
                fouls[player].update(call.event.data["code"] for call in calls if call.status in UPHELD)
        self._records = self._records or {
            "partners": self._partners(),
            "feats": [list(feats._replace(seconds=round(feats.seconds))) for feats in self._feats()],
        }
        return {
            "players": players,
            "totals": list(self.race()[-1].values()),
            "winners": [players.index(winner) for winner in winners],
            "over": self.over,
            "rounds": sum(round_.tally is not None for round_ in self.rounds),
            "rounds_won": list(rounds_won.values()),
            "moves": sum(round_.moves for round_ in self.rounds),
            "fouls": [dict(counts) for counts in fouls.values()],
            "partners": self._records["partners"],
            "lowest_wins": bool(self.rules_now.get("lowest_wins")),
            "feats": self._records["feats"],
            "seconds": round(self.clock.seconds),
            "updated_at": self.events[-1].at,
        }


def _apply_to_round(round_: Round, event: Event) -> None:
    kind, data = event.kind, event.data
    if kind == "retract":
        for step in data["steps"]:
            round_.retract(step)
    elif kind == "foul":
        round_.fouls[event.id] = Call(event, player=dict(enumerate(round_.players)).get(data["move"]["seat"]))
    elif kind == "question":
        round_.questions[event.id] = Call(event)
    elif kind == "close":
        if call := round_.fouls.get(data["event"]) or round_.questions.get(data["event"]):
            call.closed = event
    elif kind == "note":
        round_.notes.append(event)
    elif kind == "doubt":
        round_.unsure = data["unsure"]
    elif kind == "tally":
        round_.tally = data["tally"]
