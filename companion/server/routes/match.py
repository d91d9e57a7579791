"""Following a match, starting one, and the players' last word on it."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import Conflict, NotFound

from companion import catalog
from companion.games import fields
from companion.games.core import Json
from companion.history import Match
from companion.history.database import Damaged
from companion.history.events import TABLE
from companion.server.asking import body, live_table, no_body
from companion.server.guards import is_television
from companion.server.stale import refuse_if_stale
from companion.server.television import for_watching

routes = Blueprint("match", __name__, url_prefix="/api")

Asked = Mapping[str, Any]
SEATING = ("stock", "teams", "first")
OFFERED_MATCHES = 5  # unfinished ones; the rest are in the history
MOST_ROUNDS = 100_000
need = fields.required


def _seating(asked: Asked) -> Json:
    return {name: asked[name] for name in SEATING if name in asked}


def _round(asked: Asked) -> int | None:
    return None if asked.get("round") is None else fields.whole(asked["round"], "round", 1, MOST_ROUNDS)


def _sure(asked: Asked) -> bool | None:
    return fields.flag(asked["sure"], "sure") if "sure" in asked else None


def _end_round(match: Match, asked: Asked, key: str | None) -> None:
    points, how = asked.get("points"), {name: fields.flag(asked.get(name, False), name) for name in ("time", "last")}
    if points is not None and "winner" not in asked:
        winner = _best_seat(fields.listed(points, "points"), bool(match.setup["rules"].get("lowest_wins")))
    else:
        winner = None if how["time"] else need(asked, "winner")
    left, number = asked.get("left"), _round(asked)
    match.end_round(winner, left, points=points, sure=_sure(asked), round_number=number, key=key, **how)


def _best_seat(points: Sequence[Any], lowest: bool) -> int | None:
    numbers = [number for number in points if isinstance(number, int | float)]
    return points.index(min(numbers) if lowest else max(numbers)) if any(numbers) else None


def _seat(match: Match, asked: Asked, key: str | None) -> None:
    match.seat(need(asked, "players"), rules=asked.get("rules"), key=key, **_seating(asked))


# Each command's keys, and what it does.
COMMANDS: dict[str, tuple[str, Callable[[Match, Asked, str | None], object]]] = {
    "play": ("move", lambda match, asked, key: match.enter(need(asked, "move"), key=key)),
    "insert": (
        "move before",
        lambda match, asked, key: match.insert(need(asked, "move"), asked.get("before"), key=key),
    ),
    "fix": ("step move", lambda match, asked, key: match.fix(need(asked, "step"), need(asked, "move"), key=key)),
    "adjust": ("patch sure", lambda match, asked, key: match.adjust(need(asked, "patch"), sure=_sure(asked), key=key)),
    "rule": ("foul how", lambda match, asked, key: match.rule_on(need(asked, "foul"), need(asked, "how"), key=key)),
    "answer": (
        "question option",
        lambda match, asked, key: match.answer(need(asked, "question"), need(asked, "option"), key=key),
    ),
    "undo": ("act", lambda match, asked, key: match.undo(asked.get("act"), key=key)),
    "redo": ("act", lambda match, asked, key: match.redo(asked.get("act"), key=key)),
    "pause": ("paused", lambda match, asked, key: match.pause(need(asked, "paused"), key=key)),
    "end-round": ("winner left round points sure time last", _end_round),
    "deal": ("first", lambda match, asked, key: match.deal(author=TABLE, key=key, first=asked.get("first"))),
    "seat": ("players stock teams first rules", _seat),
    "names": (
        "players round",
        lambda match, asked, key: match.rename_seats(need(asked, "players"), _round(asked), key=key),
    ),
    "leave": ("seat", lambda match, asked, key: match.leave(need(asked, "seat"), key=key)),
    "join": (
        "player after left",
        lambda match, asked, key: match.join(need(asked, "player"), need(asked, "after"), asked.get("left"), key=key),
    ),
    "finish": ("", lambda match, asked, key: match.finish(key=key)),
}


def live_state(status: int = 200) -> Response:
    return Response(live_table().live(), status, mimetype="application/json")


@routes.get("/live")
def live() -> Response:
    live_table().simulate(again=False)  # the demo waits for its first page
    if seen := request.args.get("after"):
        live_table().feed.wait(seen)
    return jsonify(for_watching(json.loads(live_table().live()))) if is_television() else live_state()


@routes.get("/setup")
def setup() -> Json:
    store = live_table().store
    last = []
    with suppress(Damaged):  # a new match must start all the same
        last = [store.match(summary["id"]).snapshot() for summary in store.matches(limit=1)]
    return {
        "games": [game.to_json() for game in catalog.GAMES.values()],
        "players": store.players.names(),
        "house_rules": store.house_rules(),
        "unfinished": store.unfinished(OFFERED_MATCHES),
        "last": next(({key: match[key] for key in ("id", "game", "players", "setup")} for match in last), None),
    }


@routes.post("/house-rules")
def keep_house_rules() -> Json:
    asked = body("game", "rules")
    live_table().store.keep_house_rules(catalog.find(need(asked, "game")), need(asked, "rules"))
    return setup()


@routes.post("/match")
def start() -> Response:
    asked = body("game", "players", "rules", "left", "started_at", "totals", *SEATING)
    options = {name: value for name, value in asked.items() if name not in ("game", "players", "seen")}
    match = live_table().store.new_match(need(asked, "game"), need(asked, "players"), **options)
    live_table().put_on_table(match)
    return live_state(201)


@routes.post("/match/<match_id>/resume")
def resume(match_id: str) -> Response:
    no_body()
    live_table().store.restore(match_id)  # what is played on is in the history
    live_table().put_on_table(live_table().store.match(match_id))
    return live_state()


@routes.post("/match/<match_id>/rematch")
def rematch(match_id: str) -> Response:
    no_body()
    live_table().rematch(live_table().store.match(match_id))
    return live_state()


@routes.post("/match/<match_id>/<command>")
def correct(match_id: str, command: str) -> Response:
    if command not in COMMANDS:
        raise NotFound(f"There is no command {fields.shown(command)}; there are {', '.join(COMMANDS)}.")
    keys, carry_out = COMMANDS[command]
    asked, match = body(*keys.split()), live_table().store.match(match_id)
    if match is not live_table().match:
        raise Conflict("Another match is on the table now.")
    with match.reading() as ledger:
        if (key := _key(command, asked)) and key not in ledger.keys and asked["seen"] is not None:
            refuse_if_stale(ledger, command, asked)
        carry_out(match, asked, key)
    live_table().feed.announce()
    return live_state()


def _key(command: str, asked: Asked) -> str | None:
    """Two people who tap the same thing, neither having seen the other's tap, send the same request."""
    if "seen" not in asked:
        return None
    return hashlib.sha256(json.dumps([command, asked], sort_keys=True).encode()).hexdigest()[:20]
