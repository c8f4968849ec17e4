"""Scores for Canvas's gradebook, and the Canvas API."""
