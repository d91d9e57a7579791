"""Matches of which only the points are known, and how they join a history."""
