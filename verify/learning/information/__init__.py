"""Entropy, and the information I(S^k; A_G) that the vote holds about its samples."""

from verify.learning.information.mutual import information
from verify.learning.information.shannon import entropy

__all__ = ["entropy", "information"]
