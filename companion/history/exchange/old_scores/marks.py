"""What each part of a file was taken for, what people said it is instead, and what is still open."""

from collections.abc import Mapping, Sequence
from datetime import date
from types import MappingProxyType
from typing import NamedTuple

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.language import joined, phrase

OUT = "out"  # any row, column or sheet may be left out


class Choices(NamedTuple):
    """What people may tell us of a file that does not say it."""

    game: Game | None = None
    day: date | None = None
    day_first: bool | None = None
    answers: Mapping[str, str] = MappingProxyType({})  # by part, such as {"C": "player", "7": "out"}


class Mark(NamedTuple):
    taken: str
    options: Sequence[str]


class Question(NamedTuple):
    part: str
    text: str
    options: Sequence[str]  # none if only mending the file helps
    flags: str  # how the command line answers it


def answers_in(written: Sequence[str]) -> dict[str, str]:
    """From `C=player`, in any letter case."""
    answers = {}
    for answer in written:
        part, _, taken = (side.strip().lower() for side in answer.partition("="))
        if not (part and taken):
            raise BadInput(f'Name a part of the sheet and what it is, such as C=player or 7=out, not "{answer}".')
        answers[part.upper() if len(part.rpartition("!")[2]) <= len("ZZ") else part] = taken
    return answers


class Marks:
    """Nothing is added while a question is open."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self._answers = answers
        self.taken: dict[str, Mark] = {}
        self.questions: dict[str, Question] = {}
        self.notes: dict[str, None] = {}  # in order, and each once

    def answer(self, part: str, options: Sequence[str]) -> str | None:
        return self._answers[part] if self._answers.get(part) in options else None

    def take(self, part: str, guess: str, options: Sequence[str], doubt: str = "") -> str:
        answer = self.answer(part, options)
        if doubt and not answer:
            flags = f"Add --take {part}={guess}, or give it as {' or '.join(o for o in options if o != guess)}."
            self.ask(part, doubt, options, flags)
        if part not in self.taken or self.taken[part].taken == OUT or doubt:  # a column may run through many tables
            self.taken[part] = Mark(answer or guess, options)
        return answer or guess

    def ask(self, part: str, text: str, options: Sequence[str] = (), flags: str = "") -> None:
        self.questions.setdefault(part, Question(part, text, options, flags))

    def note(self, text: str) -> None:
        self.notes[text] = None

    @property
    def used(self) -> dict[str, str]:
        return {p: said for p, said in self._answers.items() if p in self.taken and said in self.taken[p].options}

    def require_all_used(self) -> None:
        for part in sorted(self._answers.keys() - self.used.keys()):
            known = f"; it may be {', '.join(self.taken[part].options)}" if part in self.taken else " in this file"
            raise BadInput(f"{part} cannot be taken as {self._answers[part]}{known}.")

    def require_answers(self) -> None:
        for question in self.questions.values():
            more = f"--preview lists all {len(self.questions)} open questions." * (len(self.questions) > 1)
            raise BadInput(joined(filter(None, (question.text, question.flags, more))), question.text)


def about(place: str, text: str) -> str:
    return phrase("{place}: {text}", place=place, text=text)
