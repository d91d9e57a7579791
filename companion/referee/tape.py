"""The looks since some moment, kept so that the round can be refereed again from there."""

from dataclasses import replace

from companion.referee.remapping import Matrix, remapped, remapped_sighting
from companion.sightings import Look, Sighting

SAME_PLACE_WIDTHS = 0.8  # pieces that lie side by side are at least one width apart


class Lying:
    """The latest sighting of each place."""

    def __init__(self) -> None:
        self.sightings: list[Sighting] = []

    def update(self, look: Look) -> None:
        for seen in look.sightings:
            here = complex(*seen.at)
            self.sightings = [old for old in self.sightings if abs(complex(*old.at) - here) > SAME_PLACE_WIDTHS]
            self.sightings.append(Sighting(seen.at, seen.value, seen.confidence, seen.angle, moved=False))

    def remap(self, matrix: Matrix) -> None:
        self.sightings = [remapped_sighting(seen, matrix) for seen in self.sightings]

    def confirmed(self) -> tuple[Sighting, ...]:
        """Each with the second reading that bears it out."""
        return tuple(vote for seen in self.sightings for vote in (seen, replace(seen, again=True)))


class Tape:
    def __init__(self) -> None:
        self.looks: list[Look] = []
        self._lying = Lying()

    def add(self, look: Look) -> None:
        self._lying.update(look)
        self.looks.append(look)

    def remap(self, matrix: Matrix) -> None:
        self._lying.remap(matrix)
        self.looks = [remapped(look, matrix) for look in self.looks]

    def cut(self) -> None:
        """Start again with what lies on the table now."""
        self._lying.sightings = [seen for seen in self._lying.sightings if seen.value is not None]
        self.looks = [Look(look.t, self._lying.confirmed()) for look in self.looks[-1:]]
