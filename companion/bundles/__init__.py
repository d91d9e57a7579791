"""Bundles: a stretch of a real match with the players' corrections, kept so that it can be refereed again."""
