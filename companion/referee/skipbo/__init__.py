"""Skip-Bo by camera: the ways to explain a change at a pile, and their costs."""

from companion.referee.skipbo.interpreter import Interpreter

__all__ = ["Interpreter"]
