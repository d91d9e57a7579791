"""A stored match for the history's pages: the whole of it, and one round frame by frame."""

from collections import defaultdict
from typing import Protocol

from companion.games.catalog import Game
from companion.games.core import Json
from companion.history.log.events import TABLE, Event
from companion.history.log.ledger import REVISION_SECONDS
from companion.history.log.rounds import Round
from companion.history.storage.failures import NotFound
from companion.history.views import labels
from companion.history.views.presenting import Presenter
from companion.language import phrase, tr, trn


class Archive(Protocol):
    """What these views need of the store, which lies above them."""

    def find(self, match_id: str) -> tuple[int, Game, str | None]: ...

    def review(self, match_id: str) -> Presenter: ...

    def review_round(self, match_id: str, round_number: int) -> Presenter: ...


def whole_match(store: Archive, match_id: str) -> Json:
    review = store.review(match_id)
    ledger, summary = review.ledger, review.ledger.summary()
    last = ledger.rounds[-1]
    return review.standings() | {
        "id": match_id,
        "deleted_at": store.find(match_id)[2],
        "seconds": summary["seconds"],
        "moves": summary["moves"],
        "rules": labels.house_rules(
            ledger.game, last.setup | {"rules": last.setup["rules"] | ledger.terms}, review.names(last.players)
        ),
        "rounds": [
            {"round": round_.number, "moves": round_.moves, "tally": review.tally(round_)}
            for round_ in ledger.rounds
            if round_.moves or round_.tally or round_.fouls
        ],
        "fouls": [review.foul(round_, call) for round_ in ledger.rounds for call in round_.fouls.values()],
        "questions": [review.question(round_, call) for round_ in ledger.rounds for call in round_.questions.values()],
        "corrections": [
            {"id": event.id, "at": event.at, "round": event.data.get("round"), "text": review.wording.act(event.id)}
            | {"undone": event.id in ledger.undone}
            for event in ledger.events
            if event.author == TABLE and event.id == event.act > 1 and _corrects(review, event)
        ],
        "pictures": review.picture_count,
    }


def _corrects(review: Presenter, first: Event) -> bool:
    """Whether an act by people changed the record, as against playing the game by tapping it in."""
    ledger = review.ledger
    act = [event for event in ledger.act(first.id) if not ledger.is_consequence(event)]
    kinds = {event.kind for event in act}
    if any(ledger.is_renaming(event.id) for event in act) or {"foul", "retract"} <= kinds:
        return True
    if kinds & {"seating", "deal", "foul", "note", "pause", "undo", "redo", "finish"}:  # an undone act is marked
        return False
    steps = [event.data for event in act if event.kind == "step"]
    if steps and "final" in steps[0]:  # ending a round corrects only a result that was there already
        results = (
            e for e in reversed(ledger.events[: first.id - 1]) if e.kind == "tally" and e.act not in ledger.undone
        )
        return bool(next((e.data["tally"] for e in results if e.data["round"] == steps[0]["round"]), None))
    tapped_in = len(steps) == 1 and "move" in steps[0] and not steps[0].keys() & {"before", "standing"}
    answered = first.data.get("how") in ("answered", "dismissed")
    return answered or not tapped_in or first.kind == "retract"


def replay(store: Archive, match_id: str, number: int) -> Json:
    """A frame for the deal, each step, each thing that the players were told, and the tally."""
    review = store.review_round(match_id, number)
    ledger = review.ledger
    if not 1 <= number <= len(ledger.rounds):
        raise NotFound(phrase("That match has no round {number}.", number=number))
    round_ = ledger.rounds[number - 1]
    players, told = review.names(round_.players), _told(review, round_)
    frames: list[Json] = []
    hint: Json | None = None
    for place, state in enumerate(round_.states):
        view = {"view": ledger.game.rules.view(state)}
        if place:
            step = round_.steps[place - 1]
            missed = hint if hint and step.move and step.move["seat"] == hint["seat"] != view["view"]["turn"] else None
            frames.append({"kind": "step"} | review.step(round_, step) | view | ({"missed": missed} if missed else {}))
        else:
            frames.append(
                {"kind": "deal", "text": tr("The deal: {name} opens", name=players[int(round_.setup["first"])])} | view
            )
        hint = view["view"].get("hint")  # if the next move ends the turn, this play was missed
        frames += told[place]  # these leave the table as it is, so they have no view of their own
    if tally := review.tally(round_):
        winners = [players[seat] for seat in tally["winners"]]
        won = trn("{names} won the round", "{names} won the round", len(winners), names=labels.together(winners))
        frames.append({"kind": "tally", "text": won if winners else tr("No score")} | tally)
    return {
        "id": match_id,
        "game": ledger.game.name,
        "started_at": ledger.started_at,
        "day_only": ledger.day_only,
        "round": number,
        "rounds": [other.number for other in ledger.rounds if other.moves or other.tally or other is round_],
        "players": players,
        "frames": frames,
    }


def _told(review: Presenter, round_: Round) -> dict[int, list[Json]]:
    """Fouls, questions and notes, by how many steps came before each."""
    told = [(call.event, review.foul(round_, call)) for call in round_.fouls.values()]
    told += [(call.event, review.question(round_, call)) for call in round_.questions.values()]
    told += [(note, review.note(round_, note)) for note in round_.notes]
    placed = defaultdict(list)
    for event, frame in sorted(told, key=lambda pair: pair[0].id):
        placed[_steps_before(round_, event)].append({"kind": event.kind} | frame)
    return placed


def _steps_before(round_: Round, event: Event) -> int:
    steps, place = round_.steps, len(round_.steps)
    while place and steps[place - 1].id > event.id:
        place -= 1
    # Steps that were rewritten afterwards have later ids, but the video's time still shows that they came first.
    while place < len(steps) and event.t is not None and (t := steps[place].t) is not None:
        if not 0 <= event.t - t <= REVISION_SECONDS:
            break
        place += 1
    # A foul is shown before the step that lets it stand.
    recent = range(max(0, place - 3), place)
    return next((n for n in recent if steps[n].standing and steps[n].move == event.data.get("move")), place)
