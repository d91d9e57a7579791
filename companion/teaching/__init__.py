"""Learning a family's own deck, from one photo or from play."""
