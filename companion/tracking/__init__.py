"""Looks, their file, and the tracks of piles and hands. It knows no pixels and no rules."""
