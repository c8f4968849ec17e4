"""Scanned pages: naming, straightening and reading them, and the store beside the exam file."""
