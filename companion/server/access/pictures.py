"""Refuses, whatever route it comes from, any picture or film that `watching.privacy` has not cleared."""

from flask import Flask, Response, g, request
from werkzeug.exceptions import Forbidden

from companion.watching.privacy import Cleared

GUARDED = ("image/", "video/", "multipart/", "application/zip", "application/octet-stream")
NOT_OF_THE_TABLE = ("static", "network.qr_code")
CLEARED_WHEN_STORED = ("history.api.picture", "bundles.download")


def picture(jpeg: Cleared | None) -> Response:
    """With none, 204."""
    g.cleared = isinstance(jpeg, Cleared)
    return Response(jpeg, mimetype="image/jpeg") if jpeg else Response(status=204)


def guard_pictures(app: Flask) -> None:
    @app.after_request
    def check(response: Response) -> Response:
        known = g.get("cleared") or request.endpoint in (*NOT_OF_THE_TABLE, *CLEARED_WHEN_STORED)
        if known or not (response.mimetype or "").startswith(GUARDED):
            return response
        response.close()
        return app.make_response(app.handle_http_exception(Forbidden("That picture could show somebody's hand.")))
