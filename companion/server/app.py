"""The Flask application: routes, guards, and one way of saying what went wrong."""

import mimetypes

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from companion.errors import BadInput
from companion.history import NotFound, NotSaved
from companion.paths import WEB
from companion.server import history
from companion.server.guards import Refused, guard, is_local
from companion.server.live_table import LiveTable
from companion.server.routes import camera, match, network, pages, teaching

MAX_BODY_BYTES = 1_000_000  # routes that take files set their own limits


def create_app(live_table: LiveTable, teacher: teaching.Teacher = teaching.real_teacher) -> Flask:
    # Windows takes these from its registry, where they are often wrong, and browsers then refuse our scripts.
    for kind, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, suffix)
    app = Flask(__name__, static_folder=WEB / "static", template_folder=WEB / "templates")
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": False, "separators": (",", ":")}  # replays are large
    app.extensions["live_table"] = live_table
    guard(app, live_table.network)
    for routes in (pages.routes, match.routes, camera.routes, network.routes, teaching.blueprint(teacher)):
        app.register_blueprint(routes)
    app.register_blueprint(history.blueprint(live_table.store))
    app.context_processor(lambda: {"local": is_local(), "simulated": bool(live_table.simulation)})

    @app.errorhandler(BadInput)
    def bad_input(error: BadInput) -> Response:
        status = 404 if isinstance(error, NotFound) else 507 if isinstance(error, NotSaved) else 400
        return _explain(status, "That did not work", str(error))

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        if isinstance(error, Refused) and not request.path.startswith("/api/"):
            return Response(error.description, error.code, mimetype="text/plain")
        response = _explain(error.code or 500, error.name, str(error.description))
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        return response

    return app


def _explain(status: int, name: str, reason: str) -> Response:
    if request.path.startswith("/api/"):
        return make_response(jsonify(error=reason), status)
    return make_response(render_template("error.html", name=name, reason=reason), status)
