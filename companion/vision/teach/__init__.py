"""The steps of learning a deck from one photo: finding its pieces, drawing scenes with them, and fitting."""
