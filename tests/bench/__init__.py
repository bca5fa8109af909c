"""The benchmark behind docs/performance.md; tests/bench/run starts it."""
