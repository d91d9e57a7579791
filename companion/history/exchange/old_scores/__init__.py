"""Scores that were kept elsewhere: on paper, in a spreadsheet or in BG Stats."""
