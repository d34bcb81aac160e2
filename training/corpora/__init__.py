"""The public corpora: where they come from, and their rows under one definition of hate."""

from training.corpora.download import SOURCES, Source
from training.corpora.readers import Corpora, Row

__all__ = ["SOURCES", "Corpora", "Row", "Source"]
