"""Draws scenes, and trains and exports the two models."""
