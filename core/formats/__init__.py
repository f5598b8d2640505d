"""Reading and writing BVH and ASF/AMC."""
