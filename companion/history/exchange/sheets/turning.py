"""Tables with a row for each player: those that run across, and lists with a column of names and one of points."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.sheets.cells import Cell, heading, is_blank, number_in, numbered
from companion.history.exchange.sheets.fields import PLAYER, by_content
from companion.history.exchange.sheets.grids import MOST_CELLS, too_large
from companion.history.exchange.sheets.sheet import Sheet
from companion.history.exchange.sheets.tables import LINE_ROLES, Field, Place, Table, is_label, is_text, runs_across
from companion.history.storage.players import name_key
from companion.language import phrase

LAYOUTS = ("columns", "rows", "list")
LABELS = ("date", "time", "match", "round", "number", "game", "year", "month")
LIST_ROLES = ("names", "points", "date", "time", "round", "match", "game", "winner", OUT)
ACROSS_ROLES = ("names", "date", "match", "game", OUT)
YES = {"1", "1.0", "true", "yes", "y", "x", "ja", "j", "wahr", "waar", "won", "win", "w", "*", "✓"}
NO = {"false", "no", "n", "nein", "nee", "falsch", "onwaar", "lost", "loss", "l"}


def turned(table: Table, sheet: Sheet) -> Iterator[Table]:
    for one in table.fields:
        one.role = by_content(one, table.fields)
    names, numbers = _names(table), [one for one in table.fields if not one.role]
    scores = [one for one in numbers if heading(one.label) in ("points", "total")]
    named = [one for one in numbers if one.label and heading(one.label) in (None, "player") and one.sample]
    is_list = names and (len(named) < 2 or heading(names[0].label) == "player") and (scores or len(named) == 1)
    guess = "rows" if names and runs_across(table) else "list" if is_list else "columns"
    layout = sheet.take("players", guess, LAYOUTS)
    if layout == "columns":
        yield table
    else:
        yield from (
            _across(table, sheet, names[:1]) if layout == "rows" else _listed(table, sheet, names, scores or named)
        )


def _names(table: Table) -> list[Field]:
    """The fields that hold the players' names, if they stand in rows."""
    roles = (OUT, "winner", *LABELS * runs_across(table))  # its corner may say what the header holds
    worded = [one for one in table.fields if one.role in roles and any(map(is_text, one.sample))]
    headed = [one for one in worded if heading(one.label) == "player"]
    headed = [one for one in headed if name_key(str(one.label)) != "team"] or headed
    won = [one for one in worded if one.role == "winner"]
    if len(won) == 1 and not headed:  # "Winner, Points, Loser, Points" names both
        return [
            one for one in worded if one is won[0] or name_key(str(one.label)) in ("loser", "verlierer", "verliezer")
        ]
    return (
        headed
        or [one for one in worded if heading(one.label) in (None, *LABELS) and not any(map(is_label, one.sample))][:1]
    )


def _blocks(table: Table, rows: Iterable[int], names: Sequence[Field], labels: Sequence[Field]) -> Iterator[list[int]]:
    """Runs of rows that belong together: a new one starts with another day, match or round, or with a name again."""
    block: list[int] = []
    said: dict[str, object] = {}
    seen: set[str] = set()
    for row in rows:
        place = table.places[row]
        now = {one.part: _plain(one.cells[row]) for one in labels if not is_blank(one.cells[row])}
        here = {name_key(str(one.cells[row])) for one in names}
        moved_on = any(said.get(part) != label for part, label in now.items()) or any(map(is_label, place.remarks))
        if block and (moved_on or here & seen):
            yield block
            block, seen = [], set[str]()
        block.append(row)
        said |= now
        seen |= here
    yield from [block] if block else []


def _sorted_by_name(rows: Iterable[int], names: Field, labels: Sequence[Field]) -> list[list[int]]:
    """The blocks of a list that has all of one player's rows before the next player's."""
    blocks: dict[object, list[int]] = {}
    seen: Counter[object] = Counter()
    for row in rows:
        said, name = tuple(_plain(one.cells[row]) for one in labels), name_key(str(names.cells[row]))
        seen[said, name] += 1
        blocks.setdefault((said, seen[said, name]), []).append(row)
    return list(blocks.values())


def _plain(cell: Cell) -> object:
    """Equal for labels that differ only in their spelling."""
    return found[1] if (found := numbered(cell)) else "".join(filter(str.isalnum, name_key(str(cell))))


def _first(cells: Sequence[Cell], rows: Sequence[int]) -> Cell:
    return next((cells[row] for row in rows if cells[row] is not None), None)


