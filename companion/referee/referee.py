"""Hands looks to the game's interpreter and its findings to the reporter, and yields to the people at the table."""

import logging
import math
from dataclasses import replace

from companion.counting.counts import Counting, Places
from companion.history import Match
from companion.referee.interpreter import Findings, Interpreter, Position
from companion.referee.reporter import Pictures, Reporter
from companion.referee.seating import Seating
from companion.referee.stretches import Stretch, replayed
from companion.referee.watchdog import Watchdog
from companion.tracking.looks import Areas, Look
from companion.tracking.tape import RoundTape, are_alike, cut, latest, remapped_look

TAPE_SECONDS = 3600.0  # longer than any round, and a bound on the memory that a forgotten camera takes
REPLAY_SECONDS = (15.0, 300.0)  # for a better seating: no more often than the one, and of no more than the other
log = logging.getLogger(__name__)


class Referee:
    """The match is held still to read and write, never to search. If people act meanwhile, findings are dropped."""

    def __init__(self, match: Match, areas: Areas | None, pictures: Pictures = lambda places: {}) -> None:
        self.match, self._pictures = match, pictures
        self.seating = Seating(match.game.name, match.game.piece, areas)
        self._put_off: list[Look] = []  # what happens in a pause is not play, but we must know what lies where
        self._look, self._replayed, self._watchdog = Look(0.0), 0.0, Watchdog(match)
        self.findings = Findings(None)  # the latest
        self.counting = Counting(match, self._places)
        with match.reading():
            self._start_round()
            self.round_tape = RoundTape(match.round_number, match.version)

    def _start_round(self, dealt: bool = False) -> None:
        self._reporter = Reporter(self.match, self._pictures)
        self._stretches = [Stretch(self._reporter.position()._replace(paused=dealt))]
        self._acts = self.match.acts_by_people
        self.interpreter: Interpreter = self.match.game.load_interpreter()(self._position, self.seating)

    def follow(self, look: Look) -> None:
        self._look = look
        halted = not self._yield_to_people()
        kept = self.round_tape.looks
        if kept and (self.round_tape.round != self._position.round or look.t - kept[0].t > 2 * TAPE_SECONDS):
            self._start_tape(kept[-1].t)
        self.round_tape.add(look, halted)
        if look.remap:
            for looks in (self._put_off, *(stretch.looks for stretch in self._stretches)):
                looks[:] = [remapped_look(old, look.remap) for old in looks]
            self.seating.remap(look.remap)
            self._report(self._replay())
        if halted:
            self._put_off = [Look(look.t, latest([*self._put_off, look]))] if look.sightings else self._put_off
            self.interpreter.follow(Look(look.t, blind=True))
            return
        if self._put_off:
            look, self._put_off = replace(look, sightings=(*self._put_off[0].sightings, *look.sightings)), []
        self._tape.append(look)
        findings, (least, most) = self.interpreter.follow(look), REPLAY_SECONDS
        if findings and findings.replay and self._replayed + least < look.t < self._began + most:
            findings = self._replay()
        self._report(findings)
        self.counting.follow(look, self.round_tape.looks)

    def _places(self) -> Places:
        piles = {number: [pile.at for pile in seat.piles] for number, seat in enumerate(self.seating.seats)}
        stocks = {seat: places[0] for seat, places in piles.items() if places}
        stocks |= {label.stock_of: label.at for label in self.interpreter.labels() if label.stock_of is not None}
        return Places(self.seating.middle, [(seat.at, seat.outward) for seat in self.seating.seats], stocks, piles)

    @property
    def _t(self) -> float:
        return self._look.t

    @property
    def _position(self) -> Position:
        return self._stretches[-1].position

    @property
    def _tape(self) -> list[Look]:
        return self._stretches[-1].looks

    @property
    def _began(self) -> float:
        return self._stretches[0].looks[0].t

    def lay_out(self, areas: Areas | None, finished: bool = False) -> None:
        """Referee the round again by these areas or, with None, by those that it finds. What people entered stays."""
        if areas and are_alike(areas, self.interpreter.areas()):
            return
        self._yield_to_people()
        self.seating.given, self.seating.seats, self.seating.stocks = areas, [], []
        findings = self._replay()
        findings = (finished and self.interpreter.finish()) or findings
        with self.match.reading() as ledger:
            if len(ledger.rounds) == self._position.round and not self._is_overruled():
                self._report(findings._replace(next_round=None), len(ledger.acts_by_people))  # a pause changes nothing

    def _start_tape(self, t: float, shuffled: float = -math.inf) -> None:
        self.round_tape = RoundTape(self._position.round, self.match.version, cut(self.round_tape.looks, t, shuffled))

    def finish(self) -> None:
        if self._yield_to_people():
            self._report(self.interpreter.finish())
            self.counting.finish()
            with self.match.reading():
                self._watchdog.finish(self._t)

    def _yield_to_people(self) -> bool:
        """Goes on from whatever they have done. False while play is paused, or they have ended the match."""
        with self.match.reading() as ledger:
            if ledger.paused or (not ledger.rounds[-1].tally and ledger.over):
                return False
            acts, self._acts = self._acts, len(ledger.acts_by_people)
            paused = any(event.kind == "pause" for event in ledger.by_people_since(acts))
            forgotten = bool(self._tape) and self._t - self._began > TAPE_SECONDS
            if len(ledger.rounds) != self._position.round:
                self._reporter = Reporter(self.match, self._pictures)
                self._watchdog.next_round(self._t)
            elif not (paused or forgotten or (acts != self._acts and self._is_overruled())):
                return True
            goes_on = self._tape and not forgotten and len(ledger.rounds) == self._position.round
            only_paused, position = not self._is_overruled(), self._reporter.position()._replace(paused=paused)
        lying = cut(self._tape, self._tape[-1].t) if self._tape else []
        self._stretches = [*(self._stretches if goes_on else ()), Stretch(position, lying, only_paused)]
        self.interpreter.resume(self._position)
        return True

    def _is_overruled(self) -> bool:
        with self.match.reading() as ledger:
            seating = self.match.players, len(ledger.seating["players"]) * (not ledger.over)
        return self._reporter.is_overruled() or seating != (self._position.names, self._position.seated)

    def _report(self, findings: Findings | None, acts: int | None = None) -> None:
        """Unless people have acted since the search began, when they had made this many `acts`."""
        with self.match.reading() as ledger:
            if len(ledger.acts_by_people) != (acts or self._acts):
                return
            self._watchdog.check(self._look, self.interpreter.trouble(), self.interpreter.labels)
            if not findings:
                return
            self.findings = self._watchdog.vetted(findings)
            self._reporter.write(self.findings, self.interpreter.labels, self._t)
            if findings.next_round is None or ledger.over or self.counting.is_busy:
                return
            self._watchdog.next_round(self._t)
            self.match.dealer.deal(t=self._t)
            tape = self._tape
            self._start_round(dealt=True)
        self._tape.extend(cut(tape, findings.next_round, findings.shuffled))
        self._start_tape(findings.next_round, findings.shuffled)
        self._report(self._replay()._replace(next_round=None))

    def _replay(self) -> Findings:
        log.info("Refereeing %d looks again at %.1f s", sum(len(one.looks) for one in self._stretches), self._t)
        (self.interpreter, findings), self._replayed = replayed(self._stretches, self.match.game, self.seating), self._t
        return findings
