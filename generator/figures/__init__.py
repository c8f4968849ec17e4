"""A figure's shapes, written for each format."""
