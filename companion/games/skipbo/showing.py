"""The table and its moves, for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.games.core import Json, spoken
from companion.games.skipbo.records import PENALTIES
from companion.games.skipbo.table import Action, Pass, Penalty, Place, State


def view(state: State) -> Json:
    teams = sorted({side for side in state.sides if len(side) > 1})
    return {
        "turn": state.turn,
        "over": state.over,
        "left": [stock.left for stock in state.stocks],
        "builds": [{"height": pile.height, "top": pile.top, "needs": pile.needs} for pile in state.builds],
        "completed": state.completed,
        "seats": [
            {
                "stock": {"count": stock.left, "top": stock.top},
                "discards": [list(pile) for pile in state.discards[seat]],
                "no_draw": seat in state.no_draw,
            }
            for seat, stock in enumerate(state.stocks)
        ],
        "teams": [list(team) for team in teams] or None,
        "skipped": state.skipped,
        "penalties": {
            kind: label
            for kind, label in PENALTIES.items()
            if state.rules.penalties and (teams or kind != "table_talk")
        },
        "reminders": [
            {"seat": seat, "text": "No drawing at the start of the next turn."} for seat in sorted(state.no_draw)
        ],
    }


def describe(move: Action) -> str:
    if isinstance(move, Pass):
        return "passed, with no card to discard"
    if isinstance(move, Penalty):
        return f"took a penalty: {PENALTIES[move.kind].lower()}"
    card = spoken(move.card)
    source = _named(move.source, move.giver != move.seat)
    target = _named(move.target, move.taker != move.seat)
    if move.target.kind == "build":
        return f"built {card} from {source} on {target}"
    if source == "the hand" and move.target.kind == "discard":
        return f"discarded {card} on {target}"
    return f"moved {card} from {source} to {target}"


def describe_patch(patch: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    said = []
    for fix in patch.get("stocks", ()):
        facts = [f"has {fix['count']} left"] if "count" in fix else []
        facts += [f"shows {spoken(fix['top'])}"] if "top" in fix else []
        said.append(f"{names[int(fix['seat'])]}'s stock {' and '.join(facts) or 'is as it was'}")
    for fix in patch.get("builds", ()):
        top, height = fix.get("top", fix.get("height")), fix.get("height")
        shows = f"shows {spoken(top)}" + f", as {height}" * (height not in (top, None))
        said.append(f"building pile {fix['pile']} {'is empty' if height == 0 else shows}")
    for fix in patch.get("discards", ()):
        cards = [fix["top"]] if "top" in fix else fix["cards"]
        shows = f"shows {spoken(cards[-1])}" if cards else "is empty"
        said.append(f"{names[int(fix['seat'])]}'s discard pile {fix['pile']} {shows}")
    return said


def _named(place: Place, foreign: bool) -> str:
    if place.kind == "build":
        return f"pile {place.pile + 1}"
    if place.kind == "discard":
        return "another player's " * foreign + f"discard pile {place.pile + 1}"
    return f"another player's {place.kind}" if foreign else f"the {place.kind}"
