"""Teaching a deck from the page: a photo, taps on what was missed, and keeping the result."""

import secrets
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from flask import Blueprint, Response, request
from msgspec import Meta
from werkzeug.exceptions import Conflict

from companion.errors import BadInput
from companion.files import private_folder
from companion.games import catalog
from companion.games.core import Json
from companion.images import Picture
from companion.language import phrase, translated
from companion.server.access.pictures import picture
from companion.server.routes.bodies import Body, body, chunks, no_body
from companion.server.routes.current import live_table
from companion.server.routes.match import live_state
from companion.server.saved_files import SavedFiles
from companion.tracking.looks import Point
from companion.vision.pictures import load_picture

if TYPE_CHECKING:
    from companion.teaching.lesson import Lesson

Teacher = Callable[[Picture, str, list[Point]], "Lesson"]

MAX_PHOTO_BYTES = 60_000_000
MAX_TAPS = 100
PHOTO_SIDE = 4100  # pixels; a larger photo is shrunk as it is decoded, since it would teach no more
HANDS = phrase(
    "The camera's picture could show a hand just now. Take a photo, or teach before the match or while you aim the"
    " camera between rounds."
)
Share = Annotated[float, Meta(ge=0, le=1)]  # of the picture's width or height
Tap = Annotated[list[Share], Meta(min_length=2, max_length=2, description="pairs [x, y], each from 0 to 1")]


class ForGame(Body):
    game: Any


class Taps(Body):
    points: Annotated[list[Tap], Meta(max_length=MAX_TAPS, description=f"at most {MAX_TAPS} pairs [x, y]")]


def real_teacher(photo: Picture, game: str, taps: list[Point]) -> "Lesson":
    from companion.teaching.lesson import teach  # loads the models

    return teach(photo, game, taps)


class Classroom:
    """The one lesson that is under way. Its photo stays in memory and is never stored."""

    def __init__(self, teacher: Teacher) -> None:
        self._teacher = teacher
        self._lock = threading.Lock()
        self.current: tuple[Picture, str, Lesson] | None = None
        self.from_camera = False
        self._kept: str | None = None  # the game of the lesson that was last kept, until the next begins

    def learn(self, photo: Picture, game: str, taps: list[Point], from_camera: bool = False) -> Json:
        height, width = photo.shape[:2]
        with self._lock:
            lesson = self._teacher(photo, game, [(x * width, y * height) for x, y in taps])
            if not lesson.found and self.current and self.current[2].found and photo is not self.current[0]:
                raise BadInput(
                    phrase("That photo shows no cards or tiles that I can find, so I have kept the last one.")
                )
            self.current, self.from_camera, self._kept = (photo, game, lesson), from_camera, None
        facts = {
            "report": translated(lesson.report),
            "found": lesson.found,
            "expected": lesson.expected,
        }
        return {"id": secrets.token_hex(4), "ready": lesson.deck is not None} | facts

    def keep(self, saved: SavedFiles) -> str:
        """Save the deck, once however often it is asked for. Gives its game."""
        with self._lock:
            if self._kept is None:
                _, game, lesson = self.require_lesson()
                if lesson.deck is None:
                    raise Conflict(lesson.report)
                private_folder(saved.deck_path(game).parent)
                lesson.deck.save(saved.deck_path(game))
                self.current, self._kept = None, game
            return self._kept

    def require_lesson(self) -> "tuple[Picture, str, Lesson]":
        if self.current is None:
            raise Conflict(phrase("Take a photo of the deck first."))
        return self.current


def blueprint(teacher: Teacher) -> Blueprint:
    routes, room = Blueprint("teaching", __name__, url_prefix="/api/teaching"), Classroom(teacher)

    @routes.post("/photo")
    def photo() -> Json:
        game = catalog.find(request.args.get("game"))
        return room.learn(load_picture(b"".join(chunks(phrase("photo"), MAX_PHOTO_BYTES)), PHOTO_SIDE), game.name, [])

    @routes.post("/snapshot")
    def snapshot() -> Json:
        game, scene = catalog.find(body(ForGame).game), live_table().camera.watcher.scene()
        if (frame := live_table().privacy.to_teach_from(scene)) is None:
            raise Conflict(
                HANDS if live_table().privacy.hands_hidden else phrase("The camera has given no picture yet.")
            )
        return room.learn(frame, game.name, [], from_camera=True)

    @routes.post("/taps")
    def taps() -> Json:
        points = body(Taps).points
        photo, game, _ = room.require_lesson()
        return room.learn(photo, game, [(x, y) for x, y in points], room.from_camera)

    @routes.get("/picture.jpg")
    def lesson_picture() -> Response:
        if not (cleared := live_table().privacy.lesson(room.require_lesson()[2].picture, room.from_camera)):
            raise Conflict(HANDS)
        return picture(cleared)

    @routes.post("/keep")
    def keep() -> Response:
        no_body()
        live_table().take_up_deck(room.keep(live_table().saved))
        return live_state()

    @routes.post("/forget")
    def forget() -> Response:
        game = catalog.find(body(ForGame).game).name
        live_table().saved.deck_path(game).unlink(missing_ok=True)
        live_table().take_up_deck(game)
        return live_state()

    @routes.post("/forget-play")
    def forget_play() -> Response:
        live_table().saved.forget_learnt(catalog.find(body(ForGame).game).name)
        live_table().changed()
        return live_state()

    return routes
