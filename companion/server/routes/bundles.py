"""Recording a game, and saving a round for a bug report."""

from flask import Blueprint, Response, send_file

from companion.games.core import Json
from companion.server.access.guards import is_local
from companion.server.routes.bodies import Body, body, no_body
from companion.server.routes.current import live_table
from companion.server.routes.match import live_state

routes = Blueprint("bundles", __name__, url_prefix="/api/bundles")


class Recording(Body):
    on: bool


@routes.get("")
def listing() -> Json:
    found = live_table().bundles.listing()
    return found if is_local() else found | {"folder": None}


@routes.post("/recording")
def record() -> Response:
    wanted = body(Recording).on
    live_table().require_match()
    live_table().bundles.record(wanted)
    live_table().changed()
    return live_state()


@routes.post("/report")
def report() -> Json:
    no_body()
    return {"name": live_table().bundles.save_report()}


@routes.get("/<name>")
def download(name: str) -> Response:
    return send_file(live_table().bundles.report(name).absolute(), "application/zip", as_attachment=True)


@routes.post("/<name>/delete")
def delete(name: str) -> Json:
    no_body()
    live_table().bundles.delete(name)
    live_table().changed()
    return listing()
