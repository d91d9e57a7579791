"""Ports, and who may come in by each."""
