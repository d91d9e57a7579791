"""The plays of our games in an export from the app BG Stats. One that cannot be read keeps no other out."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

import msgspec

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.history.exchange.old_scores.game_names import called
from companion.history.exchange.old_scores.marks import Marks
from companion.history.exchange.old_scores.matches import OldMatch, OldRound, Result, begun_at
from companion.history.exchange.old_scores.scores import OldScores
from companion.history.exchange.old_scores.sources import APP
from companion.history.exchange.sheets.cells import points_in
from companion.language import phrase, trn

KEYS = {"games", "players", "plays"}
MOST_NAMED = 10  # plays that are left out, each with its cause
Shape = TypeVar("Shape")


class _Named(msgspec.Struct, rename="camel"):
    id: int | str
    name: str
    bgg_name: str | None = None
    highest_wins: bool | int | None = True


class _Score(msgspec.Struct, rename="camel"):
    player_ref_id: int | str
    score: str | float | None = None
    winner: bool | int | None = None
    team: str | int | None = None


class _Of(msgspec.Struct, rename="camel"):
    game_ref_id: int | str


class _Play(_Of):
    play_date: str
    uuid: str | None = None
    ignored: bool | int | None = False
    uses_teams: bool | int | None = False
    player_scores: list[_Score] = []  # msgspec copies it


def read_bg_stats(written: dict[str, Any], marks: Marks) -> OldScores:
    if not all(isinstance(written[key], list) for key in KEYS):
        raise BadInput(phrase("That BG Stats export cannot be read: its games, players and plays must be lists."))
    games = {game.id: game for game in _readable(written["games"], _Named)}
    names = {player.id: player.name for player in _readable(written["players"], _Named)}
    matches: dict[object, OldMatch] = {}
    ignored, left_out = [], Counter[str]()
    for place, entry in enumerate(written["plays"]):
        listed = next((games.get(of.game_ref_id) for of in _readable([entry], _Of)), None)
        if not (listed and (game := called(listed.bgg_name or listed.name))):
            left_out["others" if listed else "unfit"] += 1
            continue
        try:
            play = msgspec.convert(entry, _Play, strict=False)
            if play.ignored:
                left_out["ignored"] += 1
                ignored += [OldMatch(game, "", True, [], key=play.uuid)] if play.uuid else []
            else:
                matches[play.uuid or place] = _match(play, game, names, lowest_wins=listed.highest_wins in (False, 0))
        except (BadInput, msgspec.ValidationError) as error:
            left_out["unfit"] += 1
            if left_out["unfit"] <= MOST_NAMED:
                cause = error.words if isinstance(error, BadInput) else f"{error}."
                marks.note(
                    phrase("The play of {day} is left out. {cause}", day=str(entry.get("playDate"))[:10], cause=cause)
                )
    notes = {
        "others": trn(
            "{n} play of another game is left out.", "{n} plays of other games are left out.", left_out["others"]
        ),
        "ignored": trn("{n} ignored play is left out.", "{n} ignored plays are left out.", left_out["ignored"]),
        "unfit": trn("{n} play could not be read.", "{n} plays could not be read.", left_out["unfit"]),
    }
    for cause in filter(left_out.get, notes):
        marks.note(notes[cause])
    return OldScores(list(matches.values()), APP, marks, ignored)


def _readable(entries: list[Any], shape: type[Shape]) -> Iterator[Shape]:
    for entry in entries:
        with suppress(msgspec.ValidationError):
            yield msgspec.convert(entry, shape, strict=False)


def _match(play: _Play, game: Game, names: dict[int | str, str], *, lowest_wins: bool) -> OldMatch:
    seated = {names[entry.player_ref_id]: entry for entry in play.player_scores if entry.player_ref_id in names}
    if len(seated) < len(play.player_scores):
        raise BadInput(phrase("Its players cannot be told apart."))
    points = {name: _points(entry.score) for name, entry in seated.items()}
    sides: dict[object, list[str]] = {}
    for name, entry in seated.items():
        sides.setdefault(str(entry.team) if play.uses_teams and entry.team not in (None, "") else (name,), []).append(
            name
        )
    results, winners = dict[str, Result](), []
    for side in sides.values():  # a team's score or win may stand with one partner only
        shared = next((points[name] for name in side if points[name]), 0)
        results |= {name: Result(points[name] or shared) for name in side}
        winners += side * any(seated[name].winner for name in side)
    try:
        began = begun_at(datetime.fromisoformat(play.play_date))
    except (ValueError, OverflowError, OSError):
        raise BadInput(phrase("“{cell}” is no date in the past.", cell=play.play_date[:40])) from None
    round_, rules = OldRound({name: results[name] for name in seated}), {"lowest_wins": lowest_wins}
    match = OldMatch(game, *began, [round_], winners or None, rules, key=play.uuid or "")
    return (match.in_teams(list(sides.values())) or match).checked()


def _points(score: str | float | None) -> int:
    """The app keeps a sum such as 60+45-5 as it was typed."""
    cell = score.strip() or None if isinstance(score, str) else score
    try:
        return points_in(f"={cell}" if re.search(r"\d ?[*-] ?\d", str(cell)) else cell) or 0
    except ValueError:
        raise BadInput(phrase("“{cell}” is no whole number of points.", cell=str(score)[:40])) from None
