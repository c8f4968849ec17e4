"""The marking desk in a browser: `from bellmark.app.desk import review`."""

from .server import review as review
