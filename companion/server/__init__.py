"""The pages and JSON routes of a game night, and the two ports that serve them."""

USUAL_PORT = 8642
