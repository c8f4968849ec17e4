"""The marking desk, without its web page: the work that needs a person, and entering what they decide.

Start at `desk`. `live_scores` keeps `grade`'s results up to date, `queues` deals out the open work, `screens`
and `students` say what is shown, and `deciding` and `strays` check and record decisions.
"""
