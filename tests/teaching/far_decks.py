"""Decks and tiles unlike anything in training, and simulated photos of them.

Nothing here comes from `companion.drawing`: not the numerals, the tables or the camera. Teaching alters its photo
with that package, so a test that shared it would flatter the result.
"""

import colorsys
import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont

WIDTH = 200  # pixels across a face as it is drawn
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV"]
WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
SEGMENTS = ["abcdef", "bc", "abged", "abgcd", "fgbc", "afgcd", "afgedc", "abc", "abcdefg", "abcdfg"]


def hue(turn, saturation=0.8, brightness=0.9):
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(turn % 1, saturation, brightness))


def write(pen, text, x, y, size, ink, **more):
    font = ImageFont.load_default(size)
    font = ImageFont.load_default(min(size, size * 0.8 * WIDTH / font.getlength(text)))
    pen.text((x, y), text, ink, font, anchor="mm", **more)


def roman(pen, height, number):
    pen.rectangle((12, 12, WIDTH - 12, height - 12), outline="#d9b44a", width=4)
    write(pen, ROMAN[number - 1], 100, height * 0.46, 96, "#f0d070", stroke_width=2, stroke_fill="#f0d070")
    pen.line((50, height * 0.46 + 58, 150, height * 0.46 + 58), "#d9b44a", 8)  # or IX would be XI turned about


