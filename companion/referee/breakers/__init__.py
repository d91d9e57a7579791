"""Referees Breakers: sightings become tiles, tiles become lays, and lays are explained as plays."""

from companion.referee.breakers.interpreter import Interpreter

__all__ = ["Interpreter"]
