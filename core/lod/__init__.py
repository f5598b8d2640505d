"""Skeleton level of detail: pyramids of simpler skeletons, their motion, and the crowds that use them."""
