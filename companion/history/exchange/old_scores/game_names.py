"""Our games as people and other programs name them. Other games' names contain ours."""

import re
import unicodedata
from functools import lru_cache

from companion.games.catalog import GAMES, Game

EDITIONS = re.compile(r"\((teams?|deluxe)\)|\bdeluxe\b|\b(card|tile) game\b")  # the rules are the same
OTHER_GAMES = ("junior", "jr", "dice", "würfel", "castaway", "masters", "golf", "mod")  # after one of our titles


def _words(text: str) -> str:
    return " ".join(
        re.findall(r"[^\W_]+", EDITIONS.sub("", unicodedata.normalize("NFKC", text.replace("™", "")).casefold()))
    )


@lru_cache(1024)
def called(name: str) -> Game | None:
    """The game with exactly this name, but for its letter case and punctuation."""
    bare = _words(name).replace(" ", "")
    return next((game for game in GAMES.values() if bare in (game.name, _words(game.title).replace(" ", ""))), None)


@lru_cache(1024)
def named_in(title: str) -> Game | None:
    """The game that a title mentions. The later game's title holds the earlier one's."""
    words = _words(title)
    for game in reversed(GAMES.values()):
        if found := re.search(rf"(?:^{game.name}|{_words(game.title).replace(' ', ' ?')}) ?(\w*)", words):
            return None if found[1] in OTHER_GAMES else game
    return None
