"""The ways to prove a goal, a file for each. `search.py` sets their order."""
