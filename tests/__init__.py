"""The tests, and the harness that the benchmarks share with them."""
