"""The fold over a match's log. Scores come from the tallies as they were written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import combinations

from companion.games.catalog import Game
from companion.games.core import NO_TARGET, Json
from companion.history.log.events import TABLE, Event
from companion.history.log.feats import Feats, feats_of
from companion.history.log.rounds import Call, Count, Round, Step, replaced
from companion.history.log.standings import Finish, Sheet, Standings, standings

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
        self._revisits: set[int] = set()  # acts that undo or redo another
        self.clock = Clock()
        self.rounds: list[Round] = []
        self.seating: Json = {}
        self.paused = False
        self._source: Json | None = None  # where an old score came from
        self._carried: dict[str, int] = {}
        self._finish: Finish | None = None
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
        later, events = self.rounds[number:], self._of_round[number]
        kept = self.seating, self._carried, self._finish
        del self.rounds[number - 1 :]
        self._renamings -= {event.id for event in events}
        self._known_feats = {as_of: feats for as_of, feats in self._known_feats.items() if as_of[0] != number}
        for event in events:
            self._apply(event)
        self.rounds += later
        self.seating, self._carried, self._finish = kept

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
        if event.kind in ("undo", "redo"):
            self._revisits.add(event.id)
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
                round_.add_word(event.id, data)
        elif not live:
            return
        elif kind == "seating":
            self.seating = data
            self._carried = data.get("carried", self._carried)
        elif kind == "deal":
            self._deal(event, round_)
        elif kind == "source":
            self._source = data
        elif kind == "pause":
            self.paused = data["paused"]
        elif kind == "finish":
            self._finish = Finish(data.get("winners"), standings(self.sheet).race[-1])
        elif kind == "tally" and round_:
            round_.add_tally(data["tally"], revisited=event.act in self._revisits)
        elif round_:
            _apply_to_round(round_, event)

    def _deal(self, event: Event, again: Round | None) -> None:
        players, setup = event.data["players"], event.data["setup"]
        if not (again and (again.played or "joined" in event.data)):  # the opener was chosen for this one deal
            self.seating = {key: value for key, value in self.seating.items() if key != "first"}
        if again and "joined" in event.data:
            again.make_room(event.id, event.data["joined"], players, setup)
        elif again:
            self._renamings |= {event.id} if again.played else set()
            heirs = replaced(again.players, players) if again.played or "renamed" in event.data else {}
            again.redeal(players, setup)
            self._hand_on({old: new for old, new in heirs.items() if old not in self.players})
        elif event.data["round"] == len(self.rounds) + 1:
            self.rounds.append(Round(self.game.rules, event.id, len(self.rounds) + 1, players, setup))

    def _hand_on(self, heirs: dict[str, str]) -> None:
        """No round has these wrong names any more, so what stood under them goes to the right ones."""

        def moved(totals: dict[str, int]) -> dict[str, int]:
            sums: Counter[str] = Counter()
            for player, total in totals.items():
                sums[heirs.get(player, player)] += total
            return dict(sums)

        self._carried = moved(self._carried)
        if self._finish and (winners := self._finish.winners):
            self._finish = Finish(list(moved(dict.fromkeys(winners, 0))), moved(self._finish.totals))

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
        ended = {e.data["round"] for e in self.act(act) if "final" in e.data}  # dealt and scored in one go
        later = (round_ for number in dealt for round_ in self.rounds[number - 1 :])
        return None if any(r.moves or (r.tally and r.number not in ended) for r in later) else act

    @property
    def next_redo(self) -> int | None:
        return self.redoable[-1] if self.redoable else None

    @property
    def started_at(self) -> str:
        return str(self._source["started_at"]) if self._source else self.events[0].at

    @property
    def day_only(self) -> bool:
        """Whether its time of day is not known. A day alone is stored as noon."""
        if self._source:
            return bool(self._source["day_only"])
        return datetime.fromisoformat(self.started_at).astimezone().time() == time(12)

    @property
    def players(self) -> list[str]:
        """Everyone who was dealt in, in the order in which they joined."""
        return list(dict.fromkeys(player for round_ in self.rounds for player in round_.players))

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.rounds, self.seating["setup"]["rules"], self._carried, self._finish)

    def standings(self) -> Standings:
        self._standings = self._standings or standings(self.sheet)
        return self._standings

    @property
    def terms(self) -> Json:
        """The switches that say how the match is won. A lower target waits for the end of the round in play."""
        last, rules = self.rounds[-1], self.seating["setup"]["rules"]
        target = rules["target"] if last.tally else max(rules["target"], last.setup["rules"]["target"])
        return {"target": target, "rounds": rules.get("rounds", 0), "lowest_wins": self.standings().lowest_wins}

    @property
    def target(self) -> int:
        """0 if only a number of rounds is played."""
        return int(self.terms["target"]) % NO_TARGET

    def race(self) -> list[dict[str, int]]:
        return self.standings().race

    def asked_about_the_win(self) -> list[Call]:
        return [call for round_ in self.rounds for call in round_.questions.values() if "winners" in call.event.data]

    @property
    def waiting(self) -> list[Call]:
        """The open question, if any, of whether the scores are right. Until it is closed, nobody has won."""
        return [call for call in self.asked_about_the_win() if not call.closed]

    @property
    def winners(self) -> list[str]:
        return [] if self.waiting else self.standings().leaders

    @property
    def finished(self) -> bool:
        """By the players, short of the target."""
        return self._finish is not None

    @property
    def over(self) -> bool:
        return self.standings().end is not None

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
        players, standing, tallies = self.players, self.standings(), [r.tally for r in self.rounds if r.tally]
        fouls: dict[str, Counter[str]] = {player: Counter() for player in players}
        rounds_won, rounds_played = dict.fromkeys(players, 0), dict.fromkeys(players, 0)
        for round_ in self.rounds:
            for seat, player in enumerate(round_.players):
                if round_.tally and round_.tally.winners:
                    rounds_won[player] += seat in round_.tally.winners
                    rounds_played[player] += seat not in round_.tally.away
                calls = (call for call in round_.fouls.values() if call.player == player)
                fouls[player].update(call.event.data["code"] for call in calls if call.status in UPHELD)
        self._records = self._records or {
            "partners": self._partners(),
            "feats": [list(feats._replace(seconds=round(feats.seconds))) for feats in self._feats()],
        }
        return {
            "players": players,
            "totals": list(self.race()[-1].values()),
            "winners": [players.index(winner) for winner in self.winners],
            "places": list(standing.places.values()),
            "absent": [players.index(player) for player in standing.absent],
            "over": self.over,
            "waiting": bool(self.waiting),
            "empty": not (standing.leaders or any(r.moves or r.fouls or r.scorers for r in self.rounds)),
            "rounds": len(tallies),
            "unchecked": sum(tally.scored and not tally.checked for tally in tallies),
            "rounds_played": list(rounds_played.values()),
            "rounds_won": list(rounds_won.values()),
            "moves": sum(round_.moves for round_ in self.rounds),
            "fouls": [dict(counts) for counts in fouls.values()],
            "partners": self._records["partners"],
            "lowest_wins": standing.lowest_wins,
            "feats": self._records["feats"],
            "seconds": round(self.clock.seconds),
            "day_only": self.day_only,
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
    elif kind == "count":
        round_.add_count(data["seat"], Count(data["left"], event.author))
