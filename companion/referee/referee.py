"""Hands looks to the game's interpreter, and yields to the people at the table."""

from dataclasses import replace

from companion.history.match import Match
from companion.referee.interpreter import Interpreter, Pictures
from companion.sightings import Areas, Look, Sighting

SAME_PLACE_WIDTHS = 0.5


class Referee:
    def __init__(self, match: Match, areas: Areas | None, pictures: Pictures = lambda places: {}) -> None:
        self.match = match
        self.interpreter: Interpreter = match.game.load_interpreter()(match, areas, pictures)
        self._acts = match.acts_by_people
        self._put_off: list[Sighting] = []

    def see(self, look: Look) -> None:
        with self.match.reading() as ledger:
            if ledger.paused:
                self._put_aside(look)
                self.interpreter.see(Look(look.t, blind=True))
                return
            self._yield_to_people()
            if self._put_off:
                twice = [vote for seen in self._put_off for vote in (seen, replace(seen, again=True, moved=False))]
                look, self._put_off = replace(look, sightings=(*twice, *look.sightings)), []
            self.interpreter.see(look)

    def finish(self) -> None:
        with self.match.reading() as ledger:
            if not ledger.paused:
                self._yield_to_people()
                self.interpreter.finish()

    def _yield_to_people(self) -> None:
        if self._acts != self.match.acts_by_people:
            self._acts = self.match.acts_by_people
            self.interpreter.resume()

    def _put_aside(self, look: Look) -> None:
        """What happens in a pause is not play, but afterwards we must know what lies where."""
        for seen in look.sightings:
            here = complex(*seen.at)
            self._put_off = [old for old in self._put_off if abs(complex(*old.at) - here) > SAME_PLACE_WIDTHS]
            self._put_off.append(Sighting(seen.at, seen.value, seen.confidence, seen.angle, moved=False))
