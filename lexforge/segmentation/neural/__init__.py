"""The segmenters that learn from examples. They need torch."""
