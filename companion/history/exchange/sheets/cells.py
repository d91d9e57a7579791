"""What people write in a cell: points, the number of a round, and headings in English, German or Dutch."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from companion.history.exchange.old_scores.matches import MOST_POINTS
from companion.history.storage.players import name_key

OF_A_RANGE = re.compile(r"=(SUM|SUBTOTAL|AVERAGE|MAX|MIN|COUNT|RANK)\w*\([^!]*:", re.IGNORECASE)
DOWN_A_COLUMN = re.compile(r"=(?:SUM\()?([A-Z]{1,3})\d+(?: ?[+,] ?\1\d+)+\)?")
REFERENCE = re.compile(r"[A-Z]\$?\d+")


@dataclass(frozen=True)
class Formula:
    """One whose value is not in the file, since no spreadsheet program has saved it."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def sums_up(self) -> bool:
        """Over a range, or over several cells of one column."""
        return bool(OF_A_RANGE.match(self.text) or DOWN_A_COLUMN.fullmatch(self.text.replace("$", "")))

    @property
    def only_combines(self) -> bool:
        """It has no number of its own, and reads no other sheet."""
        return self.sums_up or not re.search(r"[\d!]", REFERENCE.sub("", self.text))


Cell = str | float | datetime | Formula | None  # text is stripped, and an empty cell is None

NOTHING = {"", "/", "x", "n/a", '"', "\N{DITTO MARK}"}
RULED = "-_\N{EN DASH}\N{EM DASH}"  # a dash, or a line drawn above a sum
THOUSANDS = re.compile(r"[+-]?\d{1,3}([.,'\u2019\s]\d{3})+(?=([.,]0{1,2})?$)")
DECIMAL = re.compile(r"[+-]?\d{1,15}([.,]\d+)?(e[+-]?\d{1,2})?")
UNIT = re.compile(r" ?(?:pts?|pkte?|p|points?|punkte?|punten)?\.? ?[*!★]*$")
TERM = re.compile(r"[+-]?\d{1,5}(?:\*\d{1,5}){0,3}")
NUMBERED = re.compile(r"([^\W\d]*)[ .#]*(\d{1,6})(?:\.0|st|nd|rd|th|e)?[.:)]?(?: ([^\W\d]+))?")
WORD = re.compile(r"[^\W\d_]+|[#%]")
LONGEST_HEADING = 80  # characters
HEADINGS = {  # where a heading has words of two kinds, the earlier kind counts
    "carried": "carried carry übertrag vortrag overdracht",
    "figure": "wins siege overwinningen average avg mean schnitt durchschnitt mittelwert gemiddelde gemiddeld best"
    " highest lowest rank ranking platz rang difference diff differenz verschil margin lead vorsprung abstand"
    " voorsprong count anzahl aantal rounds runden rondes hands games spiele matches target goal limit ziel"
    " doel %",
    "left": "left remaining cards tiles stock übrig rest restkarten karten steine over kaarten stenen",
    "subtotal": "subtotal sub zwischensumme zwischenstand subtotaal tussenstand",
    "total": "total totals sum summe gesamt insgesamt totaal som final endstand eindstand result ergebnis endergebnis"
    " resultaat uitslag stand running cumulative kumuliert gesamtpunkte gesamtsumme grand overall σ",  # noqa: RUF001
    "points": "points point score scores pts punkte pkt punktzahl punten",
    "won": "won winner winners gewonnen sieger siegerin gewinner gewinnerin winnaar",
    "date": "date day when datum tag dag wann wanneer started gespielt played",
    "time": "time uhrzeit zeit tijd start beginn",
    "year": "year jahr jaar",
    "month": "month monat maand",
    "player": "player players name names who spieler spielerin speler spelers naam team",
    "round": "round rnd runde ronde hand",
    "match": "match partie partij wedstrijd potje",
    "game": "game spiel spel",
    "number": "no nr num number nummer # id index",
    "other": "seat unsure note notes comment comments remarks place location notiz notizen bemerkung bemerkungen ort"
    " opmerking opmerkingen plaats dealer geber deler duration length minutes mins dauer minuten duur"
    " week woche kw night abend avond season saison seizoen weekday wochentag loser verlierer verliezer",
    "": "at on am of so far per in s the",  # these say nothing by themselves
}
KINDS = {word: kind for kind, words in HEADINGS.items() for word in words.split()}


