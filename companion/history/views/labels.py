"""Dates, lengths and results in the words of the history's pages and commands."""

from collections.abc import Sequence
from datetime import datetime

from companion.games.catalog import Game
from companion.games.core import NO_TARGET, Json
from companion.language import ENGLISH, language, phrase, tr, translated, trn

FOUL_KINDS = {
    "round_over": phrase("Round over"),
    "out_of_turn": phrase("Out of turn"),
    "not_your_pile": phrase("Not your pile"),
    "not_on_top": phrase("Not on top"),
    "taken_into_hand": phrase("Taken into hand"),
    "stock_to_discard": phrase("Stock to discard"),
    "discard_to_discard": phrase("Discard to discard"),
    "too_many_piles": phrase("Too many piles"),
    "out_of_sequence": phrase("Out of sequence"),
    "house_rule": phrase("House rule"),
    "lead_must_play": phrase("Lead must play"),
    "not_a_set": phrase("Not a set"),
    "wrong_set": phrase("Wrong set"),
    "too_low": phrase("Too low"),
    "impossible": phrase("Impossible"),
}


def matches(number: int) -> str:
    return trn("{n} match", "{n} matches", number)


def rounds(number: int) -> str:
    return trn("{n} round", "{n} rounds", number)


def moves(number: int) -> str:
    return trn("{n} move", "{n} moves", number)


def pictures(number: int) -> str:
    return trn("{n} picture", "{n} pictures", number)


def day(at: str) -> str:
    local = datetime.fromisoformat(at).astimezone()
    if language.get() == ENGLISH:
        return f"{local.day} {local:%b %Y}"
    from babel.dates import format_date  # only now, so that the commands start quickly

    return format_date(local, "long", language.get())


def moment(at: str) -> str:
    return f"{day(at)}, {datetime.fromisoformat(at).astimezone():%H:%M}"


def began(match: Json) -> str:
    """No time of day is made up for a match that came with none."""
    return (day if match["day_only"] else moment)(match["started_at"])


def length(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return tr("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return tr("{minutes} min", minutes=minutes) if minutes else tr("under a minute")


def together(names: Sequence[str]) -> str:
    return tr("{some} and {last}", some=", ".join(names[:-1]), last=names[-1]) if len(names) > 1 else "".join(names)


def won(winners: Sequence[str]) -> str:
    return trn("{names} won", "{names} won", len(winners), names=together(winners))


def result(summary: Json) -> str:
    winners = [summary["players"][place] for place in summary["winners"]]
    if summary["waiting"]:
        return tr("not confirmed yet")
    return won(winners) if winners else tr("no winner") if summary["over"] else tr("unfinished")


def foul_kind(code: str) -> str:
    return translated(FOUL_KINDS.get(code, code))


def house_rules(game: Game, setup: Json, players: Sequence[str]) -> list[tuple[str, str]]:
    """How a round was set up, as labels and values."""
    listed = []
    if isinstance(stock := setup.get("stock"), list) and len(set(stock)) > 1:
        listed.append((tr("Stocks"), ", ".join(f"{name} {size}" for name, size in zip(players, stock, strict=True))))
    elif stock:
        listed.append((tr("Cards in each stock"), str(stock[0] if isinstance(stock, list) else stock)))
    if setup.get("teams"):
        teams = game.rules.choices(len(players))["teams"]
        listed.append((tr("Teams"), "; ".join(together([players[seat] for seat in team]) for team in teams)))
    for switch in game.switches:
        if switch.name == "target" and setup["rules"]["target"] == NO_TARGET:
            continue
        if switch.needs and not (setup | setup["rules"]).get(switch.needs):
            continue
        value = setup["rules"].get(switch.name, switch.default)
        said = (tr("Yes") if value else tr("No")) if isinstance(value, bool) else str(value)
        listed.append((translated(switch.label), said))
    return listed
