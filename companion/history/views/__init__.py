"""Matches as JSON and in words, for pages and scripts."""
