"""A camera referee and scorekeeper for Skip-Bo and Skip-Bo Breakers."""
