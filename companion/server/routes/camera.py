"""Choosing a camera, feeding it from a phone or a video, and checking the table that it sees."""

import base64
import errno
import math
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from flask import Blueprint, Response, request
from msgspec import UNSET, UnsetType
from werkzeug.exceptions import Conflict, RequestEntityTooLarge
from werkzeug.utils import secure_filename

from companion.errors import BadInput
from companion.games.core import Json
from companion.language import Message, phrase
from companion.server.access.guards import require_local
from companion.server.access.pictures import picture
from companion.server.camera import KINDS, Choice
from companion.server.routes.bodies import Body, Line, body, chunks
from companion.server.routes.current import live_table, shown_state
from companion.server.routes.match import live_state
from companion.server.starting_table import starting_table
from companion.shapes import Count, given, one_of, whole
from companion.tracking.looks import Polygon
from companion.vision.plane.table_file import TableFile
from companion.vision.sources.capture import MAX_CAMERA
from companion.vision.sources.live import MAX_PUSH_BYTES

routes = Blueprint("camera", __name__, url_prefix="/api")

MAX_VIDEO_BYTES = 20_000_000_000  # about two hours of a phone's 4K
SPARE_BYTES = 200_000_000  # an upload must leave the database room to grow
NAME_LETTERS = 80
NO_ROOM = phrase("The computer's disk has no room for that video.")


class Camera(Body):
    kind: Line
    number: Count = 0
    address: Line | UnsetType = UNSET
    path: Line | UnsetType = UNSET
    paced: bool = False


class Refereeing(Body):
    refereeing: bool


class Layout(Body):
    table: Any


@routes.post("/camera")
def choose() -> Response:
    live_table().use_camera(_choice(body(Camera)))
    return live_state()


def _choice(asked: Camera) -> Choice | None:
    kind = one_of(asked.kind.strip(), (*KINDS, "none"), "a kind of camera")
    if kind == "computer":
        return Choice(kind, str(whole(asked.number, "number", 0, MAX_CAMERA)))
    if kind == "stream":
        require_local()
        if "://" not in (address := given(asked.address, "address").strip()):
            raise BadInput(phrase("A stream address starts with rtsp://, http:// or the like."))
        return Choice(kind, address)
    if kind == "video":
        require_local()
        path = given(asked.path, "path")
        return Choice(kind, path.strip().strip('"'), asked.paced)
    return Choice(kind) if kind == "phone" else None


@routes.get("/camera/choices")
def choices() -> Json:
    found = {number: live_table().privacy.glimpse(frame) for number, frame in live_table().camera.choices()}
    return {"cameras": [{"number": n, "jpeg": base64.b64encode(jpeg).decode()} for n, jpeg in found.items()]}


@routes.post("/camera/video")
def upload() -> Response:
    live_table().require_match()
    with uploaded_video() as path:
        live_table().use_camera(Choice("video", str(path), request.args.get("paced") == "true", uploaded=True))
    return live_state()


@contextmanager
def uploaded_video() -> Iterator[Path]:
    """The request's body as a file, which is removed again if the block fails."""
    name = secure_filename(request.args.get("name", ""))[-NAME_LETTERS:] or "video"
    path = live_table().saved.upload_path(name)
    try:
        if MAX_VIDEO_BYTES >= (request.content_length or 0) > shutil.disk_usage(path.parent).free - SPARE_BYTES:
            raise RequestEntityTooLarge(NO_ROOM)
        with path.open("wb") as file:
            file.writelines(chunks(phrase("video"), MAX_VIDEO_BYTES))
        yield path
    except Exception as error:
        shutil.rmtree(path.parent, ignore_errors=True)
        if isinstance(error, BadInput):  # where we put it is no business of the sender's
            words = error.words.replacing(str(path), name) if isinstance(error.words, Message) else None
            raise BadInput(str(error).replace(str(path), name), words) from None
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise RequestEntityTooLarge(NO_ROOM) from None
        raise


@routes.post("/camera/frame")
def frame() -> Json:
    sender, battery = request.args.get("sender", ""), request.args.get("battery", type=int)
    live_table().camera.push(b"".join(chunks(phrase("frame"), MAX_PUSH_BYTES)), sender, battery)
    camera = shown_state().surroundings()["camera"] or {}
    return {"advice": camera.get("advice", [])} | ({"verdict": camera["verdict"]} if camera.get("verdict") else {})


@routes.post("/camera/refereeing")
def refereeing() -> Response:
    live_table().referee(body(Refereeing).refereeing)
    return live_state()


@routes.get("/camera/preview.jpg")
def preview() -> Response:
    scene = live_table().camera.scene()
    return picture(live_table().privacy.whole(scene) if scene else None)


@routes.get("/camera/view.jpg")
def view() -> Response:
    return picture(live_table().privacy.piles(live_table().camera.scene))


@routes.get("/camera/why.jpg")
def why() -> Response:
    require_local()
    camera = live_table().camera
    return picture(camera.watcher.why() if camera.match else None)


@routes.get("/layout")
def layout() -> Json:
    match, camera = live_table().require_match(), live_table().camera
    game, seats = match.game.name, len(match.players)
    saved = live_table().saved.layout(game, seats)
    waiting = None if camera.match or camera.finding else saved  # it is taken up when refereeing starts
    chosen = camera.layout or waiting
    table, source = (chosen, "players") if chosen else (camera.watcher.table(), "camera")
    if not (scene := camera.scene()):
        return {"table": None, "source": source, "piles": [], "saved": bool(saved)}
    size = scene.frame.shape[1], scene.frame.shape[0]
    if table is None or len(table.seats) != seats:
        table, source = starting_table(seats, match.game.piece == "card", size), "guess"
    piles = live_table().privacy.readings(scene)
    return {"table": table.scaled_to(*size).to_json(), "source": source, "piles": piles, "saved": bool(saved)}


def _table() -> TableFile | None:
    sent, seats = body(Layout).table, len(live_table().require_match().players)
    table = None if sent is None else TableFile.from_json(sent)
    if table and len(table.seats) != seats:
        raise Conflict(
            phrase("That layout has {drawn} seats, and {seats} are playing.", drawn=len(table.seats), seats=seats)
        )
    return table


def _use(table: TableFile | None) -> TableFile | None:
    """Areas that only changed places in mid-round mean that the names were wrong, so the counts must follow them."""
    match, camera = live_table().require_match(), live_table().camera
    old = camera.watcher.table() if camera.match else None
    if table and old and len(old.seats) == len(table.seats) and any(step.move for step in match.steps):
        old = old.scaled_to(*table.picture) if table.picture else old
        order = [_nearest(table.seats, area) for area in old.seats]
        if sorted(order) == list(range(len(order))) != order:
            match.dealer.rename_seats([match.players[seat] for seat in order])
            table = replace(table, seats=tuple(table.seats[seat] for seat in order))
    camera.set_layout(table)
    return table


def _nearest(areas: Sequence[Polygon], other: Polygon) -> int:
    return min(range(len(areas)), key=lambda n: math.dist(np.mean(areas[n], axis=0), np.mean(other, axis=0)))


@routes.post("/layout")
def set_layout() -> Json:
    _use(_table())
    live_table().changed()
    return layout()


@routes.post("/layout/saved")
def save_layout() -> Json:
    match, table = live_table().require_match(), _table()
    table = table and _use(table)
    live_table().saved.save_layout(match.game.name, len(match.players), table)
    live_table().changed()
    return layout()
