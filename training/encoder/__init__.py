"""Fine-tuning and export of the encoder: the only part of training that needs torch."""
