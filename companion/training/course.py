"""How long and how fast each model is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Course:
    pictures: int
    epochs: int
    batch: int
    rate: float = 0.003


FULL = {
    "finder": Course(40_000, 7, 16),
    "reader": Course(170_000, 7, 96),
    "hands": Course(15_000, 20, 24, 0.006),
    "counter": Course(24_000, 8, 32, 0.006),
}
FURTHER = FULL | {
    "finder": Course(12_000, 3, 16, 0.0006),
    "reader": Course(40_000, 4, 96, 0.001),
    "counter": Course(32_000, 8, 32, 0.003),
}
TINY = {
    "finder": Course(64, 1, 16),
    "reader": Course(192, 1, 96),
    "hands": Course(24, 1, 24),
    "counter": Course(64, 1, 32),
}
