"""Which matches of a sheet are here already, perhaps in an earlier state. A sheet gives its matches no ids."""

import hashlib
import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from itertools import islice

from companion.history.exchange.old_scores.marks import Marks
from companion.history.exchange.old_scores.matches import OldMatch, one_side_scores
from companion.history.exchange.old_scores.sources import SHEET, Scores, Stored, digest, scores_of, tag
from companion.history.storage.players import name_key
from companion.history.views import labels
from companion.language import phrase

UPDATE, NEW = PAIRINGS = ("update", "new")
NEAREST = 30  # matches of one day that are compared with each; an evening has fewer


def content_ids(matches: Sequence[OldMatch]) -> list[str]:
    """Made from what each match holds, as every release has made them."""
    alike: Counter[str] = Counter()
    ids = []
    for match in matches:
        scores = [sorted((name_key(name), line.points) for name, line in r.results.items()) for r in match.rounds]
        content = match.key or json.dumps([match.game.name, match.started_at[:10], scores])
        alike[content] += 1
        ids.append(hashlib.sha256(f"{content} {alike[content]}".encode()).hexdigest()[:32])
    return ids


class Pairing:
    """The surest pairs are made first. `found` has the stored match for each place in the file that has one."""

    def __init__(self, matches: Sequence[OldMatch], stored: Sequence[Stored], marks: Marks) -> None:
        self.found: dict[int, Stored] = {}
        self._matches, self._scores, self._marks = matches, list(map(scores_of, matches)), marks
        self._free = {one.id: one for one in stored}

    @property
    def file(self) -> str:
        """A sheet that grows stays the same sheet."""
        files = Counter(one.source["file"] for one in self.found.values() if one.source and one.source["file"])
        return files.most_common(1)[0][0] if files else ""

    def pair_the_same(self) -> None:
        self._pair(
            lambda one: (one.game, one.day, digest(one.scores)), lambda m, scores: (m.game.name, m.day, digest(scores))
        )
        for place, made_up in enumerate(content_ids(self._matches)):  # from before sources, under a name since changed
            one = self._free.get(made_up)
            if place not in self.found and one and not (one.source and one.source["file"]):
                self.found[place] = self._free.pop(made_up)._replace(source=None)

    def pair_the_edited(self) -> None:
        self._pair(
            lambda one: (one.game, one.day, digest(one.totals)),
            lambda m, _: (
                not one_side_scores(m.totals.values())
                and (m.game.name, m.day, digest({tag(n): t for n, t in m.totals.items()}))
            ),
            settle=self._same_result,
        )
        self._free = {key: one for key, one in self._free.items() if one.source and one.source["kind"] == SHEET}
        self._pair_on_the_day(lambda new, one: _is_edited(new, one.scores), doubtful=False)
        self._pair_across_days()
        file = self.file
        self._pair_on_the_day(lambda new, one: _is_from(one, file) and _shared(new, one.scores) > 1, doubtful=False)
        self._pair_on_the_day(lambda new, one: _may_be_edited(new, one.scores), doubtful=True)

    def _open(self) -> list[tuple[int, OldMatch]]:
        return [(place, match) for place, match in enumerate(self._matches) if place not in self.found]

    def _pair(
        self,
        of_stored: Callable[[Stored], Hashable],
        of_new: Callable[[OldMatch, Scores], Hashable],
        settle: Callable[[int, Stored], Stored | None] = lambda _, one: one,
    ) -> None:
        waiting: defaultdict[Hashable, deque[Stored]] = defaultdict(deque)
        for one in self._free.values():
            waiting[of_stored(one)].append(one)
        for place, match in self._open():
            if (alike := waiting[of_new(match, self._scores[place])]) and (settled := settle(place, alike[0])):
                self.found[place] = settled
                del self._free[alike.popleft().id]

    def _same_result(self, place: int, one: Stored) -> Stored | None:
        """Only a sheet's match is rewritten, and a line of totals does not replace its rounds."""
        is_newer = one.source and one.source["kind"] == SHEET and len(self._scores[place]) > 1
        return self._asked(place, one if is_newer else one._replace(source=None), doubtful=False)

    def _pair_on_the_day(self, alike: Callable[[Scores, Stored], bool], *, doubtful: bool) -> None:
        of_day: defaultdict[Hashable, dict[str, Stored]] = defaultdict(dict)
        for one in self._free.values():
            of_day[one.game, one.day][one.id] = one
        for place, match in self._open():
            near = islice(of_day[match.game.name, match.day].values(), NEAREST)
            if (old := next((one for one in near if alike(self._scores[place], one)), None)) and self._asked(
                place, old, doubtful=doubtful
            ):
                self.found[place] = self._free.pop(old.id)
                del of_day[match.game.name, match.day][old.id]

    def _pair_across_days(self) -> None:
        """The same scores on another day are a corrected date, if the rest of that sheet is in this file too."""
        file, here = self.file, Counter(digest(scores) for scores in self._scores)
        sizes = Counter(one.source["file"] for one in self._free.values() if one.source)
        again = Counter(one.source["file"] for one in self._free.values() if one.source and here[digest(one.scores)])

        def settle(place: int, one: Stored) -> Stored | None:
            its = one.source["file"] if one.source else ""
            if _is_from(one, file) or (its and again[its] == sizes[its] > 1):
                return self._asked(place, one, doubtful=False)
            alone = its and sizes[its] == len(self._matches) == 1
            return self._asked(place, one, doubtful=True) if alone or len(one.scores) > 2 else None

        self._pair(lambda one: (one.game, digest(one.scores)), lambda m, scores: (m.game.name, digest(scores)), settle)

    def _asked(self, place: int, one: Stored, *, doubtful: bool) -> Stored | None:
        doubt = phrase(
            "The match of {day} may be another one, or a correction of the one of {other} that is here.",
            day=labels.day(self._matches[place].started_at),
            other=labels.day(one.started_at),
        )
        return (
            one
            if self._marks.take(f"match{place + 1}", UPDATE, PAIRINGS, doubt if doubtful else "") == UPDATE
            else None
        )


