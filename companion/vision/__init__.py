"""From frames to timed sightings in table coordinates."""
