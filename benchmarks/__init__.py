"""`python -m benchmarks`: hatescreen and its peers, timed in one run. It needs Linux."""
