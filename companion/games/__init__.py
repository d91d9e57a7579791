"""Rules and scoring: frozen states, moves, and fouls with reasons. Nothing here knows of cameras or storage."""
