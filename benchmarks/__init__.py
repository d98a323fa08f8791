"""Speed, memory and quality, measured on real releases. Run `python -m benchmarks --help`."""
