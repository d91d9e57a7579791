"""The Flask application: routes, guards, and one way of saying what went wrong."""

import mimetypes
import secrets
import sqlite3

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from companion.errors import BadInput
from companion.history import NotFound, NotSaved, Unlikely
from companion.history.storage.failures import Damaged, cause_of
from companion.language import phrase, translated
from companion.paths import WEB
from companion.server.access.guards import HEADERS, POLICY, Refused, guard, is_local, is_television
from companion.server.access.pictures import guard_pictures
from companion.server.live.state import LiveState
from companion.server.live.table import LiveTable
from companion.server.routes import bundles, camera, history, language, match, network, pages, review, teaching

MAX_BODY_BYTES = 1_000_000  # routes that take files set their own limits
STATUSES = {NotFound: 404, Unlikely: 409, NotSaved: 507, Damaged: 507}


def create_app(live_table: LiveTable, state: LiveState, teacher: teaching.Teacher = teaching.real_teacher) -> Flask:
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse our scripts.
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__, static_folder=WEB / "static", template_folder=WEB / "templates")
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": False, "separators": (",", ":")}  # replays are large
    app.extensions |= {"live_table": live_table, "live_state": state}
    language.speak_each_screens_language(app)
    guard(app, live_table.network, live_table.television)
    guard_pictures(app)
    for routes in (
        pages.routes,
        language.routes,
        match.routes,
        camera.routes,
        bundles.routes,
        review.routes,
        network.routes,
        teaching.blueprint(teacher),
    ):
        app.register_blueprint(routes)
    app.register_blueprint(history.blueprint(live_table.store))
    simulated = bool(live_table.simulation)
    app.context_processor(lambda: {"local": is_local(), "television": is_television(), "simulated": simulated})

    @app.errorhandler(BadInput)
    def bad_input(error: BadInput) -> Response:
        status = STATUSES.get(type(error), 400)
        return _explain(status, str(error), error.words, **{"unlikely": True} if status == 409 else {})

    @app.errorhandler(OSError)
    @app.errorhandler(sqlite3.Error)
    def disk_fault(error: Exception) -> Response:
        app.logger.debug("The disk refused", exc_info=error)
        return _explain(507, phrase("The computer's disk refused: {cause}.", cause=cause_of(error)))

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        if isinstance(error, Refused) and not request.path.startswith("/api/"):
            return _turn_away(error.description or "")
        words = phrase("There is no such page.") if error.code == 404 and not request.endpoint else None
        response = _explain(error.code or 500, error.description or "", words)
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        return response

    return app


def _turn_away(reason: str) -> Response:
    nonce = secrets.token_urlsafe()
    response = make_response(render_template("refused.html", reason=translated(reason), nonce=nonce), 403)
    response.headers[POLICY] = f"{HEADERS[POLICY]}; style-src 'nonce-{nonce}'"
    return response


def _explain(status: int, reason: str, words: str | None = None, **more: object) -> Response:
    """Scripts get `error` in English. People get `words`, where those differ."""
    words = translated(words or reason)
    if request.path.startswith("/api/"):
        return make_response(jsonify(error=reason, **more, **{"words": words} if words != reason else {}), status)
    return make_response(render_template("error.html", reason=words), status)
