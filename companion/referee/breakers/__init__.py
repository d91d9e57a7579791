"""Referees Breakers: sightings become tiles, tiles become lays, and lays are weighed as accounts of the round."""

from companion.referee.breakers.interpreter import Interpreter

__all__ = ["Interpreter"]
