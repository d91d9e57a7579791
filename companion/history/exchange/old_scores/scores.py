"""The old scores of one file or one paper sheet, and what they would do to a history."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import count
from typing import NamedTuple

from companion.games.core import Json
from companion.history.exchange.old_scores.logs import LogWriter
from companion.history.exchange.old_scores.marks import Marks
from companion.history.exchange.old_scores.matches import OldMatch
from companion.history.exchange.old_scores.pairing import Pairing, content_ids
from companion.history.exchange.old_scores.sources import (
    APP,
    OUR_CSV,
    PAPER,
    SHEET,
    Stored,
    digest,
    stored_matches,
    tag,
)
from companion.history.log.events import as_stored
from companion.history.storage.failures import NotFound
from companion.history.store import Store
from companion.history.views import labels
from companion.language import phrase, translated

OUR_ID = re.compile(r"[0-9a-f]{32}")
MOST_PREVIEWED = 200
APART = timedelta(milliseconds=1)  # matches of one day with no times are kept in order by this
ADDED, UPDATED, KNOWN, RESTORED = "added", "continued", "known", "restored"


class Plan(NamedTuple):
    match: OldMatch
    id: str
    stored: Stored | None
    outcome: str


class OldScores:
    def __init__(
        self, matches: Sequence[OldMatch], kind: str, marks: Marks | None = None, withdrawn: Sequence[OldMatch] = ()
    ) -> None:
        """`withdrawn` are matches that the file now says do not count."""
        self.marks = marks or Marks({})
        self._matches, self._kind, self._withdrawn = matches, kind, withdrawn
        self._file = ""

    def preview(self, store: Store) -> Json:
        plans = self._plans(store)
        names = {tag(name): name for plan in plans for name in plan.match.totals}
        known = {name: store.players.named(name) for name in names.values()}
        changing = [place for place, plan in enumerate(plans) if plan.outcome != KNOWN][:MOST_PREVIEWED]
        others = [place for place, plan in enumerate(plans) if plan.outcome == KNOWN][: MOST_PREVIEWED - len(changing)]
        outcomes = Counter(plan.outcome for plan in plans)
        return {
            "count": len(plans),
            "known": outcomes[KNOWN],
            "updated": outcomes[UPDATED],
            "withdrawn": len(self._to_withdraw(store)),
            "matches": [self._shown(plans[place], f"match{place + 1}") for place in sorted(changing + others)],
            "players": [{"name": n, "is": found and store.players.person(found.id).name} for n, found in known.items()],
            "notes": list(map(translated, self.marks.notes)),
            "questions": [
                {"part": q.part, "text": translated(q.text), "options": q.options}
                for q in self.marks.questions.values()
            ],
            "answers": self.marks.used,
        }

    def require_settled(self, store: Store | None) -> None:
        if store:
            self.plan(store)
        else:
            self.marks.require_answers()

    def plan(self, store: Store) -> list[Plan]:
        """What would become of each match. Refused while anything is unclear."""
        plans = self._plans(store)
        self.marks.require_all_used()
        self.marks.require_answers()
        _check_players(store, plans)
        return plans

    def carry_out(self, store: Store, plans: Sequence[Plan]) -> list[Plan]:
        """The lock is let go after each match, so that a game goes on meanwhile."""
        done = []
        for plan in plans:
            with store.db.writing():
                done.append(self._carry_out(store, plan))
        for match_id in self._to_withdraw(store):
            store.delete(match_id)
            self.marks.note(phrase("Matches that are now ignored have gone to the deleted ones."))
        return done

    def _carry_out(self, store: Store, plan: Plan) -> Plan:
        match, match_id, stored, outcome = plan
        if outcome == RESTORED:
            store.restore(match_id)
        elif not stored and _state(store, match_id):  # another screen has just added it
            return plan._replace(outcome=KNOWN)
        elif not stored:
            LogWriter(store, match_id, match).add(self._kind, self._file)
        elif outcome == UPDATED:
            LogWriter(store, match_id, match).update(stored.source or {})
        elif stored.source and self._kind == SHEET and stored.started_at != match.started_at:
            LogWriter(store, match_id, match).move(stored.source)
        return plan

    def _plans(self, store: Store) -> list[Plan]:
        stored, ids = list(stored_matches(store)), content_ids(self._matches)
        if self._kind in (APP, OUR_CSV):
            here = {one.id: one for one in stored}
            ids = [
                m.key if OUR_ID.fullmatch(m.key) else _unless_deleted(store, made)
                for m, made in zip(self._matches, ids, strict=True)
            ]
            found = {place: here[match_id] for place, match_id in enumerate(ids) if match_id in here}
        else:
            pairing = Pairing(self._matches, stored, self.marks)
            pairing.pair_the_same()
            if self._kind == SHEET:
                pairing.pair_the_edited()
            found, self._file = pairing.found, pairing.file
        self._file = self._file or digest(ids)
        plans = []
        for place, (match, match_id) in enumerate(zip(self._matches, ids, strict=True)):
            if one := found.get(place):
                changed = self._may_rewrite(one, match) and one.differs_from(match)
                plans.append(Plan(match, one.id, one, UPDATED if changed else KNOWN))
            elif match_id == match.key and _state(store, match_id):
                plans.append(Plan(match, match_id, None, RESTORED))
            else:
                plans.append(Plan(match, next(i for i in _ids_after(match_id) if not _state(store, i)), None, ADDED))
        return list(_in_order(plans, stored))

    def _may_rewrite(self, one: Stored, match: OldMatch) -> bool:
        """Our own CSV is only a copy of a match that was played here, or came from elsewhere."""
        is_copy = one.id == match.key and not (one.source and one.source["kind"] == OUR_CSV)
        if is_copy and sorted(one.totals.values()) != sorted(match.totals.values()):
            self.marks.note(phrase("Some matches have other totals here, and stay as they are."))
        return self._kind != PAPER and not is_copy

    def _to_withdraw(self, store: Store) -> list[str]:
        ids = (_unless_deleted(store, match_id) for match_id in content_ids(self._withdrawn))
        return [match_id for match_id in ids if _state(store, match_id)]

    def _shown(self, plan: Plan, part: str) -> Json:
        match = plan.match
        about = {"title": match.game.title, "day": labels.day(match.started_at), "rounds": len(match.rounds)}
        state = {"known": plan.outcome == KNOWN, "updates": plan.outcome == UPDATED}
        scores = {"totals": list(match.totals.items()), "winners": match.won_by}
        return about | scores | state | {"part": part if part in self.marks.taken else None}


def _check_players(store: Store, plans: Sequence[Plan]) -> None:
    """Before anything is written: two names at one table may have been merged here."""
    people = store.players.people()
    for table in {tuple(plan.match.totals) for plan in plans if plan.outcome in (ADDED, UPDATED)}:
        known = [(people[found.id], name) for name in table if (found := store.players.named(name))]
        if len(dict(known)) < len(known):
            store.players.enrol(table)  # which refuses them, and says who


def _state(store: Store, match_id: str) -> str | None:
    try:
        return "deleted" if store.find(match_id)[2] else "here"
    except NotFound:
        return None


def _ids_after(match_id: str) -> Iterator[str]:
    return (digest(match_id, n, letters=32) if n else match_id for n in count())


def _unless_deleted(store: Store, match_id: str) -> str:
    """A deleted match does not keep the same one from coming in again."""
    return next(other for other in _ids_after(match_id) if _state(store, other) != "deleted")


def _in_order(plans: Sequence[Plan], stored: Sequence[Stored]) -> Iterator[Plan]:
    """Streaks and ratings need the file's order, also where its matches have no times, or the same one."""
    latest = {one.day: one.started_at for one in stored if one.day_only}
    timed: defaultdict[date, list[str]] = defaultdict(list)
    for plan in (plan for plan in plans if not plan.match.day_only):
        timed[plan.match.day].append(plan.match.started_at)
    before: dict[date, tuple[str, str]] = {}  # the last match of each day: its time as written, and as it is kept
    for plan in plans:
        match, day, at = plan.match, plan.match.day, plan.match.started_at
        written, kept = before.get(day, ("", ""))
        follows = match.day_only or at == written
        if (
            (old := plan.stored)
            and old.day == day
            and (match.day_only or old.started_at[:19] == at[:19])
            and not (follows and old.started_at <= kept)
        ):
            at = old.started_at
        elif follows and (after := max(kept, latest.get(day, "") * match.day_only)):
            at = _shifted(after, APART)
        elif match.day_only and timed[day] and timed[day][0] <= at:
            at = _shifted(timed[day][0], -1000 * APART)
        before[day] = written if match.day_only else match.started_at, at
        yield plan._replace(
            match=match._replace(started_at=at, day_only=match.day_only and (not old or old.day != day or old.day_only))
        )


def _shifted(at: str, by: timedelta) -> str:
    return as_stored(datetime.fromisoformat(at) + by)
