"""Fits the referee's costs to games whose truth is known."""
