"""The mutation run: `python -m benchmarks.mutation`."""
