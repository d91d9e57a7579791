"""Keeps the computer awake while a match is on: nobody touches it, so it would fall asleep in mid-round."""

import warnings
from contextlib import ExitStack

from wakepy import keep


class KeepAwake:
    """For use by one thread."""

    def __init__(self) -> None:
        self._held: ExitStack | None = None

    def __call__(self, wanted: bool) -> None:
        if wanted and not self._held:
            self._held = ExitStack()
            with warnings.catch_warnings(action="ignore"):
                self._held.enter_context(keep.running(on_fail="pass"))  # with no desktop there is no sleep either
        elif self._held and not wanted:
            self._held.close()
            self._held = None
