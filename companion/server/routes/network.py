"""Opening and closing the doors, and coming in by them."""

import io

import segno
from flask import Blueprint, Response, current_app, redirect, request
from werkzeug.exceptions import Conflict, NotFound
from werkzeug.wrappers import Response as Redirect

from companion.language import phrase
from companion.server.access.guards import COOKIE, TELEVISION_COOKIE, Refused, is_local, is_television, require_local
from companion.server.routes.bodies import Body, body, no_body
from companion.server.routes.current import live_table
from companion.server.routes.match import live_state
from companion.shapes import one_of

routes = Blueprint("network", __name__)

COOKIE_SECONDS = 365 * 24 * 3600  # the family's tablet joins once


class Switch(Body):
    open: bool


class Door(Switch):
    always: bool = False


@routes.post("/api/network")
def switch() -> Response:
    require_local()
    door = body(Door)
    if door.open:
        live_table().network.open(current_app.wsgi_app)
    else:
        live_table().network.close()
        live_table().television.close()
    live_table().door_switched_on = door.open
    live_table().doors_stay_open = door.open and door.always
    live_table().changed()
    return live_state()


@routes.post("/api/network/secret")
def new_secret() -> Response:
    require_local()
    no_body()
    live_table().network.change_secret()
    live_table().changed()
    return live_state()


@routes.post("/api/network/television")
def switch_television() -> Response:
    require_local()
    television = live_table().television
    if body(Switch).open:
        television.open(current_app.wsgi_app)
        television.new_code()
    else:
        television.close()
    live_table().changed()
    return live_state()


@routes.post("/code")
def enter_code() -> Redirect:
    if not is_television():
        raise NotFound
    if not (admitted := live_table().television.redeem(request.form.get("code", ""))):
        raise Refused(phrase("That code is wrong, used or too old. Under Screens, the companion can make a new one."))
    response = redirect("/", 303)
    response.set_cookie(TELEVISION_COOKIE, admitted, COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


@routes.post("/api/quit")
def quit_() -> Response:
    require_local()
    no_body()
    response = live_state()
    response.call_on_close(live_table().quitting.set)
    return response


@routes.get("/api/network/qr.svg")
def qr_code() -> Response:
    links = live_table().network.to_json()["links"]
    if not links:
        raise Conflict(phrase("The home network is not open, or this computer is on none."))
    host = request.args.get("host", next(iter(links)))
    one_of(host, links, "an address of this computer")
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
