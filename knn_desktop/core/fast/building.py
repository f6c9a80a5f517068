"""Kernels that build the tree: split a sample, send every row down the splits, and pack the leaves."""

import numpy as np

from knn_desktop.core.fast.compiling import Array, kernel, single, unsigned, whole
from knn_desktop.core.fast.lanes import WIDTH

# No rounded coordinate is larger, so that no sum of squares overflows.
FARTHEST = 1e17


@kernel
def round_off(columns: Array, used: Array, centre: Array, unit: Array, first: int, rounded: Array) -> None:
    """Fill `rounded` (column, row) with centred, scaled float32 copies of the `used` columns, from the `first`."""
    for position in range(len(rounded)):
        column = used[first + position]
        source, target, middle, factor = columns[column], rounded[position], centre[column], unit[column]
        for row in range(len(target)):
            target[row] = min(max((source[row] - middle) * factor, -FARTHEST), FARTHEST)


@kernel
def pair_up(rounded: Array, factor: float, pairs: Array) -> None:
    """Round each two columns to 16-bit whole numbers, side by side in one cell of `pairs`."""
    for line in range(len(pairs)):
        low, high, target = rounded[2 * line], rounded[min(2 * line + 1, len(rounded) - 1)], pairs[line]
        # An odd last column is paired with zeros.
        one, other = single(factor), single(factor if 2 * line + 1 < len(rounded) else 0.0)
        for row in range(len(target)):
            target[row] = np.int32(np.rint(low[row] * one)) & 0xFFFF | np.int32(np.rint(high[row] * other)) << 16


@kernel
def grow(sample: Array, most: int, order: Array, spans: Array, lefts: Array, axes: Array, cuts: Array) -> int:
    """Halve the sample (row, column) at the mean of its widest column until no node has more than `most` rows.

    Node n has the children `lefts[n]` and the one after. A leaf is its own left child. Returns the number of nodes.
    """
    spans[0, 0], spans[0, 1] = 0, len(sample)
    node, count = 0, 1
    while node < count:
        start, end = spans[node, 0], spans[node, 1]
        lefts[node], axes[node], cuts[node] = node, 0, np.inf
        widest, axis, cut = 0.0, 0, 0.0
        step = (end - start) // 64 + 1
        for column in range(sample.shape[1] if end - start > most else 0):
            origin, total, squares, seen = sample[order[start], column], 0.0, 0.0, 0
            for position in range(start, end, step):
                value = np.float64(sample[order[position], column] - origin)
                total, squares, seen = total + value, squares + value * value, seen + 1
            if squares - total * total / seen > widest:
                widest, axis, cut = squares - total * total / seen, column, origin + total / seen
        middle = start
        for position in range(start, end if widest > 0 else start):
            row = order[position]
            order[position], order[middle] = order[middle], row
            middle += sample[row, axis] <= single(cut)
        # Rows that cannot be told apart stay together, however many they are.
        if start < middle < end:
            lefts[node], axes[node], cuts[node] = count, axis, cut
            spans[count, 0], spans[count, 1], spans[count + 1, 0], spans[count + 1, 1] = start, middle, middle, end
            count += 2
        node += 1
    return count


@kernel
def route(
    rounded: Array, start: int, end: int, lefts: Array, axes: Array, cuts: Array, leaf_of: Array, leaves: Array
) -> None:
    """Find the leaf of each row. Many go down together, so that none waits for the memory."""
    for first in range(start, end, 64):
        last = min(first + 64, end)
        for row in range(first, last):
            leaves[row] = 0
        moved = 1
        while moved:
            moved = 0
            for place in range(first, last):
                row = unsigned(place)
                node = leaves[row]
                leaves[row] = lefts[node] + (rounded[axes[node], row] > cuts[node])
                moved |= lefts[node] ^ node
        for row in range(first, last):
            leaves[row] = leaf_of[leaves[row]]


@kernel
def deal(leaves: Array, next_slot: Array, slots: Array) -> None:
    """A counting sort: write each row's number into the next free slot of its leaf."""
    for row in range(len(leaves)):
        slots[next_slot[leaves[row]]] = row
        next_slot[leaves[row]] += 1


@kernel
def pack(
    rounded: Array, first: int, last: int, rows: Array, starts: Array, sizes: Array, blocks: Array, boxes: Array
) -> None:
    """Copy some leaves into blocks of WIDTH rows, column by column, and find each leaf's box."""
    columns = len(rounded)
    for column in range(columns):
        source = rounded[column]
        for leaf in range(first, last):
            low, high = single(np.inf), single(-np.inf)
            end = starts[leaf] + sizes[leaf]
            for slot in range(starts[leaf], starts[leaf + 1], WIDTH):
                target = slot * columns + column * WIDTH
                for lane in range(WIDTH):
                    value = source[rows[unsigned(min(slot + lane, end - 1))]]
                    low, high = min(low, value), max(high, value)
                    blocks[unsigned(target + lane)] = value if slot + lane < end else single(np.inf)
            boxes[leaf, column, 0], boxes[leaf, column, 1] = low, high


@kernel
def widen(lefts: Array, leaves: Array, leaf_of: Array, tops: Array, children: Array) -> int:
    """Merge the two-way nodes into nodes of up to WIDTH children, by opening the largest child again and again.

    A child is the number of another wide node, or -2 minus that of a leaf, or -1. Returns the number of wide nodes.
    """
    for node in range(len(lefts) - 1, -1, -1):
        leaves[node] = 1 if lefts[node] == node else leaves[lefts[node]] + leaves[lefts[node] + 1]
    tops[0] = 0
    node, count = 0, 1
    while node < count:
        own = children[node]
        own[0], filled = tops[node], 1
        while filled < WIDTH:
            # A child that fits one wide node is left whole, unless this node is the one.
            largest, size = -1, 1 if leaves[tops[node]] <= WIDTH else WIDTH
            for lane in range(filled):
                if leaves[own[lane]] > size:
                    largest, size = lane, leaves[own[lane]]
            if largest < 0:
                break
            own[largest] = lefts[own[largest]]
            own[filled], filled = own[largest] + 1, filled + 1
        for lane in range(WIDTH):
            if lane >= filled:
                own[lane] = -1
            elif lefts[own[lane]] == own[lane]:
                own[lane] = -2 - whole(leaf_of[own[lane]])
            else:
                tops[count], own[lane], count = own[lane], count, count + 1
        node += 1
    return count


@kernel
def enclose(children: Array, boxes: Array, walls: Array) -> None:
    """Fill `walls` (node, column, low or high, lane) with the box of each child, from the leaves up."""
    for node in range(len(children) - 1, -1, -1):
        for lane in range(WIDTH):
            child = children[node, lane]
            for column in range(walls.shape[1]):
                low, high = single(np.inf), single(-np.inf)
                if child < -1:
                    low, high = boxes[-2 - child, column, 0], boxes[-2 - child, column, 1]
                for other in range(WIDTH if child >= 0 else 0):
                    low, high = min(low, walls[child, column, 0, other]), max(high, walls[child, column, 1, other])
                walls[node, column, 0, lane], walls[node, column, 1, lane] = low, high
