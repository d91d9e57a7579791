"""Fields of numbers that are nobody's points: they follow from the others, or do not behave like them."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.old_scores.matches import one_side_scores
from companion.history.exchange.sheets.cells import Formula, has_heading, is_points, number_in
from companion.history.exchange.sheets.tables import SAMPLE, Field
from companion.language import phrase

Numbers = list[float | None]
STEP, LEAST_WIN = 5, 25  # points come in fives where a card is worth 5, and a round at least 25
ROUND_TARGET = 50  # what people play to is a multiple of this
RELATIONS: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "best": max,
    "mean": lambda points: sum(points) / len(points),
    "margin": lambda points: max(points) - sorted(points)[-2],
    "spread": lambda points: max(points) - min(points),
    "first's lead": lambda points: points[0] - points[1],
    "second's lead": lambda points: points[1] - points[0],
}


def leave_out(fields: Sequence[Field]) -> None:
    """Those that have a role keep it, and two are always left. Thin evidence leaves a doubt as well."""
    lines = range(min(len(fields[0].cells), SAMPLE) if fields else 0)
    numbers = {field: [number_in(field.cells[n]) for n in lines] for field in fields}
    totals: list[int] = []
    for test in (_formulas, _running_total, _combination, _follows_on, _misfit):
        for field in reversed(fields):
            others = [other for other in fields if other is not field and other.role != OUT]
            if not field.role and len(others) > 1 and (doubt := test(field, others, numbers)) is not None:
                field.role, field.doubt = OUT, doubt
                totals += [fields.index(field)] * (test is _running_total)
    for place, field in enumerate(fields):  # noughts fit any arithmetic, so only their place can tell
        if totals and not field.role and not any(numbers[field]) and {place - 2, place - 1, place + 1} & set(totals):
            field.role, field.doubt = OUT, _worked_out(field)


def _formulas(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    typed = sum(any(numbers[other]) for other in others) > 1
    worked_out = (isinstance(c, Formula) and (c.sums_up or (typed and c.only_combines)) for c in field.sample)
    return "" if all(worked_out) else None


def _running_total(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    """It may start again with each match, and a line of sums may interrupt it."""
    for other in others:
        carried = fits = misses = scored = 0
        before = 0.0
        for total, points in zip(numbers[field], numbers[other], strict=True):
            if total is not None:
                goes_on, starts = total == before + (points or 0), total == (points or 0)
                carried += goes_on and not starts
                fits += (goes_on or starts) and total != 0
                scored += (goes_on or starts) and bool(points)
                misses += not (goes_on or starts or total == before)
                before = total
        akin = not field.name or other.name.casefold() in field.name.casefold() or field.above
        follows = list(numbers).index(other) < list(numbers).index(field)  # or the name may stand over the total
        if not misses and fits and ((carried > 1 and follows) or (akin and (carried or not field.name))):
            return ""
        named_after = not misses and other.name.casefold() in field.name.casefold().split()
        if scored and (named_after or (carried and fits > 1 and fits >= 3 * misses)):
            return phrase("It may be the running total of {name}.", name=other.name)
    return None


def _combination(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    everyone = [one for one in numbers if one is field or one in others]
    if _pair_up([numbers[one] for one in everyone]):
        return None
    evidence = sum(map(bool, numbers[field]))
    relation = _relation(field, others, numbers) if evidence else None
    if not relation or (evidence == 1 and len(others) > 2 and (relation != "sum" or field is not everyone[-1])):
        return None  # among many players, one line often fits by chance
    rivals = [one for one in others if _relation(one, [f for f in everyone if f is not one], numbers)]
    if any(rival.role for rival in rivals):  # people have said that it is chance
        return None
    twin = any(numbers[one] == numbers[field] for one in others)
    plain = not rivals or (relation == "sum" and field is everyone[-1] and not twin)
    throughout = 2 * sum(number is not None for number in numbers[field]) > len(numbers[field])
    if not field.name or (evidence > 1 and throughout and (plain or any(n and n < 0 for n in numbers[field]))):
        return ""
    return _worked_out(field)


def _follows_on(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    """It moves by what others score: what somebody still needs, or the sum or the lead so far."""
    own, lines = numbers[field], [[n or 0 for n in line] for line in zip(*(numbers[f] for f in others), strict=True)]
    if None in own or _pair_up([own, *(numbers[other] for other in others)]):
        return None
    steps = [(new or 0) - (old or 0) for old, new in pairwise(own)]
    so_far = ([combine(line) for line in lines] for combine in RELATIONS.values())
    counts_up = any(moves == [own[0], *steps] and own[0] and any(steps) for moves in so_far)
    counts_down = all(own) and any(
        steps == [-points for points in column[1:]] and any(steps) and ((own[0] or 0) + column[0]) % ROUND_TARGET == 0
        for column in zip(*lines, strict=True)
    )
    if counts_up or counts_down:
        return _worked_out(field)
    return None


def _worked_out(field: Field) -> str:
    return phrase("{name} may be worked out from the others, and no player.", name=field.name or field.part)


def _pair_up(columns: Sequence[Numbers]) -> bool:
    """As partners do."""
    return len(columns) in (4, 6) and all(columns.count(column) % 2 == 0 for column in columns)


def _relation(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    """One that holds in most lines, since a line of sums need not keep it."""
    lines = [
        (own, [number or 0 for number in rest])
        for own, *rest in zip(numbers[field], *(numbers[other] for other in others), strict=True)
        if own is not None and (own or any(rest))
    ]
    for name, combine in RELATIONS.items():
        held = sum(abs(combine(rest) - own) <= 0.5 and own != 0 for own, rest in lines)
        missed = sum(abs(combine(rest) - own) > 0.5 for own, rest in lines)
        if held and held >= 3 * missed and (name != "mean" or held > 1):
            return name
    return None


def _misfit(field: Field, others: Sequence[Field], numbers: dict[Field, Numbers]) -> str | None:
    """Such as the minutes that a match took, or the cards that were left."""
    own = [number for number in numbers[field] if number]
    in_fives = [other for other in others if _in_fives(numbers[other])]
    lines = list(zip(*(numbers[other] for other in others), strict=True))
    alongside = [own and any(rest) and own not in rest for own, rest in zip(numbers[field], lines, strict=True)]
    if (
        2 * sum(map(is_points, field.sample)) < len(field.sample) > sum(isinstance(c, Formula) for c in field.sample)
        or (len(own) == len(lines) > 2 - all(alongside) and all(old == new for old, new in pairwise(own)))
        or (len(own) == len(lines) > 1 and len(in_fives) > 1 and all(new == old + 1 for old, new in pairwise(own)))
        or (has_heading(field.name) and not any(has_heading(other.name) for other in others))
        or (len(in_fives) > 1 and 2 * sum(number % STEP != 0 for number in own) > len(own))
        or (2 * sum(map(bool, alongside)) > max(len(lines), 2) and all(one_side_scores(rest) for rest in lines))
    ):
        return phrase("The numbers of {name} do not look like the others' points.", name=field.name or field.part)
    return None


def _in_fives(numbers: Numbers) -> bool:
    filled = [number for number in numbers if number]
    return bool(filled) and max(filled) >= LEAST_WIN and not any(number % STEP for number in filled)
