"""A match as its log tells it: the events, and the rounds, results and standing that follow from them."""
