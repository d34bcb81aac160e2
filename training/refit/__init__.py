"""Quick retraining: gather examples, refit the pair on the frozen encoder, gate the result."""
