"""Bots that play at a make-believe table, seen either as sightings or as a drawn film."""