def _is_from(one: Stored, file: str) -> bool:
    return bool(file and one.source and one.source["file"] == file)


def _shared(new: Scores, old: Scores) -> int:
    return len(new[0].keys() & old[0].keys())


def _lines(scores: Scores, names: Sequence[str]) -> list[tuple[int, ...]]:
    return [tuple(round_.get(name, 0) for name in names) for round_ in scores]


def _common_rounds(new: Scores, old: Scores) -> int:
    names = sorted(new[0].keys() & old[0].keys())
    return sum(
        block.size for block in SequenceMatcher(None, _lines(new, names), _lines(old, names)).get_matching_blocks()
    )


def _is_edited(new: Scores, old: Scores) -> bool:
    """At least half is as it was, or it was played on, or the same numbers stand under other names."""
    shared = _shared(new, old)
    if shared and [sorted(round_.values()) for round_ in new] == [sorted(round_.values()) for round_ in old]:
        return len(new) > 1 or not one_side_scores(new[0].values())
    if shared < 2:
        return False
    if len(new) == len(old) == 1:
        kept = sum(points == old[0].get(name) != 0 for name, points in new[0].items())
        return kept > 0 and 2 * kept >= sum(map(bool, old[0].values()))
    return new[: len(old)] == old or 2 * _common_rounds(new, old) >= max(len(new), len(old))


def _may_be_edited(new: Scores, old: Scores) -> bool:
    if new[0].keys() != old[0].keys():
        return False
    if len(new) == len(old) == 1:  # one round, with one number
        return one_side_scores(new[0].values()) and one_side_scores(old[0].values())
    return 2 * _common_rounds(new, old) >= min(len(new), len(old))
