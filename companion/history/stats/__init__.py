"""Records, ratings and habits across matches."""
