"""A paper as it is printed, in any format: the room to work, and what goes on each page."""
