"""Wording, read into one tree that every format writes."""

from .markdown import markdown_blocks
from .questions import precision_sentence, question_blocks, solution_blocks

__all__ = ["markdown_blocks", "precision_sentence", "question_blocks", "solution_blocks"]
