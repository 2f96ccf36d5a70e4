"""Shattered trees of classes that are given by a formula."""
