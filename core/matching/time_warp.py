"""Dynamic time warping with a slope limit."""

import numpy as np

from ..motion.vectors import Array

SLOPE_LIMIT = 3


def warp_path(costs: Array, starts: int = 1, stiffness: Array | float = 0.0) -> Array:
    """For each row, the fractional column on the cheapest path from the first row to the last.

    The path starts in one of the first `starts` columns and may end in any. It moves by steps (1, k) and (k, 1), for
    k up to the slope limit. A row costs the mean of the cells that it crosses, so that all paths weigh the same, and
    `stiffness` more for each column by which its step strays from the diagonal: one figure, or one a cell.
    """
    rows, columns = costs.shape
    if rows - 1 > SLOPE_LIMIT * (columns - 1):
        raise ValueError(f"No path within the slope limit crosses {rows} rows in {columns} columns.")
    steps = [(1, 1), *(step for k in range(2, SLOPE_LIMIT + 1) for step in ((1, k), (k, 1)))]
    margin = SLOPE_LIMIT
    cells = np.pad(costs, [(margin, 0), (margin, 0)])
    stiff = np.pad(stiffness, [(margin, 0)] * 2) if np.ndim(stiffness) else np.broadcast_to(stiffness, cells.shape)
    totals = np.full(cells.shape, np.inf)
    totals[margin, margin : margin + starts] = costs[0, :starts]

    for row in range(margin + 1, margin + rows):
        here, before = cells[row], totals[row - 1]
        across = down = here[margin:]
        best = np.add(before[margin - 1 : -1], across, out=totals[row, margin:])
        for k in range(2, SLOPE_LIMIT + 1):
            across = across + here[margin - k + 1 : 1 - k]
            down = down + cells[row - k + 1, margin:]
            strayed = np.minimum(before[margin - k : -k] + across / k, totals[row - k, margin - 1 : -1] + down)
            np.minimum(best, strayed + stiff[row, margin:] * (k - 1), out=best)

    def arrival(row: int, column: int, step: tuple[int, int]) -> float:
        crossed = cells[row - step[0] + 1 : row + 1, column - step[1] + 1 : column + 1].sum() / step[1]
        return float(totals[row - step[0], column - step[1]] + crossed + stiff[row, column] * (max(step) - 1))

    corners = [(margin + rows - 1, int(totals[-1].argmin()))]
    while corners[-1][0] > margin:
        row, column = corners[-1]
        down_by, across_by = min(steps, key=lambda step: arrival(row, column, step))
        corners.append((row - down_by, column - across_by))
    return np.interp(np.arange(rows), *(np.transpose(corners[::-1]) - margin))
