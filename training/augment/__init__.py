"""Synthetic rows for the rare classes: plan from a seed model, ask Claude, and gate what comes back."""
