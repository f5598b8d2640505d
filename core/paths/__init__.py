"""The paths of joints and markers, and three ways to interpolate between two poses."""
