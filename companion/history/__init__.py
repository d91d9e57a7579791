"""Matches as append-only logs in SQLite, and what can be learnt from them."""

from companion.history.log.rounds import Option, Step
from companion.history.match import Match
from companion.history.scorer import Unlikely
from companion.history.storage.failures import NotFound, NotSaved
from companion.history.store import Store

__all__ = ["Match", "NotFound", "NotSaved", "Option", "Step", "Store", "Unlikely"]
