"""Differences in accuracy between each pair of conditions, in logits."""
