"""What training scenes are made from: open fonts, and photos of surfaces and pieces."""

import pkgutil
from importlib.resources import files
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import ImageFont

from companion.drawing.cards import EDITIONS, CardStyle
from companion.drawing.lettering import Lettering, Typeface, any_lettering, from_font, geometric_typeface
from companion.drawing.rooms import draw_room
from companion.drawing.surfaces import draw_checks, draw_surface
from companion.drawing.tiles import TileStyle
from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.training.photos import Photo, read_labelled
from companion.vision.pictures import load_picture
from companion.vision.reading.crops import KINDS

HELD_OUT = ("fontpkg_albert_sans", "fontpkg_cabin", "fontpkg_fjalla_one", "fontpkg_kanit", "fontpkg_bitter")
# Free of copyright, and shipped with scikit-image.
ROOM_PHOTOS = ("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "grass.png", "rocket.jpg")
WEIGHTS = (450, 600, 750, 900)


def _has_level_digits(font: ImageFont.FreeTypeFont) -> bool:
    """Old-style figures, which hang below the line, are on no card."""
    bounds = np.array([font.getbbox(digit) for digit in "0123456789"])
    return bool(np.ptp(bounds[:, 1]) + np.ptp(bounds[:, 3]) < 11)


def _weights_of(path: Path) -> list[ImageFont.FreeTypeFont]:
    if "[" not in path.name:
        return [ImageFont.truetype(path, 90)]
    fonts = []
    for weight in WEIGHTS:
        font = ImageFont.truetype(path, 90)
        axes = font.get_variation_axes()
        chosen = [min(weight, a["maximum"] or 0) if a["name"] == b"Weight" else a["default"] or 0 for a in axes]
        font.set_variation_by_axes([float(value) for value in chosen])
        fonts.append(font)
    return fonts


def load_families(held_out: bool) -> list[list[Typeface]]:
    """The installed font families for training, or those kept out of it."""
    families = []
    for name in sorted(module.name for module in pkgutil.iter_modules() if module.name.startswith("fontpkg_")):
        if (name in HELD_OUT) == held_out:
            paths = sorted(Path(str(files(name))).glob("files/*.ttf"))
            heavy = [path for path in paths if not any(word in path.name for word in ("Italic", "Thin", "Light"))]
            families.append(
                [from_font(font) for path in heavy for font in _weights_of(path) if _has_level_digits(font)]
            )
    return [family for family in families if family]


def _swatches(sheet: Picture) -> list[Picture]:
    printed = cv2.morphologyEx((sheet.min(2) < 246).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    boxes = cv2.connectedComponentsWithStats(printed)[2][1:]
    return [sheet[y + 4 : y + h - 4, x + 4 : x + w - 4] for x, y, w, h, _ in boxes if min(w, h) > 50]


class Materials:
    """`photos` holds any of `surfaces/`, `cards/` and `tiles/`; without it, everything is drawn."""

    def __init__(self, photos: Path | None, held_out: bool = False) -> None:
        self.families = load_families(held_out)
        self.geometric = [geometric_typeface(Random(seed + 1000 * held_out)) for seed in range(300)]
        self.surfaces: list[list[Picture]] = []
        self.photos: list[Photo] = []
        self.room_photos = [load_picture(Path(str(files("skimage.data") / name))) for name in ROOM_PHOTOS]
        if photos:
            self._load(photos, held_out)

    def _load(self, folder: Path, held_out: bool) -> None:
        labelled = {kind: path for kind in KINDS if (path := folder / f"{kind}s" / "labels.jsonl").is_file()}
        if not (labelled or (folder / "surfaces").is_dir()):
            raise BadInput(f"{folder} must hold surfaces/, cards/labels.jsonl or tiles/labels.jsonl.")
        for path in sorted(folder.glob("surfaces/*")):
            self.surfaces += [_swatches(load_picture(path))] * 3 if path.suffix == ".webp" else [[load_picture(path)]]
        for kind, path in () if held_out else labelled.items():
            self.photos += read_labelled(path, kind)

    def lettering(self, rng: Random) -> Lettering:
        drawn = not self.families or rng.random() < 0.25
        return any_lettering(rng, rng.choice(self.geometric if drawn else rng.choice(self.families)))

    def style(self, rng: Random, kind: str) -> CardStyle | TileStyle:
        if kind == "tile":
            return TileStyle(self.lettering(rng), rng.getrandbits(32), has_big_numerals=rng.random() < 0.3)
        edition = rng.choices(EDITIONS, (3, 2.2, 1.3, 3.5))[0]
        return CardStyle(edition, self.lettering(rng), rng.getrandbits(32), true_colours=rng.random() < 0.45)

    def surface(self, rng: Random, size: int) -> Picture:
        if rng.random() < 0.18:
            return self._window(rng, draw_checks(rng, 2 * size, 2 * size), rng.uniform(0.8, 1.2), size)
        if self.surfaces and rng.random() < 0.65:
            source, zoom = rng.choice(rng.choice(self.surfaces)), 2 ** rng.uniform(-1.2, 1)
        else:
            source, zoom = draw_surface(rng, size, size), rng.uniform(0.8, 1.5)
        return self._window(rng, source, zoom, size)

    def room(self, rng: Random, size: int) -> Picture:
        def photo() -> Picture:
            if rng.random() < 0.3:
                return self.surface(rng, size)
            return self._window(rng, rng.choice(self.room_photos), 2 ** rng.uniform(-1.3, 0.8), size)

        return draw_room(rng, size, self.lettering(rng), photo)

    @staticmethod
    def _window(rng: Random, source: Picture, zoom: float, size: int) -> Picture:
        middle = rng.uniform(0, source.shape[1]), rng.uniform(0, source.shape[0])
        matrix: Numbers = cv2.getRotationMatrix2D(middle, rng.choice([0, 90, rng.uniform(0, 360)]), zoom)
        matrix[:, 2] += size / 2 - middle[0], size / 2 - middle[1]
        surface = cv2.warpAffine(source, matrix, (size, size), borderMode=cv2.BORDER_REFLECT)
        if rng.random() < 0.25:
            surface = np.ascontiguousarray(surface[..., rng.sample(range(3), 3)])
        return cv2.convertScaleAbs(surface, alpha=rng.uniform(0.7, 1.5))
