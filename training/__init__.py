"""Corpora, augmentation, fine-tuning, evaluation and retraining."""
