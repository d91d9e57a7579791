"""The pages. Each is a shell that its script fills from the JSON routes."""

from collections.abc import Sequence

from flask import Blueprint, render_template, request

from companion.server.access.guards import is_television
from companion.server.routes.current import live_table

routes = Blueprint("pages", __name__)


@routes.app_template_global()
def colours(names: Sequence[str] | None = None) -> dict[str, int]:
    return live_table().store.players.colours(names)


@routes.get("/")
def table() -> str:
    if is_television():
        return scoreboard()
    return render_template("table.html" if live_table().match or live_table().simulation else "new.html")


@routes.get("/scoreboard")
def scoreboard() -> str:
    return render_template("scoreboard.html", overlay="overlay" in request.args)


@routes.get("/rules")
def rules() -> str:
    return render_template("rules.html")


@routes.get("/<any(new, seats, camera, layout, teach, screens, phone):name>")
def page(name: str) -> str:
    return render_template("new.html" if name == "seats" else f"{name}.html", reseating=name == "seats")
