"""Verdicts to one answer: what to start the next chat with, and how the record got there."""
