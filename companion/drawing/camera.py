"""What light, a lens and a cheap sensor do to a picture."""

from random import Random

import cv2
import numpy as np

from companion.drawing.paint import noise_from
from companion.drawing.surfaces import clouds
from companion.images import Numbers, Picture


def band(rng: Random, picture: Numbers, depth: float) -> Numbers:
    """The dark bands that a flickering lamp rolls over a picture."""
    waves = np.sin(np.arange(len(picture), dtype=np.float32) * rng.uniform(0.03, 0.2) + rng.uniform(0, 7))
    return np.asarray(picture * (1 + rng.uniform(0, depth) * waves)[:, None, None])


def photograph(rng: Random, picture: Picture, blur: float = 1.0) -> Picture:
    """`blur` is the worst softness, in pixels."""
    height, width = picture.shape[:2]
    light = 1 + clouds(rng, width, height, 3, 3) * rng.uniform(0, 0.1)
    if rng.random() < 0.2:  # the edge of a shadow
        light *= 1 - rng.uniform(0.15, 0.5) * np.clip(clouds(rng, width, height, 2, 3) * rng.uniform(2, 12), 0, 1)
    dim = rng.random() < 0.3
    light *= rng.uniform(0.3, 0.8) if dim else rng.uniform(0.75, 1.15)
    warmth = rng.gauss(0.02, 0.08)
    seen: Numbers = picture * cv2.merge([light * (1 - warmth), light * rng.uniform(0.96, 1.04), light * (1 + warmth)])
    if rng.random() < 0.25:  # glare
        veil = np.clip(clouds(rng, width, height, 3, 3) * 0.4 + 0.4, 0, 1) * rng.uniform(0.15, 0.65)
        seen = seen + (rng.uniform(170, 255) - seen) * veil[..., None]
    seen = cv2.GaussianBlur(seen, (0, 0), 0.25 + blur * rng.random() ** 2)
    if rng.random() < 0.12:  # movement
        seen = cv2.blur(seen, rng.choice([(1, 3), (3, 1)]))
    if rng.random() < 0.1:  # the focus hunts
        seen = cv2.blur(seen, (1 + 2 * round(blur * rng.uniform(0.8, 2.4)),) * 2)
    if rng.random() < 0.1:
        seen = band(rng, seen, 0.25)
    if rng.random() < 0.2:  # a phone's sharpening
        seen = cv2.addWeighted(seen, 1.7, cv2.GaussianBlur(seen, (0, 0), 1.5), -0.7, 0)
    seen = seen + noise_from(rng).standard_normal((height, width, 1), np.float32) * np.float32(6 * rng.random() ** 2)
    if rng.random() < (0.35 if dim else 0.05):  # a dim room's coloured grain
        seen = seen + noise_from(rng).standard_normal(seen.shape, np.float32) * np.float32(rng.uniform(3, 11))
    result = np.clip(seen, 0, 255).astype(np.uint8)
    if rng.random() < 0.6:
        packed = cv2.imencode(".jpg", result, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 90)])[1]
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return result
