"""Who is best: ratings, records and habits over a period, from the matches' summaries."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache

from openskill.models import PlackettLuce

from companion.games.catalog import Game
from companion.games.core import Json
from companion.history.log.events import as_stored
from companion.history.log.feats import Feats
from companion.history.stats.statistics import seats_by_player, wins_of
from companion.history.store import Filter, Store
from companion.language import phrase

PERIODS = {
    "tonight": phrase("Tonight"),
    "month": phrase("This month"),
    "year": phrase("This year"),
    "all": phrase("All time"),
}
NIGHT_ENDS = timedelta(hours=5)  # after midnight it is still tonight
FIRST_RATING, RATING_SCALE = 1000, 20  # OpenSkill starts at 25 and moves by tenths, which tells a family nothing
CHART_POINTS = 60
Ranking = tuple[tuple[tuple[str, ...], int], ...]  # each side's players, and its rank


def period_start(period: str, now: datetime) -> str:
    day = (now - NIGHT_ENDS).replace(hour=0, minute=0, second=0, microsecond=0)
    starts = {"tonight": day + NIGHT_ENDS, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    return as_stored(starts[period]) if period in starts else ""


def _played_at(match: Json) -> str:
    """A match that is played on over several nights counts for the last. One that was typed in has its own date."""
    return str(match["updated_at" if match["moves"] else "started_at"])


def leaderboard(store: Store, game: Game, period: str) -> Json:
    start = period_start(period, datetime.now())
    matches = [m for m in reversed(store.matches(Filter(game.name, played=True))) if _played_at(m) >= start]
    names = {
        player: name for match in matches for player, name in zip(match["player_ids"], match["players"], strict=True)
    }
    seats = seats_by_player(matches)
    feats: dict[str, Feats] = defaultdict(Feats)
    for player, played in seats.items():
        for match, place in (seat for seat in played if seat[0]["moves"]):
            feats[player] = feats[player].plus(Feats(*match["feats"][place]))
    ratings = _ratings(tuple(_ranking(match) for match in matches if match["winners"]))
    rows: list[Json] = [
        {"id": player, "name": name, **wins_of(seats[player]), **_habits(feats[player])}
        | {"rating": ratings[player][-1] if player in ratings else None, "ratings": list(ratings.get(player, ()))}
        for player, name in names.items()
    ]
    rows.sort(key=lambda row: (row["rating"] is None, -(row["rating"] or 0), -row["rounds_won"]))
    return {"game": game.name, "period": period, "matches": len(matches), "players": rows, "records": _records(matches)}


def _ranking(match: Json) -> Ranking:
    """By their places, and partners as one. Whoever changed partners, or ended apart from theirs, stands alone."""
    places, pairs = match["places"], match["partners"]
    paired = [place for pair in pairs for place in pair]
    sides = [[a, b] for a, b in pairs if places[a] == places[b] and paired.count(a) == paired.count(b) == 1]
    sides += [[place] for place in range(len(places)) if not any(place in side for side in sides)]
    ranks = [places[side[0]] for side in sides]
    teams = (tuple(match["player_ids"][place] for place in side) for side in sides)
    return tuple(zip(teams, map(sorted(ranks).index, ranks), strict=True))


@lru_cache(2 * len(PERIODS))  # rating takes half of the page's time, and changes only when a match ends
def _ratings(rankings: tuple[Ranking, ...]) -> dict[str, tuple[int, ...]]:
    """Each player's rating through the period."""
    model = PlackettLuce()
    now = {player: model.rating() for player in {p for ranking in rankings for team, _ in ranking for p in team}}
    lines = {player: [FIRST_RATING] for player in now}
    for number, ranking in enumerate(rankings, 1):
        teams, ranks = [[now[player] for player in team] for team, _ in ranking], [float(rank) for _, rank in ranking]
        for (team, _), rated in zip(ranking, model.rate(teams, ranks=ranks), strict=True):
            now.update(zip(team, rated, strict=True))
        if (len(rankings) - number) % (len(rankings) // CHART_POINTS + 1) == 0:
            for player, rating in now.items():
                lines[player].append(FIRST_RATING + round((rating.mu - model.mu) * RATING_SCALE))
    return {player: tuple(line) for player, line in lines.items()}


def _habits(feats: Feats) -> Json:
    return {
        "shed_a_turn": round(feats.shed / feats.turns, 2) if feats.turns else None,
        "wilds": feats.wilds if feats.turns else None,
        "seconds_a_turn": round(feats.seconds / feats.timed_turns) if feats.timed_turns else None,
    }


def _records(matches: list[Json]) -> list[Json]:
    """Each stays with whoever set it first."""

    def feat(name: str) -> Callable[[Json, int], int]:
        return lambda match, place: int(getattr(Feats(*match["feats"][place]), name))

    def margin(match: Json, place: int) -> int:
        if place not in match["winners"]:
            return 0
        totals, sign = match["totals"], -1 if match["lowest_wins"] else 1
        rivals = set(range(len(totals))) - {*match["winners"], *match["absent"]}
        return int(min((sign * (totals[place] - totals[rival]) for rival in rivals), default=0))

    measures: dict[str, Callable[[Json, int], int]] = {
        "highest_score": lambda match, place: 0 if match["lowest_wins"] else match["totals"][place],
        "widest_win": margin,
        "longest_turn": feat("longest_turn"),
        "comeback": feat("comeback"),
    }
    seats = [(match, place) for match in matches for place in range(len(match["players"]))]
    records = []
    for kind, measure in measures.items() if seats else ():
        match, place = max(seats, key=lambda seat: measure(*seat))
        holder = {"name": match["players"][place], "match": match["id"], "at": match["started_at"]}
        records += [{"kind": kind, "value": value} | holder] if (value := measure(match, place)) > 0 else []
    return records
