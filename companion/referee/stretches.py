"""A round's looks, in the stretches between people's pauses and corrections, so that it can be refereed again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.games.catalog import Game
from companion.history import Step
from companion.history.log.rounds import advance
from companion.referee.interpreter import Findings, Interpreter, Position
from companion.referee.seating import Seating
from companion.tracking.looks import Look


@dataclass
class Stretch:
    position: Position
    looks: list[Look] = field(default_factory=list)  # the first tells what lay on the table
    only_paused: bool = False  # people changed nothing before it, so the camera may still rewrite what went before


def replayed(stretches: Sequence[Stretch], game: Game, seating: Seating) -> tuple[Interpreter, Findings]:
    """From the round's start, since only that shows which pile is which."""
    first, *later = stretches
    interpreter: Interpreter = game.load_interpreter()(first.position, seating)
    findings = _followed(interpreter, first.position, first.looks)
    for stretch in later:
        position = stretch.position
        if stretch.only_paused and (last := findings.last):
            step = Step(last.move and game.rules.write_move(last.move), last.patch, standing=last.standing)
            position = position._replace(state=advance(game.rules, last.before, step), last=last)
        for look in stretch.looks[:2] if position.paused else ():
            interpreter.follow(Look(look.t, blind=True))
        interpreter.resume(position)
        findings = _followed(interpreter, position, stretch.looks[1:])
    return interpreter, findings


def _followed(interpreter: Interpreter, position: Position, looks: Sequence[Look]) -> Findings:
    findings = Findings(position.last, position.unsure)
    for look in looks:
        findings = interpreter.follow(look) or findings
    return findings
