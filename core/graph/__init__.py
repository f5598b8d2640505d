"""Motion graphs: where clips can pass into one another, and walks through them."""
