"""The law of the vote over k independent runs, in polynomial time."""
