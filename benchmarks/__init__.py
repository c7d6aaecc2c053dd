"""Speed and memory benchmarks. docs/benchmarks.md has the method and the results."""
