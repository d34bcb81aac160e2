"""Tells hate from swearing: `Classifier.load().classify(text)`."""

from classifier.bundle import BundleError
from classifier.judge import MAX_CHARS, Classifier, TextTooLongError

__all__ = ["MAX_CHARS", "BundleError", "Classifier", "TextTooLongError"]
