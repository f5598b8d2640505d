"""Dynamic time warping with a slope limit."""

import numpy as np

from ..motion.vectors import Array

SLOPE_LIMIT = 3
_STEPS = ((1, 1), *(step for k in range(2, SLOPE_LIMIT + 1) for step in ((1, k), (k, 1))))
_MARGIN = SLOPE_LIMIT
_ROWS_AT_ONCE = 16  # their steps' costs stay in the processor's cache


def warp_path(costs: Array, starts: int = 1, stiffness: Array | float = 0.0) -> Array:
    """For each row, the fractional column on the cheapest path from the first row to the last.

    The path starts in one of the first `starts` columns and may end in any. It moves by steps (1, k) and (k, 1), for
    k up to the slope limit. A row costs the mean of the cells that it crosses, so that all paths weigh the same, and
    `stiffness` more for each column by which its step strays from the diagonal: one figure, or one a cell.
    """
    rows, columns = costs.shape
    if rows - 1 > SLOPE_LIMIT * (columns - 1):
        raise ValueError(f"No path within the slope limit crosses {rows} rows in {columns} columns.")
    stiff = np.broadcast_to(stiffness, costs.shape)
    totals = _totals(costs, starts, stiff)
    corners = [(rows - 1, int(totals[-1, _MARGIN:].argmin()))]
    while corners[-1][0]:
        corners.append(_came_from(*corners[-1], costs, stiff, totals))
    return np.interp(np.arange(rows), *np.transpose(corners[::-1]))


def _totals(costs: Array, starts: int, stiff: Array) -> Array:
    """The cost of the cheapest path to each cell, with a margin above and to the left that no path reaches."""
    rows, columns = costs.shape
    totals = np.full((_MARGIN + rows, _MARGIN + columns), np.inf)
    totals[_MARGIN, _MARGIN : _MARGIN + starts] = costs[0, :starts]
    for first in range(1, rows, _ROWS_AT_ONCE):
        stop = min(first + _ROWS_AT_ONCE, rows)
        left, right = first // SLOPE_LIMIT, min(starts + SLOPE_LIMIT * stop, columns)  # no path strays beyond
        cells, *origins = (
            totals[_MARGIN + first - down : _MARGIN + stop - down, _MARGIN + left - across : _MARGIN + right - across]
            for down, across in ((0, 0), *_STEPS)
        )
        steps = _step_costs(costs, stiff, slice(first, stop), slice(left, right))
        for row, best in enumerate(cells):
            np.add(origins[0][row], steps[0][row], best)
            for origin, step in zip(origins[1:], steps[1:], strict=True):
                np.minimum(best, origin[row] + step[row], out=best)
    return totals


def _step_costs(costs: Array, stiff: Array, rows: slice, columns: slice) -> list[Array]:
    """What it costs to arrive at these cells by each of the steps."""
    stiff = stiff[rows, columns]
    height, width = stiff.shape
    known = costs[max(rows.start - _MARGIN, 0) : rows.stop, max(columns.start - _MARGIN, 0) : columns.stop]
    cells = np.zeros((_MARGIN + height, _MARGIN + width))
    cells[-len(known) :, -known.shape[1] :] = known
    across = down = cells[_MARGIN:, _MARGIN:]
    steps = [across]
    for strayed in range(1, SLOPE_LIMIT):
        across = across + cells[_MARGIN:, _MARGIN - strayed : -strayed]
        down = down + cells[_MARGIN - strayed : -strayed, _MARGIN:]
        penalty = stiff * strayed
        steps += [across * (1 / (strayed + 1)) + penalty, down + penalty]
    return steps


def _came_from(row: int, column: int, costs: Array, stiff: Array, totals: Array) -> tuple[int, int]:
    """Where the cheapest step to a cell set out. Of equals, the one nearest the diagonal."""
    across = down = costs.item(row, column)
    least, best = totals.item(_MARGIN + row - 1, _MARGIN + column - 1) + across, (row - 1, column - 1)
    for k in range(2, SLOPE_LIMIT + 1):
        if least <= totals.item(_MARGIN + row, _MARGIN + column):
            break
        across += costs.item(row, max(column - k + 1, 0))
        down += costs.item(max(row - k + 1, 0), column)
        for crossed, corner in ((across / k, (row - 1, column - k)), (down, (row - k, column - 1))):
            total = totals.item(_MARGIN + corner[0], _MARGIN + corner[1]) + crossed + stiff.item(row, column) * (k - 1)
            if total < least:
                least, best = total, corner
    return best
