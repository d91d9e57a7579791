"""Measures what the losers have left as they count it on the table: a second opinion, which knows nothing of moves."""
