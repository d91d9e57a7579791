"""A match as JSON for pages and scripts, with names and words in place of ids."""

from collections.abc import Mapping

from companion.errors import BadInput
from companion.games.core import Json
from companion.history import words
from companion.history.events import Event
from companion.history.ledger import Ledger
from companion.history.players import Player
from companion.history.rounds import Call, Round, Step

RECENT_STEPS = 30  # a few turns: as far back as anyone remembers well enough to correct
RECENT_CALLS = 5
RULING_WORDS = {"stood": "Let a foul stand", "dismissed": "Dismissed a foul", "taken_back": "Took a foul back"}


class Presenter:
    def __init__(self, ledger: Ledger, people: Mapping[str, Player], pictures: Mapping[int, Json]) -> None:
        self.ledger = ledger
        self._rules = ledger.game.rules
        self._people = people
        self._pictures = pictures

    @property
    def picture_count(self) -> int:
        return sum(map(len, self._pictures.values()))

    def names(self, players: list[str]) -> list[str]:
        return [self._people[player].name for player in players]

    def snapshot(self) -> Json:
        ledger, current = self.ledger, self.ledger.rounds[-1]
        asked = [(round_, call) for round_ in ledger.rounds for call in round_.questions.values() if not call.closed]
        fouls = list(current.fouls.values())
        return self.standings() | {
            "version": len(ledger.events),
            "round": current.number,
            "players": self.names(current.players),
            "next_players": self.names(ledger.seating["players"]),
            "setup": current.setup,
            "next_setup": ledger.seating["setup"] | {"first": ledger.seating.get("first")},
            "view": self._rules.view(current.state),
            "moves": current.moves,
            "steps": [self.step(current, step) for step in current.steps[-RECENT_STEPS:]],
            "fouls": [self.foul(current, call) for call in fouls if not call.closed or call in fouls[-RECENT_CALLS:]],
            "questions": [self.question(round_, call) for round_, call in asked],
            "notes": [self.note(current, note) for note in current.notes[-RECENT_CALLS:]],
            "tally": self.tally(current),
            "paused": ledger.paused,
            "undo": self._offer(ledger.next_undo),
            "redo": self._offer(ledger.next_redo),
        }

    def standings(self) -> Json:
        ledger, race, winners = self.ledger, self.ledger.race(), self.ledger.winners
        tallied, seated = [round_ for round_ in ledger.rounds if round_.tally], ledger.rounds[-1].players
        return {
            "game": ledger.game.name,
            "title": ledger.game.title,
            "started_at": ledger.events[0].at,
            "target": ledger.target,
            "over": ledger.over,
            "winners": self.names(winners),
            "why": self._why_won(),
            "totals": [race[-1][player] for player in seated],
            "tallies": [self.tally(round_) for round_ in tallied],
            "standings": [
                {
                    "player": self._people[player].id,
                    "name": self._people[player].name,
                    "seat": seated.index(player) if player in seated else None,
                    "total": total,
                    "won": player in winners,
                    "points": [_points(round_, player) for round_ in tallied],
                    "race": [race[round_.number - 1][player] for round_ in tallied],
                }
                for player, total in race[-1].items()
            ],
        }

    def _why_won(self) -> str:
        """Said when the last round and the totals do not show it."""
        ledger, decisive = self.ledger, self.ledger.decisive_round
        if decisive and any(later.played for later in ledger.rounds[decisive:]):
            who = words.together(self.names(ledger.winners))
            how = f"reached {ledger.target} first, in round {decisive}" if ledger.target else f"won round {decisive}"
            return f"{who} {how}. The rounds after it do not change who won."
        return "The match was ended early, and the highest total wins." if ledger.winners and not decisive else ""

    def tally(self, round_: Round) -> Json | None:
        about = {"round": round_.number, "players": self.names(round_.players)}
        return round_.tally and about | round_.tally | {"pictures": self._pictures.get(round_.id, {})}

    def step(self, round_: Round, step: Step) -> Json:
        return {
            "id": step.id,
            "t": step.t,
            "author": step.author,
            "seat": step.move and step.move["seat"],
            "move": step.move,
            "patch": step.patch,
            "standing": step.standing,
            "text": self._step_words(round_, step),
        }

    def foul(self, round_: Round, call: Call) -> Json:
        data = call.event.data
        seat = round_.players.index(call.player) if call.player in round_.players else data["move"]["seat"]
        name = self._people[call.player].name if call.player else self._name(round_, seat)
        text = self._move_words(round_, data["move"], name)
        about = {"seat": seat, "name": name, "text": text, "status": call.status}
        return self._told(call.event) | data | about

    def question(self, round_: Round, call: Call) -> Json:
        labels = [option["label"] for option in call.event.data["options"]]
        answer = labels[call.closed.data["option"]] if call.closed and call.status == "answered" else None
        about = {"round": round_.number, "options": labels, "status": call.status, "answer": answer}
        return self._told(call.event) | {"text": call.event.data["text"]} | about

    def note(self, round_: Round, note: Event) -> Json:
        seat = note.data["seat"]
        name, text = None if seat is None else self._name(round_, seat), note.data["text"]
        return (
            self._told(note)
            | note.data
            | {"name": name, "text": f"{name}: {text}" if name and name not in text else text}
        )

    def _told(self, event: Event) -> Json:
        pictures = self._pictures.get(event.id, {})
        return {"id": event.id, "t": event.t, "at": event.at, "author": event.author, "pictures": pictures}

    def _offer(self, act: int | None) -> Json | None:
        return None if act is None else {"act": act, "text": self.act_words(act)}

    def act_words(self, act: int) -> str:
        """What people did, in a few words."""
        last = {event.kind: event.data for event in self.ledger.act(act) if not self.ledger.is_consequence(event)}
        for kind, verb in (("undo", "Undid"), ("redo", "Redid")):
            if kind in last:
                return f"{verb}: {self.act_words(last[kind]['act'])}"
        if "pause" in last:
            return "Paused" if last["pause"]["paused"] else "Played on"
        if "finish" in last:
            return "Ended the match"
        if "seating" in last:
            return f"Seated {', '.join(self.names(last['seating']['players']))}"
        if (first := self.ledger.events[act - 1]).kind == "deal" and self.ledger.is_renaming(act):
            return f"Gave round {first.data['round']} to {', '.join(self.names(first.data['players']))}"
        if "deal" in last:
            return f"Dealt round {last['deal']['round']}"
        number = next(iter(last.values()))["round"]
        if number > len(self.ledger.rounds):
            return f"A change to round {number}"
        return self._round_act_words(self.ledger.rounds[number - 1], last)

    def _round_act_words(self, round_: Round, last: dict[str, Json]) -> str:
        step, closed = last.get("step", {}), last.get("close", {})
        if "foul" in last and "retract" not in last:
            return f"Foul: {self._move_words(round_, last['foul']['move'])}"
        if closed.get("how") == "answered":
            asked = self.ledger.events[closed["event"] - 1].data
            return (
                f"Answered \u201c{asked['text']}\u201d with \u201c{asked['options'][closed['option']]['label']}\u201d"
            )
        if closed.get("how") in RULING_WORDS and (not step or "standing" in step or self._is_ruled(closed, last)):
            foul = self.ledger.events[closed["event"] - 1].data
            return f"{RULING_WORDS[closed['how']]}: {self._move_words(round_, foul['move'])}"
        new = self._step_words(round_, Step(step.get("move"), step.get("patch"))) if step else ""
        if "retract" in last:
            gone = self.ledger.events[last["retract"]["steps"][0] - 1].data
            old = self._step_words(round_, Step(gone.get("move"), gone.get("patch")))
            return f"Changed \u201c{old}\u201d to \u201c{new}\u201d" if new else f"Removed: {old}"
        return f"Added a missed move: {new}" if "before" in step and "move" in step else new or "A correction"

    def _is_ruled(self, closed: Json, last: dict[str, Json]) -> bool:
        """Whether a step came with a ruling, and is not the next move, which closes an open foul by itself."""
        return closed["how"] == "dismissed" or "retract" in last

    def _name(self, round_: Round, seat: int) -> str:
        return self._people[round_.players[int(seat)]].name if seat < len(round_.players) else f"Seat {seat + 1}"

    def _move_words(self, round_: Round, move: Json, name: str | None = None) -> str:
        try:
            did = self._rules.describe(self._rules.read_move(move, round_.deal))
        except BadInput:  # the round has been dealt again since, to other seats
            did = "played"
        return f"{name or self._name(round_, move['seat'])} {did}"

    def _step_words(self, round_: Round, step: Step) -> str:
        if step.patch is None:
            return self._move_words(round_, step.move)
        patch, parts = step.patch, []
        if "winner" in patch:
            parts.append(f"{self._name(round_, patch['winner'])} went out")
        elif patch.get("stuck"):
            return "The round ended unscored"
        if "turn" in patch:
            parts.append(f"the turn went to {self._name(round_, patch['turn'])}")
        for seat, count in enumerate(patch.get("left", ())):
            if count is not None and seat != patch.get("winner"):
                parts.append(f"{self._name(round_, seat)} has {count} left")
        names = [self._name(round_, seat) for seat in range(self.ledger.game.seats[-1])]
        said = "; ".join(parts + self._rules.describe_patch(patch, names)) or "the round was under way"
        return said if said.startswith(tuple(names)) else said[0].upper() + said[1:]


