"""What each field of a table holds: days, numbers of rounds, winners, or somebody's points."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise

import regex

from companion.history.exchange.old_scores.game_names import named_in
from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.sheets import derived
from companion.history.exchange.sheets.cells import (
    Cell,
    Formula,
    heading,
    is_number,
    name_and_heading,
    number_in,
    numbered,
)
from companion.history.exchange.sheets.dates import as_day, day_in, month_in, time_in
from companion.history.exchange.sheets.sheet import Sheet
from companion.history.exchange.sheets.tables import Field, Table, is_label
from companion.history.log.events import FIRST_YEAR
from companion.history.storage.players import name_key
from companion.language import phrase

PLAYER = "player"
FIELD_ROLES = (PLAYER, "date", "time", "round", "match", "game", "winner", OUT)
PREFERRED = ("points", "round", None, "unknown", "total", "subtotal")  # of several fields under one name
EARLIEST_HOUR = 6  # what is less than this is a length of time
MOST_PLAYERS = 60  # in one table; with more, it is something else
GARBLED = regex.compile(r"\p{L}[ŸŽŠ]\p{Ll}|\p{Ll}[ŸŽŠÈÎË]|\p{L}[•§‰¸‘]\p{L}|\p{Ll}[‘§]$|^[…ƒ÷]|\ufffd|Ã\P{L}")  # noqa: RUF001


def _mostly(cells: Sequence[Cell], test: Callable[[Cell], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells) > 0


def by_content(field: Field, beside: Sequence[Field]) -> str:
    """Its role, or "" if it may hold points."""
    kind = heading(field.label)
    cells = [cell for cell in field.sample if not heading(cell)]  # such as "Total"
    if _mostly(cells, day_in) or (kind in (None, "date") and _mostly(cells, as_day)):
        return "date"
    if _mostly(cells, time_in):
        return (
            "time"
            if kind == "time" and _mostly(cells, lambda c: (t := time_in(c)) and t.hour >= EARLIEST_HOUR)
            else OUT
        )
    if kind == "month" and _mostly(cells, month_in):
        return "month"
    if any(map(is_number, cells)) and (_mostly(cells, is_number) or kind is None):
        return _of_numbers(field, kind, beside)
    if _mostly(cells, numbered):
        kinds = Counter(found[0] for cell in cells if (found := numbered(cell)))
        return kind if kind in ("round", "match") else kinds.most_common(1)[0][0]
    if kind == "date" or (kind is None and any(map(is_label, cells)) and field is beside[0]):
        return OUT if any(_mostly(other.sample, day_in) for other in beside) else "date"
    if kind == "game" or (kind is None and _mostly(cells, lambda cell: named_in(str(cell))) and len(set(cells)) < 4):
        return "game"
    if kind is None and field.label and (not field.sample or _mostly(cells, _is_nearly_a_number)):
        return ""
    return {"won": "winner", "match": "match", "round": "number", "points": "", "total": ""}.get(kind or "", OUT)


def _is_nearly_a_number(cell: Cell) -> bool:
    return bool(re.fullmatch(r"\D{0,4}\d[\w?]{0,3}\W{0,2}|#[\w/]+[!?]?|#+", str(cell)))


def _of_numbers(field: Field, kind: str | None, beside: Sequence[Field]) -> str:
    numbers = [number for cell in field.sample if (number := number_in(cell)) is not None]
    if numbers and all(FIRST_YEAR <= number <= date.today().year for number in numbers):
        return "year"
    if kind == "date":
        if any(heading(other.label) == "month" for other in beside):
            return "day"
        return "" if any(_mostly(other.sample, day_in) for other in beside) and max(numbers, default=0) > 31 else "date"
    if kind in ("match", "game"):
        return "match"
    if kind == "round" and not (field.above and sum(heading(other.label) == kind for other in beside) > 1):
        rising = sum(new - old in (0, 1) or new < min(old, 2) for old, new in pairwise(numbers))
        backwards = len(numbers) > 1 and all(old > new for old, new in pairwise(numbers))
        return "round" if 2 * rising >= len(numbers) - 1 and not backwards else OUT
    if kind == "number" or (field.label is None and numbers[:1] in ([0], [1]) and _counts(numbers)):
        return "number"
    return "" if kind in (None, PLAYER, "points", "total", "subtotal", "round") else OUT


def _counts(numbers: Sequence[float]) -> bool:
    return all(new == old + 1 or new == 1 < old for old, new in pairwise(numbers))


def take_fields(table: Table, sheet: Sheet) -> list[Field]:
    """Give each field its role. Gives the players."""
    asked = [field for field in table.fields if field.part]
    for field in asked:
        field.role = sheet.answer(field.part, FIELD_ROLES) or field.role or by_content(field, table.fields)
    scored = [field for field in asked if field.role in ("", PLAYER)]
    _choose_by_name(scored)
    if len(scored) <= MOST_PLAYERS:
        _tell_counters(scored)
        derived.leave_out([field for field in scored if field.role in ("", PLAYER) and field.sample])
    _check_names([field for field in scored if field.role in ("", PLAYER)], sheet)
    for field in asked:
        guess = field.role or PLAYER
        field.role = sheet.take(field.part, guess, (*FIELD_ROLES, *[guess] * (guess not in FIELD_ROLES)), field.doubt)
    return [field for field in table.fields if field.role == PLAYER]


def _tell_counters(scored: Sequence[Field]) -> None:
    for field in (field for field in scored if not field.role):
        numbers = [number for cell in field.sample if (number := number_in(cell)) is not None]
        enough = len(numbers) > 2 or (numbers == [1, 2] and field is scored[0])
        plainly = enough and (numbers[0] <= 1 or (field is scored[0] and None not in field.cells[:3]))
        if plainly and _counts(numbers) and sum(not other.role for other in scored) > 2:
            field.role = "number"


def _choose_by_name(scored: Sequence[Field]) -> None:
    """Of "Ann" and "Ann total", or of "Points" and "Left" under Ann, one holds her points."""
    said = {field: _name_and_kind(field, scored) for field in scored}
    names = Counter(name_key(name) for name, _ in said.values())
    all_alike = all(kind for _, kind in said.values())
    of_name: defaultdict[str, list[Field]] = defaultdict(list)
    for field, (name, kind) in said.items():
        if kind and not (field.above or all_alike or names[name_key(name)] > 1 or kind in ("points", "total")):
            said[field] = name, kind = str(field.label), None  # the word is part of the name
        field.name = name
        of_name[name_key(name)].append(field)
    for name, fields in of_name.items():
        ranks = {field: PREFERRED.index(kind) for field in fields if (kind := said[field][1]) in PREFERRED}
        for field in (field for field in fields if not field.role):
            if (not name and field.label) or field not in ranks or ranks[field] > min(ranks.values()):
                field.role = OUT


def _name_and_kind(field: Field, scored: Sequence[Field]) -> tuple[str, str | None]:
    label, above = str(field.label or "").removesuffix(".0"), field.above
    if (
        above
        and not heading(above)
        and any(heading(other.label) in ("points", "total") for other in scored if other.above)
    ):
        return str(above), heading(label) or "unknown"
    if heading(above) and not heading(label):
        return label, heading(above)
    if heading(label) not in (None, PLAYER, "date") and field.role != PLAYER:
        return "", None
    return name_and_heading(label)


def _check_names(players: Sequence[Field], sheet: Sheet) -> None:
    if len({name_key(f.name) for f in players}) < len(players) == len({f.above for f in players if f.above}):
        for field in players:
            field.name = str(field.above)
    names = Counter(name_key(field.name) for field in players)
    for field in players:
        if not field.name or names[name_key(field.name)] > 1:
            text = phrase("The name {name} is there twice.", name=field.name)
            if not field.sample or all(isinstance(cell, Formula) and cell.sums_up for cell in field.sample):
                field.role = OUT
            else:
                sheet.fault(field.part, text if field.name else phrase("It has points, but no name."))
        elif GARBLED.search(field.name):
            field.doubt = phrase(
                "The name {name} looks garbled. Save the sheet as .xlsx, or as CSV in UTF-8.", name=field.name
            )
