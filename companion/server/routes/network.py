"""Opening the home network's door, and coming in by it."""

import io

import segno
from flask import Blueprint, Response, current_app, redirect, request
from werkzeug.exceptions import Conflict
from werkzeug.wrappers import Response as Redirect

from companion.games import fields
from companion.server.asking import body, live_table
from companion.server.guards import COOKIE, is_local, require_local
from companion.server.routes.match import live_state

routes = Blueprint("network", __name__)

COOKIE_SECONDS = 365 * 24 * 3600  # the family's tablet joins once


@routes.post("/api/network")
def switch() -> Response:
    require_local("open or close the home network")
    wanted = fields.flag(fields.required(body(), "open"), "open")
    if wanted:
        live_table().network.open(current_app.wsgi_app)
    else:
        live_table().network.close()
    live_table().door_switched_on = wanted
    live_table().changed()
    return live_state()


@routes.post("/api/network/secret")
def new_secret() -> Response:
    require_local("make a new code")
    live_table().network.change_secret()
    live_table().changed()
    return live_state()


@routes.get("/api/network/qr.svg")
def qr_code() -> Response:
    links = live_table().network.to_json()["links"]
    if not links:
        raise Conflict("The home network is not open, or this computer is on none.")
    host = request.args.get("host", next(iter(links)))
    fields.only({host: None}, links, "an address of this computer")
    code = segno.make_qr(links[host] + "?page=phone" * (request.args.get("page") == "phone"), error="m")
    code.save(drawing := io.BytesIO(), kind="svg", omitsize=True, light="#fff")
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


@routes.get("/join/<secret>")
def join(secret: str) -> Redirect:
    """The guard has checked the secret. It moves into a cookie, and so out of the address bar."""
    response = redirect("/phone" if request.args.get("page") == "phone" else "/", 303)
    if not is_local():
        response.set_cookie(COOKIE, secret, COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax")
    return response
