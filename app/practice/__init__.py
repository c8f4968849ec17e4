"""The self-quiz: `server.serve` runs it, and `export.export_site` writes it as a static site.

`checking`, `demos` and `in_browser` also run in the student's browser, so they import only the standard
library, the solvers, the graders and the templates.
"""
