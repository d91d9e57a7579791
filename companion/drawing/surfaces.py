"""Table tops, and the things on them that are no pieces."""

from random import Random

import cv2
import numpy as np

from companion.drawing.lettering import Lettering
from companion.drawing.paint import any_colour, cut_out, fill, flat, ink_for, noise_from, oval, shade, stamp
from companion.images import Numbers, Picture


def clouds(rng: Random, width: int, height: int, across: int, down: int) -> Numbers:
    """Smooth noise with this many bumps each way."""
    grid = noise_from(rng).standard_normal((max(2, down), max(2, across)), np.float32)
    return np.asarray(cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC))


def _tinted(rng: Random, pattern: Numbers, wooden: bool) -> Picture:
    colour = any_colour(rng, (0.2, 0.7), (0.2, 0.9), (0.04, 0.11)) if wooden else any_colour(rng, (0, 0.7), (0.1, 1))
    return np.dstack([cv2.convertScaleAbs(np.maximum(pattern + 1, 0), alpha=part) for part in colour])


def draw_wood(rng: Random, width: int, height: int) -> Picture:
    grain = clouds(rng, width, height, 5, height // 12) + clouds(rng, width, height, 12, height // 3)
    return _tinted(rng, grain * rng.uniform(0.02, 0.07), wooden=True)


def toned(rng: Random, surface: Picture, piece: Picture) -> Picture:
    """In the colour of this piece, which then shows by little more than its print and its shadow."""
    colour = np.median(piece[..., :3], (0, 1)) * rng.uniform(0.8, 1)
    return np.asarray((colour + (surface - surface.mean((0, 1))) * rng.uniform(0.2, 0.8)).clip(0, 255), np.uint8)


def draw_checks(rng: Random, width: int, height: int) -> Picture:
    """Gingham, a chessboard, stripes or dots. Their pale squares are as large and as blank as a tile's back."""
    period, share = rng.uniform(24, 120), rng.choice([0.5, 0.5, rng.uniform(0.2, 0.7)])
    y, x = np.indices((height, width), np.float32) / period
    y = y * rng.choice([1, rng.uniform(0.6, 1.5)])
    across, down = ((part + rng.random()) % 1 for part in (x, y))
    warp, weft, dots = across < share, down < share, np.hypot(across - 0.5, down - 0.5) < share / 2
    inked = rng.choice([warp / 2 + weft / 2] * 4 + [warp | weft, warp ^ weft, warp, dots, ~dots])[..., None]
    ground, ink = any_colour(rng, (0, 0.15), (0.8, 1)), any_colour(rng, (0.1, 0.9), (0.15, 0.85))
    weave = 1 + clouds(rng, width, height, width // 2, height // 3)[..., None] * rng.uniform(0, 0.03)
    return np.asarray(cv2.convertScaleAbs((ground + inked * np.subtract(ink, ground)) * weave))


def draw_surface(rng: Random, width: int, height: int) -> Picture:
    """Wood, speckled or veined stone, plain cloth, or a printed tablecloth."""
    kind = rng.randrange(6)
    if kind == 0:
        return draw_wood(rng, width, height)
    if kind == 1:
        grain = rng.randint(2, 9)
        return _tinted(rng, clouds(rng, width, height, width // grain, height // grain) * rng.uniform(0.1, 0.5), False)
    if kind == 2:
        veins = clouds(rng, width, height, 5, 5) + 0.3 * clouds(rng, width, height, 25, 25)
        return _tinted(rng, np.exp(-np.abs(veins) * 6) * rng.uniform(-0.6, 0.8), False)
    cloth = flat(width, height, any_colour(rng, (0, rng.choice([0.05, 0.8])), (rng.choice([0.1, 0.9]), 1)))
    step, ink = rng.randint(8, 60), any_colour(rng, (0, 1), (0.1, 1))
    if kind == 3:
        pen = rng.choice([1, 2, step // 2])
        for at in range(0, max(width, height), step):
            cv2.line(cloth, (at, 0), (at, height), ink, pen)
            cv2.line(cloth, (0, at * 3 // 2), (width, at * 3 // 2), shade(ink, 0.85), pen)
    elif kind == 4:
        for _ in range(rng.randint(5, 60)):
            spot = oval(
                rng.uniform(0, width), rng.uniform(0, height), rng.uniform(2, step / 2), rng.uniform(2, step / 2)
            )
            fill(cloth, spot[:: rng.choice([1, 1, 5])], rng.choice([ink, any_colour(rng)]))
    return cloth


def draw_clutter(rng: Random, lettering: Lettering) -> Picture:
    """A mug, a phone, a pencil, a biscuit or a leaflet, as a BGRA sprite."""
    kind, colour = rng.randrange(5), any_colour(rng, (0, 0.9), (0.2, 1))
    if kind == 0:
        phone = flat(48, 100, shade(colour, 0.4))
        phone[3:-3, 2:-2] = any_colour(rng, (0, 0.4), (0.02, 0.2))
        return cut_out(phone, 8)
    if kind == 1:
        return cut_out(flat(8, 120, colour), 3)
    if kind == 2:
        page = flat(rng.randint(70, 130), 90, rng.choice([colour, (240, 240, 240)]))
        for y in range(10, 85, rng.randint(8, 16)):
            line = "".join(rng.choices("AEHKMNRSTW2457", k=12))
            stamp(
                page, lettering.word(line, 6, page.shape[1] * 0.8), page.shape[1] / 2, y, ink_for(rng, (240, 240, 240))
            )
        return cut_out(page, 1)
    picture, alpha = flat(100, 100, colour), np.zeros((100, 100), np.uint8)
    fill(alpha, oval(44, 50, 42, 42), 255)
    if kind == 3:
        alpha[44:56, 80:] = 255
        fill(picture, oval(44, 50, 35, 35), any_colour(rng, (0.3, 0.9), (0.1, 0.7), (0.03, 0.12)))
    return cv2.merge([picture, alpha])
