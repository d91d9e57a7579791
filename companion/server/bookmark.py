"""Where a film stopped short, so that choosing it again counts no move twice."""

import hashlib
from pathlib import Path
from typing import NamedTuple, Self

from companion.history import Match
from companion.language import logged

MARK_BYTES = 1 << 20
LEAD_SECONDS = 3.0  # a deal is written a moment after it lies on the table


class Bookmark(NamedTuple):
    match: str
    name: str
    mark: str  # tells the film by its content, since an upload has no lasting path
    version: int  # of the match, before the film began

    @classmethod
    def of(cls, path: Path, match: Match) -> Self:
        with path.open("rb") as file:
            mark = f"{path.stat().st_size} {hashlib.sha256(file.read(MARK_BYTES)).hexdigest()}"
        return cls(match.id, path.name, mark, match.version)

    def is_for(self, other: "Bookmark") -> bool:
        return (self.match, self.mark) == (other.match, other.mark)

    def take_up(self, match: Match) -> float:
        """The second to go on from. The round is watched again from its deal, unless people have corrected it."""
        with match.reading() as ledger:
            round_ = ledger.rounds[-1]
            times = [event.t for event in ledger.events[self.version :] if event.t is not None]
            ours = [step for step in round_.steps if step.id > self.version]
            if round_.tally or match.corrected_since(self.version):
                start = max(times, default=0.0)
                match.refereeing.note(logged.VIDEO_GOES_ON(name=self.name, time=_clock(start)))
                return start
            match.refereeing.revise(retract=[step.id for step in ours], unsure=False)
            for foul in [foul for foul in round_.fouls if foul > self.version]:
                match.refereeing.close_foul(foul, "withdrawn")
            for question in [question for question in round_.questions if question > self.version]:
                match.refereeing.withdraw(question)
            match.refereeing.note(logged.VIDEO_FROM_START(name=self.name))
            dealt = ledger.events[round_.id - 1].t if round_.id > self.version else None
            return max(0.0, (dealt or 0.0) - LEAD_SECONDS)


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
