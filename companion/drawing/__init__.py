"""Our own pictures of cards, tiles, arms and tables, for training and for simulated games."""
