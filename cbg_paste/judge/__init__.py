"""Blocks to verdicts."""
