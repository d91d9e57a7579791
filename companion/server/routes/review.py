"""Reviewing a video of another evening, and looking back on a round."""

from contextlib import suppress
from datetime import UTC, datetime

from flask import Blueprint, Response, render_template, request
from werkzeug.exceptions import Conflict

from companion.games import catalog
from companion.games.core import Json
from companion.history import Match, Store
from companion.history.views.recap import recap
from companion.language import phrase
from companion.server.camera import Choice
from companion.server.routes.camera import uploaded_video
from companion.server.routes.current import live_table
from companion.server.routes.match import live_state
from companion.shapes import whole
from companion.vision.sources import Source
from companion.vision.sources.movie_header import EARLIEST

routes = Blueprint("review", __name__)

MOST_STOCK = 1000  # the rules have the real limit
WATCHING = phrase("The camera is refereeing a round. Review the video afterwards.")


@routes.get("/review")
def page() -> str:
    return render_template("review.html")


@routes.post("/api/review")
def review() -> Response:
    """A browser hears no refusal while it is sending a film, so the page asks with `check` first."""
    table, game, names = live_table(), catalog.find(request.args.get("game")), request.args.getlist("player")
    options: Json = {
        "rules": table.store.house_rules().get(game.name),
        "teams": request.args.get("teams") == "true" or None,
    }
    if "stock" in request.args:
        options["stock"] = whole(request.args.get("stock", type=int), "stock", 1, MOST_STOCK)
    with Store() as rehearsal:
        rehearsal.new_match(game.name, names, **options)
    _refuse_if_watching()
    if request.args.get("check"):
        return live_state()

    def new_match(film: Source) -> Match:
        taken = film.taken or _modified()
        return table.store.new_match(game.name, names, started_at=taken and taken.isoformat(), **options)

    with uploaded_video() as path:
        _refuse_if_watching()
        table.review(Choice("video", str(path), uploaded=True), new_match)
    return live_state(201)


def _refuse_if_watching() -> None:
    camera = live_table().camera
    if (match := camera.match) and camera.choice and camera.choice.kind != "video":
        with match.reading() as ledger:
            if ledger.rounds[-1].moves and not (ledger.rounds[-1].tally or ledger.over):
                raise Conflict(WATCHING)


def _modified() -> datetime | None:
    """The file's own date, which serves if the film holds none."""
    with suppress(ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(int(request.args.get("modified", "")) / 1000, UTC)
        return moment if EARLIEST < moment <= datetime.now(UTC) else None
    return None


@routes.get("/recap/<match_id>/<int:number>")
def recap_page(match_id: str, number: int) -> str:
    return render_template("recap.html", recap=recap_json(match_id, number))


@routes.get("/api/history/matches/<match_id>/rounds/<int:number>/recap")
def recap_json(match_id: str, number: int) -> Json:
    return recap(live_table().store, match_id, number)
