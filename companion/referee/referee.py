"""Hands looks to the game's interpreter, yields to the people at the table, and replays on a better plane."""

import logging
from dataclasses import replace

from companion.history.ledger import Ledger
from companion.history.match import Match
from companion.referee.announcer import Announcer, Pictures
from companion.referee.interpreter import Interpreter
from companion.referee.remapping import Matrix
from companion.referee.seating import Seating
from companion.referee.tape import Lying, Tape
from companion.referee.watchdog import Watchdog
from companion.sightings import Areas, Look

TAPE_SECONDS = 3600.0  # longer than any round, and a bound on the memory that a forgotten camera takes
FRESH_SECONDS = 3.0  # a foul that only a replay finds is still called if it is this recent
log = logging.getLogger(__name__)


def _is_halted(ledger: Ledger) -> bool:
    """Paused, or ended in mid-round: by the players, or by their correcting an earlier round."""
    return ledger.paused or (not ledger.rounds[-1].tally and ledger.over)


class Referee:
    def __init__(self, match: Match, areas: Areas | None, pictures: Pictures = lambda places: {}) -> None:
        self.match = match
        self._seating, self._announcer = Seating(areas), Announcer(match, pictures)
        self._watchdog = Watchdog(match)
        self._tape, self._put_off = Tape(), Lying()
        self._corrections, self._halted, self._t = match.corrections, False, 0.0
        self.interpreter = self._new_interpreter()
        self._cut_tape()

    def see(self, look: Look) -> None:
        with self.match.reading() as ledger:
            self._t = look.t
            halted = _is_halted(ledger)
            if not halted:
                self._yield_to_people()
            if look.remap:
                self._remap(look.remap)
            if halted:  # what happens now is not play, but afterwards we must know what lies where
                self._halted = True
                self._put_off.update(look)
                self.interpreter.see(Look(look.t, blind=True))
                return
            if self._put_off.sightings:
                look, self._put_off = replace(look, sightings=(*self._put_off.confirmed(), *look.sightings)), Lying()
            self._tape.add(look)
            self.interpreter.see(look)
            self._watchdog.check(self.interpreter.trouble(), look.t)
            if self.match.round_number != self._round or look.t - self._tape.looks[0].t > TAPE_SECONDS:
                self._cut_tape()

    def finish(self) -> None:
        with self.match.reading() as ledger:
            if not _is_halted(ledger):
                self._yield_to_people()
                self.interpreter.finish()
                self._watchdog.finish(self._t)

    def _new_interpreter(self) -> Interpreter:
        interpreter: Interpreter = self.match.game.load_interpreter()(self.match, self._seating, self._announcer)
        return interpreter

    def _yield_to_people(self) -> None:
        if self._halted or self._corrections != self.match.corrections:
            self._corrections, self._halted = self.match.corrections, False
            self.interpreter.resume()
            self._cut_tape()

    def _cut_tape(self) -> None:
        """What the match says now stays, whatever a replay finds."""
        self._tape.cut()
        self._announcer.forget()
        self._round, self._kept = self.match.round_number, {step.id for step in self.match.steps}

    def _remap(self, matrix: Matrix) -> None:
        for part in (self._tape, self._put_off, self._seating):
            part.remap(matrix)
        self._replay()

    def _replay(self) -> None:
        log.info("Refereeing %d looks again at %.1f s", len(self._tape.looks), self._t)
        self._announcer.start_replay(self._t)
        self.match.revise(retract=[step.id for step in self.match.steps if step.id not in self._kept])
        self.interpreter = self._new_interpreter()
        for look in self._tape.looks:
            if look.t > self._t - FRESH_SECONDS:
                self._announcer.end_replay(self._t)
            self.interpreter.see(look)
        self._announcer.end_replay(self._t)
