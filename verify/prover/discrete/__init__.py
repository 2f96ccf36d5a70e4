"""Integers, finite sums, factorials and floors."""
