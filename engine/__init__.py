"""Text in, Verdict out. Knows nothing of Discord, the database or training."""
