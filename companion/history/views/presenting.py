"""A match as JSON for pages and scripts, with names and words in place of ids."""

from collections.abc import Mapping
from typing import cast

from companion.games.core import Foul, Json
from companion.history.log.events import Event
from companion.history.log.ledger import Ledger
from companion.history.log.results import final_table
from companion.history.log.rounds import Call, Round, Step
from companion.history.storage.players import Player
from companion.history.views.sentences import Wording
from companion.language import Logged, from_log, translated

RECENT_STEPS = 30  # a few turns: as far back as anyone remembers well enough to correct
RECENT_CALLS = 5


class Presenter:
    def __init__(self, ledger: Ledger, people: Mapping[str, Player], pictures: Mapping[int, Json]) -> None:
        self.ledger = ledger
        self._rules = ledger.game.rules
        self._people = people
        self._pictures = pictures
        self.wording = Wording(ledger, people)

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
            "view": self._rules.view(final_table(current)),
            "away": list(self._rules.outcome(current.state).away),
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
        ledger, standing, race, winners = self.ledger, self.ledger.standings(), self.ledger.race(), self.ledger.winners
        tallied, seated = [round_ for round_ in ledger.rounds if round_.tally], ledger.rounds[-1].players
        return {
            "game": ledger.game.name,
            "title": ledger.game.title,
            "started_at": ledger.started_at,
            "day_only": ledger.day_only,
            "target": ledger.target,
            "most_rounds": ledger.terms["rounds"],
            "lowest_wins": standing.lowest_wins,
            "over": ledger.over,
            "winners": self.names(winners),
            "waiting": next((call.event.id for call in ledger.waiting), None),
            "why": self.wording.why_won(),
            "totals": [race[-1][player] for player in seated],
            "tallies": [self.tally(round_) for round_ in tallied],
            "standings": [
                {
                    "player": self._people[player].id,
                    "name": self._people[player].name,
                    "seat": seated.index(player) if player in seated else None,
                    "total": total,
                    "carried": standing.carried.get(player, 0),
                    "place": standing.places[player],
                    "won": player in winners,
                    "points": [_points(round_, player) for round_ in tallied],
                    "race": [race[round_.number - 1][player] for round_ in tallied],
                }
                for player, total in race[-1].items()
            ],
        }

    def tally(self, round_: Round) -> Json | None:
        if not round_.tally:
            return None
        about = {"round": round_.number, "players": self.names(round_.players), "setup": round_.setup}
        said = {
            "working": self.wording.working(round_, round_.tally),
            "recount": self.wording.recount(round_, round_.tally),
        }
        return about | round_.tally._asdict() | said | {"pictures": self._pictures.get(round_.id, {})}

    def step(self, round_: Round, step: Step) -> Json:
        return {
            "id": step.id,
            "t": step.t,
            "author": step.author,
            "seat": step.move and step.move["seat"],
            "move": step.move,
            "patch": step.patch,
            "standing": step.standing,
            "text": self.wording.step(round_, step),
            "pictures": self._pictures.get(step.id, {}),
        }

    def foul(self, round_: Round, call: Call) -> Json:
        data = call.event.data
        seat = round_.players.index(call.player) if call.player in round_.players else data["move"]["seat"]
        name = self._people[call.player].name if call.player else self.wording.name(round_, seat)
        text = self.wording.move(round_, data["move"], name)
        about = {"seat": seat, "name": name, "text": text, "status": call.status, "reason": translated(data["reason"])}
        reason = cast(Logged, from_log(data["reason"]))  # or old plain text, which a remedy only repeats
        remedy = self._rules.remedy(data["move"], Foul(data["code"], reason))
        return self._told(call.event) | data | about | {"remedy": remedy._asdict()}

    def question(self, round_: Round, call: Call) -> Json:
        labels = [translated(option["label"]) for option in call.event.data["options"]]
        answer = labels[call.closed.data["option"]] if call.closed and call.status == "answered" else None
        about: Json = {"round": round_.number, "options": labels, "status": call.status, "answer": answer}
        about["seat"] = call.event.data.get("seat")  # whose count is asked for
        return self._told(call.event) | {"text": translated(call.event.data["text"])} | about

    def note(self, round_: Round, note: Event) -> Json:
        seat = note.data["seat"]
        name, text = None if seat is None else self.wording.name(round_, seat), translated(note.data["text"])
        return (
            self._told(note)
            | note.data
            | {"name": name, "text": f"{name}: {text}" if name and name not in text else text}
        )

    def _told(self, event: Event) -> Json:
        pictures = self._pictures.get(event.id, {})
        return {"id": event.id, "t": event.t, "at": event.at, "author": event.author, "pictures": pictures}

    def _offer(self, act: int | None) -> Json | None:
        return None if act is None else {"act": act, "text": self.wording.act(act)}


def _points(round_: Round, player: str) -> int | None:
    return round_.tally.points[round_.players.index(player)] if round_.tally and player in round_.players else None


def report(ledger: Ledger) -> Json:
    """What `companion watch` prints: the last round in which anything happened, and all such as `rounds`."""
    played = [round_ for round_ in ledger.rounds if round_.moves or round_.fouls or round_.questions or round_.tally]
    race = ledger.race()
    rounds = [_round_report(ledger, round_, race[round_.number - 1]) for round_ in played or ledger.rounds[-1:]]
    return rounds[-1] | {"rounds": rounds}


def _round_report(ledger: Ledger, round_: Round, totals: dict[str, int]) -> Json:
    tally = round_.tally
    result = (tally or ledger.game.rules.outcome(round_.state))._asdict()
    return {
        "moves": [{"t": step.t} | step.move for step in round_.steps if step.move],
        "fouls": [
            {"t": call.event.t, "seat": call.event.data["move"]["seat"], "status": call.status}
            | {"code": call.event.data["code"], "reason": from_log(call.event.data["reason"])}
            for call in round_.fouls.values()
        ],
        "questions": [
            {"t": call.event.t, "text": from_log(call.event.data["text"])} for call in round_.questions.values()
        ],
        "notes": [{"t": note.t, "text": from_log(note.data["text"])} for note in round_.notes],
        **{key: list(result[key]) for key in ("winners", "left", "points")},
        "unsure": tally.unsure if tally else round_.unsure,
        "checked": bool(tally and tally.checked),
        "round": round_.number,
        "totals": [totals[player] for player in round_.players],
    }
