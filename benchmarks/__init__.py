"""Our speed beside a peer's, in one run: `python -m benchmarks` from the project's folder."""
