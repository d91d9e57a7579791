"""Who may ask for what, by the port that they came by: this computer's, the home network's or the television's."""

from urllib.parse import urlsplit

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden

from companion.language import phrase
from companion.server.access.network import LOOPBACK_NAMES, HomeNetwork
from companion.server.access.television import MARK, Television

COOKIE = "table-companion"
TELEVISION_COOKIE = "table-companion-television"
# All that a television may ask for.
WATCHING = ("static", "language.script", "pages.table", "pages.scoreboard", "match.live")
POLICY = "Content-Security-Policy"
HEADERS = {
    POLICY: ("default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Refused(Forbidden):
    """A stranger's request: the answer is one sentence, on a page that needs nothing else from us."""


def is_television() -> bool:
    return MARK in request.environ


def is_local() -> bool:
    """Whether the request came by the port that only this computer can reach."""
    return request.scheme == "http" and not is_television()


def require_local() -> None:
    if not is_local():
        raise Forbidden(phrase("Only the computer that runs the companion may do that."))


def guard(app: Flask, network: HomeNetwork, television: Television) -> None:
    @app.before_request
    def check() -> None:
        _check_host(network)
        _check_origin()
        if is_television():
            _check_television(television)
        elif not is_local():
            offered = request.cookies.get(COOKIE, "")
            if request.endpoint == "network.join" and request.view_args:
                offered = request.view_args["secret"]
            if not network.admits(offered):
                raise Refused(phrase("To join this table, scan the QR code on the computer that runs the companion."))

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _check_television(television: Television) -> None:
    if request.endpoint == "network.enter_code":
        return
    if not television.admits(request.cookies.get(TELEVISION_COOKIE, "")):
        raise Refused(phrase("Type the code that the companion shows under Screens."))
    if request.endpoint not in WATCHING:
        raise Forbidden(phrase("This screen can only watch."))


def _check_host(network: HomeNetwork) -> None:
    # Another site's name can be pointed at this computer, and its pages would then count as ours.
    try:
        host = urlsplit(f"//{request.headers.get('Host', '')}").hostname
    except ValueError:
        host = None
    if host not in (LOOPBACK_NAMES if is_local() else network.hosts()):
        raise Refused(phrase("That Host is not this computer."))


def _check_origin() -> None:
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() != f"{request.scheme}://{request.host}".lower():
        raise Refused(phrase("That request comes from another site's Origin."))
    # An <img> or <script> on another site sends no Origin. A link from one is welcome.
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if foreign and (request.method != "GET" or request.headers.get("Sec-Fetch-Dest") != "document"):
        raise Refused(phrase("That request comes from another site's page."))
