"""Matches as append-only logs in SQLite, and what can be learnt from them."""

from companion.history.database import NotSaved
from companion.history.match import Match
from companion.history.refereeing import Option, Overtaken
from companion.history.rounds import Step
from companion.history.store import NotFound, Store

__all__ = ["Match", "NotFound", "NotSaved", "Option", "Overtaken", "Step", "Store"]
