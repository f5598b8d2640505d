"""Comparing and combining clips of one skeleton: pose distance, time warping, blends and seams."""
