"""The games that the companion knows. A new game brings its own files, and one entry here."""

import re
import unicodedata
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from companion.errors import BadInput
from companion.games import breakers, skipbo
from companion.games.core import NO_TARGET, Json, Length, Rules, Switch
from companion.language import phrase, translated
from companion.shapes import shown


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    rules: Rules
    piece: str  # "card" or "tile"
    # These two are given by name, so that judging a record loads nothing of the camera's.
    interpreter: str
    script: str  # the module that plays simulated games
    view: str  # the script that draws the table, under web/static

    @property
    def seats(self) -> range:
        return self.rules.SEATS

    @property
    def switches(self) -> tuple[Switch, ...]:
        return self.rules.SWITCHES

    @property
    def lengths(self) -> tuple[Length, ...]:
        target = next(switch.default for switch in self.switches if switch.name == "target")
        return (
            Length("one", phrase("One round"), {"target": 0, "rounds": 0}),
            Length("three", phrase("Three rounds"), {"target": NO_TARGET, "rounds": 3}),
            Length("target", phrase("To {target}", target=target), {"target": target, "rounds": 0}),
        )

    def load_interpreter(self) -> Any:
        return resolve_name(self.interpreter)

    def load_script(self) -> Any:
        return resolve_name(self.script)

    def to_json(self) -> Json:
        """What a page needs to offer this game."""
        return {
            "name": self.name,
            "title": self.title,
            "piece": self.piece,
            "view": self.view,
            "seats": list(self.seats),
            "switches": [switch._asdict() | {"label": translated(switch.label)} for switch in self.switches],
            "lengths": [length._asdict() | {"label": translated(length.label)} for length in self.lengths],
            "choices": {str(players): self.rules.choices(players) for players in self.seats},
        }


GAMES = {
    game.name: game
    for game in (
        Game(
            name="skipbo",
            title="Skip-Bo",
            rules=skipbo,
            piece="card",
            interpreter="companion.referee.skipbo:Interpreter",
            script="companion.simulation.skipbo",
            view="games/skipbo.js",
        ),
        Game(
            name="breakers",
            title="Skip-Bo Breakers",
            rules=breakers,
            piece="tile",
            interpreter="companion.referee.breakers:Interpreter",
            script="companion.simulation.breakers",
            view="games/breakers.js",
        ),
    )
}


def find(name: object) -> Game:
    """A game by its name or its title, in any letter case."""
    for game in GAMES.values():
        if isinstance(name, str) and _bare(name) in (_bare(game.name), _bare(game.title)):
            return game
    raise BadInput(f"There is no game called {shown(name)}; there are {', '.join(GAMES)}.")


def _bare(name: str) -> str:
    return re.sub(r"[\s_\-\u2010-\u2015]", "", unicodedata.normalize("NFKC", name)).casefold()
