"""Learners, their output laws, the vote, and the information that it carries."""
