"""Each screen's language: its own choice if it has made one, and otherwise its browser's."""

import json
from functools import cache

from flask import Blueprint, Flask, Response, request

from companion.language import ENGLISH, LANGUAGES, language, number, tr, translated, trn
from companion.language.catalogues import SCRIPTS, catalogue

routes = Blueprint("language", __name__)

COOKIE = "language"


def speak_each_screens_language(app: Flask) -> None:
    app.jinja_env.globals.update(tr=tr, trn=trn, translated=translated, number=number)
    app.jinja_env.globals.update(languages=LANGUAGES, language=language.get)

    @app.before_request
    def choose() -> None:
        wanted = (request.cookies.get(COOKIE, ""), *request.accept_languages.values())
        codes = (tag.lower().replace("_", "-").partition("-")[0] for tag in wanted)
        language.set(next((code for code in codes if code in LANGUAGES), ENGLISH))

    @app.teardown_request
    def forget(_: BaseException | None) -> None:
        language.set(ENGLISH)


@routes.get("/language.js")
def script() -> Response:
    return Response(_module(language.get()), mimetype="text/javascript")


@cache
def _module(code: str) -> str:
    messages = [] if code == ENGLISH else [m for m in catalogue(code) if SCRIPTS in m.auto_comments]
    return f"export default {json.dumps({m.id if isinstance(m.id, str) else m.id[0]: m.string for m in messages})};"
