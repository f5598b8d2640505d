"""Finding cycles, baking them as seamless loops, and joining clips."""