def pips(pen, height, number):
    rows = math.ceil(number / 3) if number > 3 else number
    counts = [number // rows + (row < number % rows) for row in range(rows)]
    for row, count in enumerate(counts):
        for column in range(count):
            x, y = 100 + 54 * (column - (count - 1) / 2), height / 2 + height * 0.17 * (row - (rows - 1) / 2)
            pen.regular_polygon((x, y, 23), 4, 45, "#b01030")


def segments(pen, height, number):
    digits = str(number)
    for place, digit in enumerate(digits):
        left, top = 100 - 40 * len(digits) + 80 * place + 14, height / 2 - 58
        for name in SEGMENTS[int(digit)]:
            across, down = {"a": (0, 0), "g": (0, 1), "d": (0, 2), "f": (0, 0), "b": (1, 0), "e": (0, 1), "c": (1, 1)}[
                name
            ]
            x, y = left + 52 * across, top + 54 * down
            pen.line((x + 6, y, x + 46, y) if name in "agd" else (x, y + 6, x, y + 48), "#40ffd0", 11)
    pen.line((60, height / 2 + 74, 140, height / 2 + 74), "#ff5080", 9)


def words(pen, height, number):
    for y in range(-WIDTH, height, 44):
        pen.line((0, y, WIDTH, y + WIDTH), hue(number // 4 * 0.3, 0.35, 1), 16)
    pen.rectangle((0, height / 2 - 44, WIDTH, height / 2 + 44), "#202848")
    write(pen, WORDS[number - 1], 100, height / 2, 70, "white", stroke_width=1, stroke_fill="white")


def dots_and_bars(pen, height, number):
    """Maya numerals."""
    bars, dots = divmod(number, 5)
    y = height / 2 - 19 * (bars + bool(dots) - 1)
    for dot in range(dots):
        pen.circle((100 + 40 * (dot - (dots - 1) / 2), y), 15, "#fff0d0")
    for bar in range(bars):
        pen.line((26, y + 38 * (bar + bool(dots)), 174, y + 38 * (bar + bool(dots))), "#fff0d0", 22)


def hollow(pen, height, number):
    """Small outlined numerals, askew on confetti."""
    rng = Random(0)
    for _ in range(40):
        pen.circle((rng.uniform(0, WIDTH), rng.uniform(0, height)), rng.uniform(5, 14), hue(rng.random(), 0.5, 1))
    mask = Image.new("L", (WIDTH, WIDTH))
    write(ImageDraw.Draw(mask), f"{number}.", 100, 100, 120, 0, stroke_width=7, stroke_fill=255)
    pen.bitmap((0, (height - WIDTH) / 2), mask.rotate(38, Image.Resampling.BILINEAR), "#301060")


def plain(pen, height, number):
    """An ordinary deck, which the shipped reader should know already."""
    ink = hue((number - 1) // 4 * 0.3, 0.9, 0.6)
    write(pen, str(number), 100, height / 2, 150, ink, stroke_width=5, stroke_fill=ink)
    write(pen, str(number), 34, 32, 44, "black", stroke_width=1, stroke_fill="black")
    if number == 6:
        pen.line((62, height / 2 + 78, 138, height / 2 + 78), ink, 12)


@dataclass(frozen=True)
class Style:
    game: str
    shape: float  # length over width
    body: str
    number: Callable | None
    corner: int = 14
    scans: Path | None = None  # a folder of VALUE.jpg, to use in place of drawn faces

    @property
    def kind(self):
        return "card" if self.game == "skipbo" else "tile"

    @property
    def values(self):
        return [*range(1, 13 if self.kind == "card" else 16), "W", "back"]


STYLES = {
    "roman cards": Style("skipbo", 1.55, "#1c2440", roman),
    "pip cards": Style("skipbo", 1.45, "#f4ecd8", pips),
    "word cards": Style("skipbo", 1.55, "#fffaf0", words),
    "confetti cards": Style("skipbo", 1.55, "#fff6c8", hollow),
    "digital tiles": Style("breakers", 1.0, "#22262a", segments, 22),
    "maya tiles": Style("breakers", 1.3, "#a8502c", dots_and_bars, 22),
    "roman tiles": Style("breakers", 1.25, "#14503c", roman, 10),
    "plain cards": Style("skipbo", 1.56, "#fbfbf6", plain),
}


@cache
def face(style, value):
    height = round(WIDTH * style.shape)
    image = Image.new("RGB", (WIDTH, height), style.body)
    pen = ImageDraw.Draw(image)
    if style.scans:
        image = Image.open(style.scans / f"{value}.jpg").convert("RGB").resize(image.size)
    elif value == "W" and style.number is plain:
        write(pen, "WILD", 100, height / 2, 70, "#c02020", stroke_width=3, stroke_fill="#c02020")
    elif value == "W":
        for ring in range(5):
            pen.circle((100, height / 2), 80 - 15 * ring, hue(ring / 5))
    elif value != "back":
        style.number(pen, height, value)
    elif style.kind == "card":
        pen.rectangle((12, 12, WIDTH - 12, height - 12), "#5a2878")
        for y in range(40, height - 30, 34):
            pen.line([(x, y + 12 * (x // 20 % 2)) for x in range(20, WIDTH - 19, 20)], "#e0c8f0", 5)
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, WIDTH - 1, height - 1), style.corner, 255)
    image.putalpha(mask)
    return image


def _table(rng, size, body):
    """Planks, felt or gingham, in a colour that the pieces can be seen on."""
    piece = np.array(Image.new("RGB", (1, 1), body))[0, 0].astype(float)
    colour = piece
    while abs(colour.mean() - piece.mean()) < 45:
        colour = np.array(hue(rng.choice([0.08, rng.random()]), rng.uniform(0.1, 0.65), rng.uniform(0.25, 0.9)), float)
    y, x = np.indices(size[::-1], np.float32)
    step = rng.uniform(25, 70)
    pattern = rng.choice(
        [
            lambda: 0.07 * np.sin(y / step * 9 + 2 * np.sin(x / 90)) - 0.25 * (y % (4 * step) < 2),
            lambda: np.random.default_rng(rng.getrandbits(30)).normal(0, 0.05, x.shape),
            lambda: 0.1 * (x // step % 2 + y // step % 2 - 1),
        ]
    )()
    return Image.fromarray(np.clip(colour * (1 + pattern[..., None]), 0, 255).astype(np.uint8))


def _put(table, style, value, x, y, width, degrees):
    sprite = face(style, value).resize((round(width), round(width * style.shape)), Image.Resampling.LANCZOS)
    sprite = sprite.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    left, top, reach = round(x - sprite.width / 2), round(y - sprite.height / 2), 1 + round(width / 40)
    table.paste("black", (left + reach, top + reach), sprite.getchannel("A").point(lambda alpha: alpha // 3))
    table.paste(sprite, (left, top), sprite)
    return value, (x, y)


def _photograph(rng, table, pieces, rough):
    """Tilt, uneven and tinted light, blur, noise and JPEG. Gives a BGR picture, and each value with its middle."""
    width, height = table.size
    frame = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    squeeze = rng.uniform(0, 0.07) * width
    tilt = cv2.getPerspectiveTransform(
        frame, frame + np.float32([[squeeze, squeeze / 2], [-squeeze, squeeze / 2], [0, 0], [0, 0]])
    )
    table = ImageEnhance.Color(table).enhance(1 + rough * rng.uniform(-0.3, 0.2))
    table = table.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 0.6 + 0.7 * rough)))
    image = cv2.warpPerspective(np.asarray(table), tilt, table.size, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    image *= np.linspace(*(rng.uniform(1 - 0.25 - 0.3 * rough, 1.1) for _ in range(2)), width)[None, :, None]
    warmth = rng.uniform(-0.08, 0.15)
    image = image * (1 + warmth, 1, 1 - warmth) + rough * rng.uniform(0, 25)
    image += np.random.default_rng(rng.getrandbits(30)).normal(0, 1 + 4 * rough * rng.random(), image.shape)
    packed = io.BytesIO()
    Image.fromarray(np.clip(image, 0, 255).astype(np.uint8)).save(packed, "JPEG", quality=rng.randint(55, 90))
    middles = cv2.perspectiveTransform(np.float32([[middle for _, middle in pieces]]), tilt)[0]
    picture = cv2.imdecode(np.frombuffer(packed.getvalue(), np.uint8), cv2.IMREAD_COLOR)
    return picture, [(value, tuple(middle.tolist())) for (value, _), middle in zip(pieces, middles, strict=True)]


def teaching_photo(style, seed=0, values=None):
    """The values in rows, laid by hand: a little uneven and a little askew."""
    rng, values, width = Random(f"teach {seed}"), values or style.values, 110
    columns, pitch = rng.choice([5, 6, 7]), (width * rng.uniform(1.15, 1.4), width * style.shape * 1.25)
    table = _table(
        rng, (round(pitch[0] * (columns + 1.4)), round(pitch[1] * (math.ceil(len(values) / columns) + 1.4))), style.body
    )
    lean, pieces = rng.uniform(-5, 5), []
    for index, value in enumerate(values):
        row, column = divmod(index, columns)
        x, y = pitch[0] * (column + 1.2) + rng.gauss(0, 3), pitch[1] * (row + 1.2) + rng.gauss(0, 4)
        y -= (x - table.width / 2) * math.tan(math.radians(lean))
        pieces.append(_put(table, style, value, x, y, width, lean + rng.gauss(0, 2)))
    return _photograph(rng, table, pieces, rough=0.2)


def play_photo(style, seed):
    """Another table, further away: cards on loose piles, or tiles touching in rows, at any angle."""
    rng = Random(f"play {seed}")
    width, pieces = rng.uniform(42, 80), []
    cell, columns, rows = (width * 2.4, 5, 3) if style.kind == "card" else (width * 3.7, 4, 2)
    table = _table(rng, (round(cell * (columns + 0.3)), round(cell * (rows + 0.3))), style.body)
    for index in range(columns * rows):
        x, y, degrees = cell * (index % columns + 0.65), cell * (index // columns + 0.65), rng.uniform(0, 360)
        for _ in range(rng.randrange(3) if style.kind == "card" else 0):
            slide = rng.gauss(0, width / 15), rng.gauss(0, width / 15)
            _put(table, style, rng.choice(style.values), x + slide[0], y + slide[1], width, degrees + rng.gauss(0, 6))
        count = 1 if style.kind == "card" else rng.randint(1, 3)
        for place in range(count):
            along = (place - (count - 1) / 2) * width * 1.03
            at = x + along * math.cos(math.radians(degrees)), y - along * math.sin(math.radians(degrees))
            pieces.append(_put(table, style, rng.choice(style.values), *at, width, degrees + 180 * rng.randrange(2)))
    return _photograph(rng, table, pieces, rough=1.0)


def score(photos, read):
    """How many pieces `read(picture)` got right, misread and missed, and how many it saw that are not there."""
    tally = dict.fromkeys(("right", "misread", "missed", "extra"), 0)
    for picture, pieces in photos:
        readings = list(read(picture))
        for value, middle in pieces:
            over = [reading for reading in readings if cv2.pointPolygonTest(reading.corners, middle, False) > 0]
            tally["missed" if not over else "right" if over[0].value == value else "misread"] += 1
            readings = [reading for reading in readings if reading not in over[:1]]
        tally["extra"] += len(readings)
    return tally


def share_right(tally):
    return tally["right"] / (tally["right"] + tally["misread"] + tally["missed"])
