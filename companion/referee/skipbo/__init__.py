"""Skip-Bo by camera: a search among stories of the round for the one that best explains what was seen."""

from companion.referee.skipbo.interpreter import Interpreter

__all__ = ["Interpreter"]
