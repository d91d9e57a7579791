"""The plays of our games in an export from the app BG Stats."""

import re
from typing import Any

import msgspec

from companion.errors import BadInput
from companion.games import catalog
from companion.history.exchange.old_scores.cells import points_in
from companion.history.exchange.old_scores.matches import OldMatch, OldScores, Result
from companion.history.log.events import moment_of
from companion.language import phrase, trn

KEYS = {"games", "players", "plays"}
TERM = re.compile(r"[+-]?[^+-]+")  # the app keeps a sum such as 60+45 as it was typed


class _Named(msgspec.Struct, rename="camel"):
    id: int | str
    name: str
    bgg_name: str | None = None
    highest_wins: bool | int = True


class _Score(msgspec.Struct, rename="camel"):
    player_ref_id: int | str
    score: str | float | None = None
    winner: bool | int | None = None


class _Play(msgspec.Struct, rename="camel"):
    game_ref_id: int | str
    play_date: str
    uuid: str = ""
    player_scores: list[_Score] = []


class _Export(msgspec.Struct):
    games: list[_Named]
    players: list[_Named]
    plays: list[_Play]


def read_bg_stats(written: dict[str, Any]) -> OldScores:
    try:
        export = msgspec.convert(written, _Export)
    except msgspec.ValidationError as error:
        raise BadInput(phrase("That BG Stats export cannot be read: {error}.", error=str(error))) from None
    games, names = {game.id: game for game in export.games}, {player.id: player.name for player in export.players}
    matches, others, unfit = [], 0, 0
    for play in export.plays:
        listed = games.get(play.game_ref_id)
        if not (listed and (game := catalog.named_in(f"{listed.name} {listed.bgg_name}"))):
            others += 1
            continue
        seated = {names[s.player_ref_id]: s for s in play.player_scores if s.player_ref_id in names}
        if len(seated) not in game.seats or len(seated) < len(play.player_scores):
            unfit += 1
            continue
        round_ = {name: Result(_points(entry.score, play.play_date)) for name, entry in seated.items()}
        winners = [name for name, entry in seated.items() if entry.winner] or None
        began = moment_of(play.play_date)
        matches.append(OldMatch(game, began, [round_], winners, not listed.highest_wins, play.uuid))
    notes = {
        trn("{n} play of another game is left out.", "{n} plays of other games are left out.", others): others,
        trn(
            "{n} play is left out, since its players are too few, too many or not told apart.",
            "{n} plays are left out, since their players are too few, too many or not told apart.",
            unfit,
        ): unfit,
    }
    return OldScores(matches, [note for note, count in notes.items() if count])


def _points(score: str | float | None, when: str) -> int:
    terms = TERM.findall(score.strip()) if isinstance(score, str) else [score]
    try:
        return sum(points_in(term) or 0 for term in terms)
    except ValueError:
        raise BadInput(
            phrase("The play of {when} has the score “{score}”, which is no whole number.", when=when, score=score)
        ) from None