def _points(round_: Round, player: str) -> int | None:
    return round_.tally["points"][round_.players.index(player)] if round_.tally and player in round_.players else None


def report(ledger: Ledger) -> Json:
    """What `companion watch` prints: the last round in which anything happened, and all such as `rounds`."""
    played = [round_ for round_ in ledger.rounds if round_.moves or round_.fouls or round_.questions or round_.tally]
    race = ledger.race()
    rounds = [_round_report(ledger, round_, race[round_.number - 1]) for round_ in played or ledger.rounds[-1:]]
    return rounds[-1] | {"rounds": rounds}


def _round_report(ledger: Ledger, round_: Round, totals: dict[str, int]) -> Json:
    result = round_.tally or ledger.game.rules.outcome(round_.state)._asdict()
    return {
        "moves": [{"t": step.t} | step.move for step in round_.steps if step.move],
        "fouls": [
            {"t": call.event.t, "seat": call.event.data["move"]["seat"], "status": call.status}
            | {key: call.event.data[key] for key in ("code", "reason")}
            for call in round_.fouls.values()
        ],
        "questions": [{"t": call.event.t, "text": call.event.data["text"]} for call in round_.questions.values()],
        "notes": [{"t": note.t, "text": note.data["text"]} for note in round_.notes],
        **{key: list(result[key]) for key in ("winners", "left", "points")},
        "unsure": round_.unsure,
        "round": round_.number,
        "totals": [totals[player] for player in round_.players],
    }
