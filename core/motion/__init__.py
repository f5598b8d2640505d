"""Skeletons, clips and the rotation maths under them. Metres, seconds, Z up, quaternions scalar-first."""
