"""Each request is answered in its screen's language: the one chosen there, or else the browser's."""

import json
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response
from markupsafe import Markup, escape

from companion import language
from companion.language import ENGLISH, LANGUAGES, catalogues, formats
from companion.language.extracting import IN_SCRIPTS

COOKIE = "language"  # set by language.js


def speak(app: Flask) -> None:
    answer = app.wsgi_app

    def answer_in_language(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with language.speaking(_wanted(Request(environ, populate_request=False))):
            return answer(environ, start_response)

    app.wsgi_app = answer_in_language  # type: ignore[method-assign]  # as Flask's manual has it
    app.jinja_env.globals.update(
        tr=_tr_html,
        trn=language.trn,
        translated=language.translated,
        formats=formats,
        language=language.current,
        languages=LANGUAGES,
    )

    @app.get("/catalogue.js")
    def catalogue() -> Response:
        return Response(_script(language.current()), mimetype="text/javascript")

    @app.after_request
    def name_the_language(response: Response) -> Response:
        response.vary.update(("Accept-Language", "Cookie"))
        response.content_language = language.current()
        return response


def _wanted(request: Request) -> str:
    # Only the language counts, not the country: "de-AT" is German, even if plain "en" comes after it.
    accepted = (tag.replace("_", "-").split("-")[0].lower() for tag, quality in request.accept_languages if quality)
    return next((code for code in (request.cookies.get(COOKIE, ""), *accepted) if code in LANGUAGES), ENGLISH)


def _tr_html(message: str, /, **values: object) -> Markup:
    """The values are escaped, unless they are markup already, such as a link within the sentence."""
    return escape(language.wording(message)).format(**values)


@cache
def _script(code: str) -> str:
    messages = [] if code == ENGLISH else list(catalogues.catalogue(code))
    wanted = {
        message.id if isinstance(message.id, str) else message.id[0]: message.string
        for message in messages
        if IN_SCRIPTS in message.auto_comments and message.string and all(message.string)
    }
    return f"export const language = {json.dumps(code)};\nexport const messages = {json.dumps(wanted)};\n"
