"""Matches as append-only logs in SQLite, and what can be learnt from them."""

from companion.history.match import Match, Unlikely
from companion.history.rounds import Option, Step
from companion.history.storage.failures import NotFound, NotSaved
from companion.history.store import Store

__all__ = ["Match", "NotFound", "NotSaved", "Option", "Step", "Store", "Unlikely"]
