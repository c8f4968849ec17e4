"""QTI 1.2 packages, as Canvas and Top Hat import them."""
