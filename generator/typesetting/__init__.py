"""The document tree as Typst and as LaTeX, and what it takes to print those."""