@lru_cache(4096)
def heading(cell: Cell) -> str | None:
    """What a row or column with this label holds, if all its words are headings and so it is nobody's name."""
    if not isinstance(cell, str) or len(cell) > LONGEST_HEADING:
        return None
    kinds = {KINDS.get(word) for word in WORD.findall(name_key(cell))}
    return None if None in kinds else next((kind for kind in HEADINGS if kind and kind in kinds), None)


def has_heading(label: str) -> bool:
    """Whether one of several words is one, as in "Stock size"."""
    words = WORD.findall(name_key(label))
    return len(words) > 1 and any(KINDS.get(word) not in (None, "", "player", "number") for word in words)


def name_and_heading(label: str) -> tuple[str, str | None]:
    """Of a label like "Ann total" or "Punkte (Ann)"."""
    words = [word for word in re.split(r"[\s_():]+|['\u2019]s\b| - ", label) if word]
    kind = heading(" ".join(word for word in words if KINDS.get(name_key(word).rstrip(".")) is not None))
    name = " ".join(word for word in words if name_key(word).rstrip(".") not in KINDS)
    return (name, kind) if name and kind else (label, None)


def is_blank(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and cell.casefold().strip(RULED) in NOTHING)


@lru_cache(4096)
def number_in(cell: Cell) -> float | None:
    """Points are whole, so 1.250 and 1,250 are both in the thousands. A sum like 25+5*7 is worked out."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, int | float) and abs(cell) < 10**15 else None
    if len(cell) > LONGEST_HEADING:
        return None
    text = re.sub(r"(?<=[+*-]) | (?=[+*])|^=", "", cell.casefold().replace("\N{MINUS SIGN}", "-"))
    text = UNIT.sub("", text, count=1)
    if found := THOUSANDS.match(text):
        return int(re.sub(r"[^\d-]", "", found[0]))
    if DECIMAL.fullmatch(text):
        return float(text.replace(",", "."))
    terms = TERM.findall(text)
    if "".join(terms) == text and ("+" in text or cell.startswith("=")):  # 510-320 is a result, and no sum
        return sum(math.prod(map(int, term.split("*"))) for term in terms) if terms else None
    return None


def points_in(cell: Cell) -> int | None:
    """None for an empty cell. Raises ValueError for what is no whole number of points."""
    if is_blank(cell):
        return None
    if (number := number_in(cell)) is None or abs(number) > MOST_POINTS or number != int(number):
        raise ValueError(cell)
    return int(number)


def is_points(cell: Cell) -> bool:
    with suppress(ValueError):
        return points_in(cell) is not None
    return False


def is_number(cell: Cell) -> bool:
    return isinstance(cell, Formula) or number_in(cell) is not None


@lru_cache(4096)
def numbered(cell: Cell) -> tuple[str, int] | None:
    """Of "R2", "Spiel 2" or "2.": whether it counts rounds or matches or is just a number, and that number."""
    if isinstance(cell, str) and (found := NUMBERED.fullmatch(name_key(cell[:LONGEST_HEADING]))):
        word = found[1] or found[3] or ""
        kind = {"r": "round", "": "number"}.get(word) or KINDS.get(word)
        if kind in ("round", "match", "game", "number"):
            return "match" if kind == "game" else kind, int(found[2])
        return None
    return ("number", int(number)) if (number := number_in(cell)) is not None and number == int(number) else None
