"""Following a match, starting one, and the players' last word on it."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from flask import Blueprint, Response, jsonify, request
from msgspec import structs
from werkzeug.exceptions import Conflict, NotFound

from companion.games import catalog
from companion.games.core import Json
from companion.history.storage.failures import Damaged
from companion.language import phrase
from companion.server.access.guards import is_television
from companion.server.access.television import for_watching
from companion.server.routes.bodies import Body, body, no_body
from companion.server.routes.commands import COMMANDS
from companion.server.routes.current import live_table, shown_state
from companion.server.routes.stale import refuse_if_stale
from companion.shapes import Count, Object, shown

routes = Blueprint("match", __name__, url_prefix="/api")

OFFERED_MATCHES = 5  # unfinished ones; the rest are in the history


class HouseRules(Body):
    game: Any
    rules: Object | None


class NewMatch(Body):
    game: Any
    players: list[Any]
    rules: Object | None = None
    left: list[Count] | None = None
    started_at: Any = None
    totals: list[Count] | None = None
    stock: Count = None
    teams: Any = None
    first: Count = None


def live_state(status: int = 200) -> Response:
    return Response(shown_state().as_json(), status, mimetype="application/json")


@routes.get("/live")
def live() -> Response:
    live_table().simulate(again=False)  # the demo waits for its first page
    if seen := request.args.get("after"):
        live_table().feed.wait(seen)
    return jsonify(for_watching(json.loads(shown_state().as_json()))) if is_television() else live_state()


@routes.get("/events")
def events() -> Json:
    return live_table().events.after(request.args.get("after") or None)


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
    asked = body(HouseRules)
    live_table().store.keep_house_rules(catalog.find(asked.game), asked.rules)
    return setup()


@routes.post("/match")
def start() -> Response:
    options = {name: value for name, value in structs.asdict(body(NewMatch)).items() if name != "seen"}
    match = live_table().store.new_match(options.pop("game"), options.pop("players"), **options)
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
        raise NotFound(
            phrase(
                "There is no command {command}; there are {commands}.",
                command=shown(command),
                commands=", ".join(COMMANDS),
            )
        )
    wanted, asked, match = body(COMMANDS[command]), request.get_json(), live_table().store.match(match_id)
    if match is not live_table().match:
        raise Conflict(phrase("Another match is on the table now."))
    with match.reading() as ledger:
        if (key := _key(command, asked)) and key not in ledger.keys and asked["seen"] is not None:
            refuse_if_stale(ledger, command, asked)
        wanted.carry_out(match, key)
    live_table().feed.announce()
    return live_state()


def _key(command: str, asked: Json) -> str | None:
    """Two people who tap the same thing, neither having seen the other's tap, send the same request."""
    if "seen" not in asked:
        return None
    return hashlib.sha256(json.dumps([command, asked], sort_keys=True).encode()).hexdigest()[:20]
