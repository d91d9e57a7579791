"""The table and its moves, for people."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from companion.games.core import WILD, Foul, Json, Piece, Remedy, spoken
from companion.games.skipbo.hinting import hint
from companion.games.skipbo.records import PENALTIES
from companion.games.skipbo.table import Action, Pass, Penalty, Place, State
from companion.language import Logged, logged, tr, translated


def view(state: State) -> Json:
    teams = sorted({side for side in state.sides if len(side) > 1})
    return {
        "turn": state.turn,
        "over": state.over,
        "time_called": state.time_called,
        "hint": hint(state),
        "away": sorted(state.away),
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
            kind: translated(label)
            for kind, label in PENALTIES.items()
            if state.rules.penalties and (teams or kind != "table_talk")
        },
        "reminders": [
            {"seat": seat, "text": tr("No drawing at the start of the next turn.")} for seat in sorted(state.no_draw)
        ],
    }


def describe(move: Action) -> str:
    if isinstance(move, Pass):
        return tr("passed, with no card to discard")
    if isinstance(move, Penalty):
        why = translated(PENALTIES[move.kind])
        return tr("took a penalty: {why}", why=why.lower() if why == PENALTIES[move.kind] else why)
    own_hand = move.source.kind == "hand" and move.giver == move.seat
    words = {
        "card": translated(spoken(move.card)),
        "from_source": _from(move.source, move.giver != move.seat),
        "target": _named(move.target, move.taker != move.seat),
    }
    if move.target.kind == "build":
        return tr("built {card} {from_source} on {target}", **words)
    if own_hand and move.target.kind == "discard":
        return tr("discarded {card} on {target}", **words)
    return tr("moved {card} {from_source} to {target}", **words)


def remedy(written: Mapping[str, Any], foul: Foul) -> Remedy:
    why = translated(foul.reason)
    if isinstance(foul.reason, Logged) and foul.reason.id == logged.PILE_NEEDS.id:  # the card is named once
        why = tr("That pile needs {needs}.", needs=translated(cast(str, foul.reason.values["needs"])))
    if "card" not in written:
        return Remedy(tr("Wait a moment"), why)
    number = written["card"]
    card = tr("the wild") if number == WILD else tr("that card") if number is None else tr("the {n}", n=number)
    if written["from"] == "stock":
        return Remedy(tr("Put {card} back on the stock", card=card), why)
    if written["from"] == "hand":
        return Remedy(tr("Take {card} back", card=card), why)
    return Remedy(tr("Put {card} back on its pile", card=card), why)


def _from(place: Place, foreign: bool) -> str:
    """Apart from `_named`, since German puts the two in different cases."""
    if place.kind == "build":
        return tr("from pile {n}", n=place.pile + 1)
    if place.kind == "discard":
        n = place.pile + 1
        return tr("from another player's discard pile {n}", n=n) if foreign else tr("from discard pile {n}", n=n)
    if place.kind == "stock":
        return tr("from another player's stock") if foreign else tr("from the stock")
    return tr("from another player's hand") if foreign else tr("from the hand")


def describe_patch(patch: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    said = []
    for fix in patch.get("stocks", ()):
        name = names[int(fix["seat"])]
        said += [tr("{name} has {n} left", name=name, n=fix["count"])] if "count" in fix else []
        said += [_shows(tr("{name}'s stock", name=name), [fix["top"]])] if "top" in fix else []
    for fix in patch.get("builds", ()):
        top, height = fix.get("top", fix.get("height")), fix.get("height")
        shows = _shows(tr("building pile {n}", n=fix["pile"]), [top] * (height != 0))
        said.append(shows if height in (top, None, 0) else tr("{shows}, as {n}", shows=shows, n=height))
    for fix in patch.get("discards", ()):
        pile = tr("{name}'s discard pile {n}", name=names[int(fix["seat"])], n=fix["pile"])
        said.append(_shows(pile, [fix["top"]] if "top" in fix else fix["cards"]))
    return said


def _shows(pile: str, cards: Sequence[Piece]) -> str:
    if not cards:
        return tr("{pile} is empty", pile=pile)
    return tr("{pile} shows {card}", pile=pile, card=translated(spoken(cards[-1])))


def _named(place: Place, foreign: bool) -> str:
    if place.kind == "build":
        return tr("pile {n}", n=place.pile + 1)
    if place.kind == "discard":
        n = place.pile + 1
        return tr("another player's discard pile {n}", n=n) if foreign else tr("discard pile {n}", n=n)
    if place.kind == "stock":
        return tr("another player's stock") if foreign else tr("the stock")
    return tr("another player's hand") if foreign else tr("the hand")
