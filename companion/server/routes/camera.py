"""Choosing a camera, feeding it from a phone or a video, and checking the table that it sees."""

import errno
import shutil
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Response, request
from werkzeug.exceptions import Conflict, RequestEntityTooLarge
from werkzeug.utils import secure_filename

from companion.errors import BadInput
from companion.games import fields
from companion.games.core import Json
from companion.server.asking import body, chunks, live_table, text
from companion.server.camera import KINDS, Choice
from companion.server.guards import require_local
from companion.server.routes.match import live_state
from companion.server.starting_table import starting_table
from companion.vision.sources.capture import MAX_CAMERA
from companion.vision.sources.live import MAX_PUSH_BYTES
from companion.vision.table_file import TableFile

routes = Blueprint("camera", __name__, url_prefix="/api")

MAX_VIDEO_BYTES = 20_000_000_000  # about two hours of a phone's 4K
SPARE_BYTES = 200_000_000  # an upload must leave the database room to grow
NAME_LETTERS = 80
NO_ROOM = "The computer's disk has no room for that video."


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else Response(status=204)


@routes.post("/camera")
def choose() -> Response:
    live_table().use_camera(_choice(body()))
    return live_state()


def _choice(asked: Mapping[str, Any]) -> Choice | None:
    kind = text(asked, "kind")
    fields.only({kind: None}, (*KINDS, "none"), "a kind of camera")
    if kind == "computer":
        return Choice(kind, str(fields.whole(asked.get("number", 0), "number", 0, MAX_CAMERA)))
    if kind == "stream":
        require_local("name a stream address")
        if "://" not in (address := text(asked, "address")):
            raise BadInput("A stream address starts with rtsp://, http:// or the like.")
        return Choice(kind, address)
    if kind == "video":
        require_local("name a file")
        return Choice(kind, text(asked, "path").strip('"'), fields.flag(asked.get("paced", False), "paced"))
    return Choice(kind) if kind == "phone" else None


@routes.post("/camera/video")
def upload() -> Response:
    live_table().require_match()
    name = secure_filename(request.args.get("name", ""))[-NAME_LETTERS:] or "video"
    path = live_table().saved.upload_path(name)
    try:
        if MAX_VIDEO_BYTES >= (request.content_length or 0) > shutil.disk_usage(path.parent).free - SPARE_BYTES:
            raise RequestEntityTooLarge(NO_ROOM)
        with path.open("wb") as file:
            file.writelines(chunks("video", MAX_VIDEO_BYTES))
        live_table().use_camera(Choice("video", str(path), request.args.get("paced") == "true", uploaded=True))
    except Exception as error:
        shutil.rmtree(path.parent, ignore_errors=True)
        if isinstance(error, BadInput):  # where we put it is no business of the sender's
            raise BadInput(str(error).replace(str(path), name)) from None
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise RequestEntityTooLarge(NO_ROOM) from None
        raise
    return live_state()


@routes.post("/camera/frame")
def frame() -> Json:
    live_table().camera.push(b"".join(chunks("frame", MAX_PUSH_BYTES)), request.args.get("sender", ""))
    return {"advice": (live_table().surroundings["camera"] or {}).get("advice", [])}


@routes.post("/camera/refereeing")
def refereeing() -> Response:
    live_table().referee(fields.flag(fields.required(body(), "refereeing"), "refereeing"))
    return live_state()


@routes.get("/camera/preview.jpg")
def preview() -> Response:
    return jpeg(live_table().camera.preview(live_table().hands_dealt))


@routes.get("/camera/view.jpg")
def view() -> Response:
    return jpeg(live_table().camera.view())


@routes.get("/layout")
def layout() -> Json:
    match, camera = live_table().require_match(), live_table().camera
    game, seats = match.game.name, len(match.players)
    saved = live_table().saved.layout(game, seats)
    given = camera.layout or (None if camera.match else saved)  # a saved one is taken up when refereeing starts
    table, source = (given, "players") if given else (camera.watcher.table(), "camera")
    if (size := camera.picture_size()) is None:
        return {"table": None, "source": source, "piles": [], "saved": bool(saved)}
    if table is None or len(table.seats) != seats:
        table, source = starting_table(seats, match.game.piece == "card", size), "guess"
    piles = [{key: pile[key] for key in ("corners", "value", "label")} for pile in camera.watcher.piles()]
    return {"table": table.scaled_to(*size).to_json(), "source": source, "piles": piles, "saved": bool(saved)}


def _table() -> TableFile | None:
    given, seats = fields.required(body(), "table"), len(live_table().require_match().players)
    table = None if given is None else TableFile.from_json(given)
    if table and len(table.seats) != seats:
        raise Conflict(f"That layout has {len(table.seats)} seats, and {seats} are playing.")
    return table


@routes.post("/layout")
def set_layout() -> Json:
    live_table().camera.set_layout(_table())
    live_table().changed()
    return layout()


@routes.post("/layout/saved")
def save_layout() -> Json:
    match, table = live_table().require_match(), _table()
    if table:
        live_table().camera.set_layout(table)
    live_table().saved.save_layout(match.game.name, len(match.players), table)
    live_table().changed()
    return layout()
