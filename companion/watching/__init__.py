"""Joins one camera to one match."""
