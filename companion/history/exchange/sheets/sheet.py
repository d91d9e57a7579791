"""One sheet of a file, with names for its parts: C and 7 on the first sheet, 2!C and 2!7 on the second."""

from collections.abc import Sequence

from companion.history.exchange.old_scores.marks import OUT, Marks, about
from companion.history.exchange.sheets.grids import Grid
from companion.language import phrase


class Sheet:
    def __init__(self, grid: Grid, number: int, marks: Marks, *, alone: bool) -> None:
        self.grid, self.marks = grid, marks
        self.prefix = f"{number}!" if number > 1 else ""
        self._alone = alone

    def answer(self, part: str, options: Sequence[str]) -> str | None:
        return self.marks.answer(self.prefix + part, options)

    def take(self, part: str, guess: str, options: Sequence[str], doubt: str = "") -> str:
        return self.marks.take(self.prefix + part, guess, options, doubt and self.about(part, doubt))

    def fault(self, part: str, text: str) -> None:
        """What only mending the file, or leaving the part out, can help."""
        flags = f"Mend it, or leave it out with --take {self.prefix}{part}={OUT}."
        self.marks.ask(self.prefix + part, self.about(part, text), (OUT,), flags)

    def about(self, part: str, text: str) -> str:
        if part.isdigit():
            text = about(phrase("Row {number}", number=part), text)
        elif part.isupper():
            text = about(phrase("Column {letter}", letter=part), text)
        return text if self._alone else about(phrase("Sheet “{name}”", name=self.grid.name), text)
