"""Measures rows of pieces, in which the finder sees only the one on top. It runs only when asked, after a win."""
