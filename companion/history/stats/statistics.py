"""Each player's record, worked out from the matches' summaries. Deleted matches do not count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from companion.games import catalog
from companion.games.core import Json
from companion.history.store import Filter, Store

RECENT_SCORES = 30  # as many bars as a phone can show
Seat = tuple[Json, int]  # a match's summary, and one player's place in its lists


def seats_by_player(matches: Iterable[Json]) -> dict[str, list[Seat]]:
    seats = defaultdict(list)
    for match in matches:
        for place, player in enumerate(match["player_ids"]):
            seats[player].append((match, place))
    return seats


def wins_of(played: Sequence[Seat]) -> Json:
    """The same on every page: `wins` of the matches `finished` with a winner, and `rounds_won` of `rounds`, in all."""
    return {
        "plays": len(played),
        "finished": sum(bool(match["winners"]) for match, _ in played),
        "wins": sum(place in match["winners"] for match, place in played),
        "rounds": sum(match["rounds_played"][place] for match, place in played),
        "rounds_won": sum(match["rounds_won"][place] for match, place in played),
    }


def everyone(store: Store) -> list[Json]:
    """Each player with their plays and wins in each game, by name."""
    records: dict[str, Json] = defaultdict(dict)
    matches = store.matches(Filter(played=True))
    for game in catalog.GAMES:
        for player, played in seats_by_player(match for match in matches if match["game"] == game).items():
            records[player][game] = wins_of(played)
    return [{"id": player.id, "name": player.name, "games": records[player.id]} for player in store.players.saved()]


def of_player(store: Store, player_id: str) -> Json:
    player = store.players.person(player_id)
    by_game = defaultdict(list)
    for match in reversed(store.matches(Filter(player=player.id, played=True))):
        by_game[match["game"]].append(match)
    merged = [other for other in store.players.everyone() if other.merged_into == player.id]
    return {
        "id": player.id,
        "name": player.name,
        "merged": [{"id": other.id, "name": other.name} for other in merged],
        "games": [
            {"game": game.name, "title": game.title} | _record(player.id, by_game[game.name])
            for game in catalog.GAMES.values()
            if game.name in by_game
        ],
    }


def _record(player: str, matches: list[Json]) -> Json:
    """Scores, streaks and head-to-head count finished matches only; rounds and fouls count in all."""
    played = [(match, match["player_ids"].index(player)) for match in matches]
    finished = [(match, place) for match, place in played if match["winners"]]
    scores = [
        {
            "id": match["id"],
            "at": match["started_at"],
            "total": match["totals"][place],
            "won": place in match["winners"],
        }
        for match, place in finished
    ]
    totals = [match["totals"][place] for match, place in finished if not match["lowest_wins"]]
    runs = [(won, len(list(run))) for won, run in groupby(score["won"] for score in scores)]
    fouls: Counter[str] = Counter()
    for match, place in played:
        fouls.update(match["fouls"][place])
    return wins_of(played) | {
        "average": round(sum(totals) / len(totals), 1) if totals else None,
        "best": max(totals, default=None),
        "streak": runs[-1][1] if runs and runs[-1][0] else 0,
        "longest_streak": max((length for won, length in runs if won), default=0),
        "scores": scores[-RECENT_SCORES:],
        "head_to_head": _head_to_head(finished),
        "fouls": dict(fouls.most_common()),
    }


def _head_to_head(finished: list[Seat]) -> list[Json]:
    """How often the player's place was better than, level with or worse than each opponent's."""
    rivals: dict[str, Json] = {}
    for match, place in finished:
        own = match["places"][place]
        seats = zip(match["player_ids"], match["players"], match["places"], strict=True)
        for other, (rival, name, theirs) in enumerate(seats):
            if other != place and sorted((place, other)) not in match["partners"]:
                record = rivals.setdefault(rival, {"id": rival, "name": name, "ahead": 0, "level": 0, "behind": 0})
                record["ahead" if own < theirs else "behind" if own > theirs else "level"] += 1
    return sorted(rivals.values(), key=lambda record: -(record["ahead"] + record["level"] + record["behind"]))
