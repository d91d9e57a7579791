"""How much one corrected round teaches the reader of a deck that it reads badly.

    python -m benchmarks.learning [SEED]

A drawn round is watched through the real models. Then each move that has the wrong card is corrected, as the players
would. The cards of another round are read before and after.
"""

import sys
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from companion.history import Match, Store
from companion.simulation import skipbo
from companion.simulation.film import Film
from companion.simulation.script import CALM, Json, Script
from companion.simulation.trials import match_for
from companion.teaching.from_play import Pupil
from companion.vision.reading.memory import Remembering
from companion.vision.reading.readings import read_window
from companion.watching.watcher import Watcher
from fixtures.far_decks import Style, face, segments

DECK = Style("skipbo", 1.55, "#fbfbf6", segments)  # numerals as on a pocket calculator
STOCK = 30
SAME_MOVE_SECONDS = 0.8


class Faces:
    def draw(self, value: object, width: int) -> np.ndarray:
        picture = face(DECK, value).resize((width, round(width * DECK.shape)))
        return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGBA2BGRA)


def filmed(script: Script) -> Film:
    film = Film(script, rate=10)
    film._painter._style = Faces()
    return film


def correct(match: Match, truth: Json) -> int:
    corrected = 0
    for step in [step for step in match.steps if step.move and step.t]:
        near = [move for move in truth["moves"] if abs(move["t"] - step.t) < SAME_MOVE_SECONDS]
        if len(near) == 1 and not near[0].get("hidden") and near[0]["card"] != step.move["card"]:
            corrected += match.fix(step.id, step.move | {"card": near[0]["card"]})
    return corrected


def marks(script: Script, reader: Remembering) -> Counter[str]:
    """Each card that lands face up, read from the table with no arm over it."""
    painter, found = filmed(replace(script, reaches=[]))._painter, Counter()
    for change in (change for change in script.changes if change.pieces and change.pieces[-1].value != "back"):
        piece, width = change.pieces[-1], script.piece_width * painter.scale
        x, y = painter.pixel(piece.at)
        window = tuple(max(0, round(n)) for n in (x - 1.5 * width, y - 1.5 * width, x + 1.5 * width, y + 1.5 * width))
        readings = read_window(painter.picture_at(change.t), "card", width, window, reader)
        over = [reading.value for reading in readings if cv2.pointPolygonTest(reading.corners, (x, y), False) > 0]
        found["missed" if not over else "right" if over[0] == piece.value else "misread"] += 1
    return found


def main() -> None:
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    lesson, exam = (skipbo.simulate(seed + n, CALM, players=2, stock=STOCK) for n in (0, 1000))
    with Store() as store:
        match = match_for(store, lesson.truths[0])
        watcher = Watcher(filmed(lesson), match)
        pupil: Pupil = watcher.pupil
        print("Before:", shown(marks(exam, watcher.reader)), flush=True)
        watcher.run()
        print(f"{correct(match, lesson.truths[0])} of {len(lesson.truths[0]['moves'])} moves were corrected.")
        pupil.review(match)
        print("After: ", shown(marks(exam, watcher.reader)))


def shown(found: Counter[str]) -> str:
    right = f"{found['right'] / found.total():.1%} of {found.total()} right"
    return f"{right}, {found['misread']} misread, {found['missed']} missed"


if __name__ == "__main__":
    main()
