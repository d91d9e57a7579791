"""How the seating for the next deal follows from the one before it, as people come, go and change places.

A seating is the data of a `seating` event. While somebody is missing from it, it keeps the seating that people had
`planned`, so that the teams and the stock sizes are there again when they come back.
"""

from collections.abc import Mapping, Sequence

from companion.games.core import Json, Rules


def reseated(rules: Rules, old: Json, players: Sequence[str], switches: Json, chosen: Json) -> Json:
    """`chosen` may hold `stock` and `teams`. What it leaves open stays, as far as a table of this size can have it."""
    plan = old.get("planned") or {key: old[key] for key in ("players", "setup") if key in old}
    kept = _stocks(rules, plan, players) | _teams(rules, old, plan, players)
    seating: Json = {"players": list(players), "setup": {"players": len(players), "rules": switches} | kept | chosen}
    as_planned = bool(seating["setup"].get("teams")) == ("teams" in kept) and _sizes(seating) == _sizes(
        {"players": players, "setup": kept}
    )
    return seating | ({"planned": plan} if as_planned and set(plan.get("players", ())) - set(players) else {})


def _sizes(seating: Json) -> dict[str, object]:
    stock, players = seating["setup"].get("stock"), seating["players"]
    return dict(zip(players, stock if isinstance(stock, list) else [stock] * len(players), strict=False))


def _stocks(rules: Rules, plan: Json, players: Sequence[str]) -> Json:
    if not (offered := rules.choices(len(players)).get("stock")):
        return {}
    usual, stock = offered["default"], plan.get("setup", {}).get("stock")
    if stock is None or stock == rules.choices(len(plan["players"]))["stock"]["default"]:
        return {"stock": usual}
    crowded = len(players) > len(plan["players"])  # the deck may not be enough for bigger stocks than usual
    if not isinstance(stock, list):
        return {"stock": min(stock, usual) if crowded else stock}
    sizes = dict(zip(plan["players"], stock, strict=True))
    own = [sizes.get(player, min(max(stock), usual)) for player in players]
    return {"stock": [min(size, usual) for size in own] if crowded else own}


def _teams(rules: Rules, old: Json, plan: Json, players: Sequence[str]) -> Json:
    teams = rules.choices(len(players)).get("teams")
    all_back = set(players) == set(plan.get("players", ())) and plan["setup"].get("teams")
    return {"teams": teams} if teams and (all_back or old.get("setup", {}).get("teams")) else {}


def with_player(seating: Json, player: str, before_them: Sequence[str]) -> list[str]:
    """Back in their planned place, or else next to the nearest of those who sit `before_them` now."""
    players: list[str] = seating["players"]
    planned = seating.get("planned", {}).get("players", ())
    if player in planned and [other for other in planned if other in players] == players:
        return [other for other in planned if other in players or other == player]
    seat = next((players.index(other) + 1 for other in reversed(before_them) if other in players), 0)
    return [*players[:seat], player, *players[seat:]]


def renamed(seating: Json, names: Mapping[str, str]) -> Json:
    """With players put in the place of others, unless they have a seat already."""
    players = [old if names.get(old) in seating["players"] else names.get(old, old) for old in seating["players"]]
    planned: Json = {"planned": renamed(seating["planned"], names)} if "planned" in seating else {}
    return seating | {"players": players} | planned