def _across(table: Table, sheet: Sheet, names: list[Field]) -> Iterator[Table]:
    """A row for each player, and a column for each round, match or day."""
    beside: dict[str, Field] = {}
    lines = []
    for one in table.fields:
        scored = not is_text(one.label) or one.role == "" or heading(one.label) == "total"
        if answer := sheet.answer(one.part, ACROSS_ROLES[:-1]):
            beside[sheet.take(one.part, answer, (*ACROSS_ROLES[:-1], *LINE_ROLES))] = one
        elif (one not in names and scored and one.label is not None) or (one.label is None and one.role == ""):
            lines.append(one)
        else:
            guess = "names" if one in names else one.role if one.role in ACROSS_ROLES else OUT
            beside.setdefault(sheet.take(one.part, guess, ACROSS_ROLES), one)
    if not (who := beside.get("names")):
        return
    labels = {role: beside[role] for role in ("date", "match", "game") if role in beside}
    above: dict[str, Cell] = {}
    remarks: list[Cell] = []
    for block in _blocks(table, range(len(table.places)), [who], list(labels.values())):
        above |= {role: cell for role, one in labels.items() if (cell := _first(one.cells, block)) is not None}
        remarks = table.places[block[0]].remarks or remarks
        fields = [Field("", None, [one.label for one in lines], role="number")]
        fields += [Field("", None, [cell] * len(lines), role=role) for role, cell in above.items() if role != "match"]
        fields += [Field(table.places[r].parts[0], who.cells[r], [one.cells[r] for one in lines]) for r in block]
        places = [Place([one.part], remarks=remarks if one is lines[0] else []) for one in lines]
        yield Table(table.title, fields, places)


def _listed(table: Table, sheet: Sheet, names: list[Field], scores: list[Field]) -> Iterator[Table]:
    """A row for each player in each round or match, or several names with their points in one row."""
    _take_list_fields(table, sheet, names, [one for one in scores if heading(one.label) == "points"] or scores)
    names, points = ([one for one in table.fields if one.role == role] for role in ("names", "points"))
    if not (names and points):
        return
    labels = [one for one in table.fields if one.role in LABELS]
    rows = list(_named_rows(table, sheet, names[0], points[0]))
    winners_only = len(names) == 1 and heading(names[0].label) == "won"
    apart = winners_only or len(names) > 1
    untimed = [one for one in labels if one.role != "time"]
    blocks = [[row] for row in rows] if apart else list(_blocks(table, rows, names, untimed))
    if not apart and len(blocks) == len(rows):
        blocks = _sorted_by_name(rows, names[0], untimed)
    players: dict[str, Field] = {}
    for line, block in enumerate(blocks):
        for row, (who, scored) in product(block, zip(names, points, strict=False)):
            if not is_blank(name := who.cells[row]):
                if (key := name_key(str(name))) not in players:
                    players[key] = Field("", name, [None] * len(blocks), role=PLAYER, name=str(name))
                players[key].cells[line] = 0 if is_blank(scored.cells[row]) else scored.cells[row]
            if len(players) * len(blocks) > MOST_CELLS:
                raise too_large()
    fields = [Field("", one.label, [_first(one.cells, block) for block in blocks], role=one.role) for one in labels]
    for one in (one for one in table.fields if one.role == "winner"):
        fields.append(Field("", one.label, [_winners(one, names[0], block) for block in blocks], role="winner"))
    places = [replace(table.places[block[0]], parts=[table.places[row].parts[0] for row in block]) for block in blocks]
    yield Table(table.title, [*fields, *players.values()], places, listed=not winners_only)


def _take_list_fields(table: Table, sheet: Sheet, names: list[Field], points: list[Field]) -> None:
    for one in table.fields:
        guess, doubt = one.role if one.role in (*LIST_ROLES, *LABELS) else OUT, ""
        if one in names or one in points[: len(names)]:
            guess = "names" if one in names else "points"
        elif one in points:
            doubt = phrase("It may hold the points too.")
        elif heading(one.label) == "won":
            guess = "winner"
        elif guess == "number" and len(set(one.sample)) == len(one.sample):
            guess = OUT  # it counts the rows
        one.role = sheet.take(one.part, guess, (*LIST_ROLES, *[guess] * (guess not in LIST_ROLES)), doubt)


def _named_rows(table: Table, sheet: Sheet, names: Field, points: Field) -> Iterator[int]:
    """A row with no name may be the sum of any run of rows above it."""
    sums, so_far = {0.0}, 0.0
    for row, (place, name) in enumerate(zip(table.places, names.cells, strict=True)):
        number = number_in(points.cells[row]) or 0
        if not is_blank(name) and heading(name) not in ("total", "subtotal", "figure"):
            sums.add(so_far := so_far + number)
            yield row
            continue
        is_sum = not is_blank(name) or so_far - number in sums
        if sheet.take(place.parts[0], OUT, (OUT,)) and not is_sum:
            sheet.fault(place.parts[0], phrase("It has points, but no name."))


def _winners(won: Field, names: Field, block: Sequence[int]) -> Cell:
    """The column either ticks the winners' rows, or names them."""
    ticked = [str(names.cells[row]) for row in block if str(won.cells[row]).casefold() in YES]
    named = next((cell for row in block if is_text(cell := won.cells[row]) and str(cell).casefold() not in NO), None)
    return "\n".join(ticked) or named
