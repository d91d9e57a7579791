"""Dates, lengths and results in the words of the history's pages and commands."""

from collections.abc import Sequence
from datetime import datetime

from companion.catalog import Game
from companion.games.core import Json


def count(number: int, thing: str, things: str | None = None) -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def day(at: str) -> str:
    local = datetime.fromisoformat(at).astimezone()
    return f"{local.day} {local:%b %Y}"


def moment(at: str) -> str:
    return f"{day(at)}, {datetime.fromisoformat(at).astimezone():%H:%M}"


def length(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min" if minutes else "under a minute"


def together(names: Sequence[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def result(summary: Json) -> str:
    winners = [summary["players"][place] for place in summary["winners"]]
    return f"{together(winners)} won" if winners else "no winner" if summary["over"] else "unfinished"


def foul_kind(code: str) -> str:
    return code.replace("_", " ").capitalize()


def house_rules(game: Game, setup: Json, players: Sequence[str]) -> list[tuple[str, str]]:
    """How a round was set up, as labels and values."""
    listed = []
    if isinstance(stock := setup.get("stock"), list) and len(set(stock)) > 1:
        listed.append(("Stocks", ", ".join(f"{name} {size}" for name, size in zip(players, stock, strict=True))))
    elif stock:
        listed.append(("Cards in each stock", str(stock[0] if isinstance(stock, list) else stock)))
    if setup.get("teams"):
        teams = game.rules.choices(len(players))["teams"]
        listed.append(("Teams", "; ".join(together([players[seat] for seat in team]) for team in teams)))
    for switch in game.switches:
        if switch.needs and not (setup | setup["rules"]).get(switch.needs):
            continue
        value = setup["rules"].get(switch.name, switch.default)
        listed.append((switch.label, ("Yes" if value else "No") if isinstance(value, bool) else str(value)))
    return listed
