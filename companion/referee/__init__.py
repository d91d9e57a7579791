"""Explains sightings as moves, fouls and questions."""
