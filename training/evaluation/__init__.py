"""Measuring an engine: outcomes on rows, the release suite, and the ablations."""
