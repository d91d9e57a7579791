"""Draws any moment of a script, in pieces of our own invention."""

from bisect import bisect_right
from random import Random

import cv2

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.cards import CardStyle
from companion.drawing.lettering import Lettering, geometric_typeface
from companion.drawing.paint import box, lay
from companion.drawing.surfaces import draw_clutter, draw_wood
from companion.drawing.tiles import TileStyle
from companion.images import Picture
from companion.simulation.script import CLUTTER, Piece, Script, Spot
from companion.tracking.looks import Point, Value

CARD_STYLE, TILE_STYLE, TYPEFACE, WOOD = 15, 19, 1, 8  # seeds that give a clear, pleasant picture
HAND_MM = 50.0  # arms are drawn in proportion to a card this wide
ARM_LENGTH = 10.0  # hand widths: enough to reach across the largest table
CLUTTER_MM = 85.0
BLOCKED_GAIN = 0.04  # of the light that gets past a hand on the lens


class Painter:
    def __init__(self, script: Script, height: int) -> None:
        self.script, self.scale = script, height / script.seating.size.imag  # pixels a millimetre
        self.size = round(script.seating.size.real * self.scale / 2) * 2, height
        lettering, rng = Lettering(geometric_typeface(Random(TYPEFACE))), Random(WOOD)
        card, tile = CardStyle("invented", lettering, CARD_STYLE), TileStyle(lettering, TILE_STYLE)
        self._style = card if script.kind == "card" else tile
        self._surface = draw_wood(rng, *self.size)
        self._arms = [draw_arm(rng, round(130 * self.scale), ARM_LENGTH) for _ in script.seating.seats]
        self._sprites: dict[Value, Picture] = {CLUTTER: draw_clutter(rng, lettering)}
        self._times = [change.t for change in script.changes]
        self._table, self._changes = self._surface, 0

    def pixel(self, spot: Spot) -> Point:
        at = (spot + self.script.seating.size / 2) * self.scale
        return at.real, at.imag

    def picture_at(self, t: float) -> Picture:
        """Never draw on it: a still table is handed out again."""
        picture = self._table_at(t)
        reaches = [reach for reach in self.script.reaches if reach.poses[0].t <= t < reach.poses[-1].t]
        picture = picture.copy() if reaches else picture
        for reach in reaches:
            pose, arm = reach.pose_at(t), self._arms[reach.seat]
            for piece in pose.holds:
                self._lay(picture, piece._replace(at=piece.at + pose.tip), lifted=True)
            corners = arm_corners(arm, self.pixel(pose.tip), self.pixel(reach.shoulder), HAND_MM * self.scale)
            lay(picture, arm, corners, (4 * self.scale, 6 * self.scale, 0.25))
        if any(span.start <= t < span.end for span in self.script.blind):
            return cv2.convertScaleAbs(picture, alpha=BLOCKED_GAIN)
        return picture

    def _table_at(self, t: float) -> Picture:
        if (changes := bisect_right(self._times, t)) != self._changes:
            latest = {change.place: change for change in self.script.changes[:changes]}
            self._table, self._changes = self._surface.copy(), changes
            for change in sorted(latest.values(), key=lambda change: change.t):
                for piece in change.pieces:
                    self._lay(self._table, piece)
        return self._table

    def _lay(self, picture: Picture, piece: Piece, lifted: bool = False) -> None:
        width = (CLUTTER_MM if piece.value == CLUTTER else self.script.piece_width) * self.scale
        if piece.value not in self._sprites:
            self._sprites[piece.value] = self._style.draw(piece.value, round(width * 1.35))
        sprite, drop = self._sprites[piece.value], self.scale * (4 if lifted else 1)
        if piece.value == CLUTTER:
            width *= sprite.shape[1] / max(sprite.shape[:2])
        corners = box(*self.pixel(piece.at), width, width * sprite.shape[0] / sprite.shape[1], piece.turn)
        lay(picture, sprite, corners, (drop, 1.4 * drop, 0.35))
