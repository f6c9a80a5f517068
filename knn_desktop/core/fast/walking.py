"""The search for few columns, or few queries: each query walks the tree and skips every box that is too far."""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import kernel, part
from knn_desktop.core.fast.lanes import WIDTH, at_most, every, larger, load, lowest_bit, store
from knn_desktop.core.fast.screening import NO_LIMIT, add_gap, add_to_list, hand_in, tighten

Array = Any


@part
def _open_node(node: int, query: Array, walls: Array, children: Array, limit: float, metric: Any, stack: Any, top: int, spare: Array) -> int:
    """Put the children whose boxes are within the limit on the stack, the nearest on top."""
    nodes, gaps = stack
    total, start = every(0.0), node * len(query) * 2 * WIDTH
    for column in range(len(query)):
        own = every(query[column])
        low, high = load(walls, start + 2 * column * WIDTH), load(walls, start + (2 * column + 1) * WIDTH)
        total = add_gap(total, larger(larger(low - own, own - high), every(0.0)), metric[0], metric[1])
    store(spare, 0, total)
    mask, bottom = at_most(total, every(limit)), top
    while mask:
        lane = np.uint64(lowest_bit(mask))
        place, gap = top, spare[lane]
        while place > bottom and gaps[np.uint64(place - 1)] < gap:
            nodes[np.uint64(place)], gaps[np.uint64(place)] = nodes[np.uint64(place - 1)], gaps[np.uint64(place - 1)]
            place -= 1
        nodes[np.uint64(place)], gaps[np.uint64(place)] = children[np.uint64(node), lane], gap
        top, mask = top + 1, mask & (mask - 1)
    return top


@kernel
def walk(tree: Any, metric: Any, queries: Array, blurs: Array, homes: Array, order: Array, count: int, scratch: Any, ends: Array, listed: Array) -> int:
    """Shortlist the queries in `order` into `listed`, until that is full. Returns how many are done."""
    blocks, rows, starts, _boxes, children, walls = tree
    values, slots, spare, nodes, gaps = scratch
    kind, power, _slack = metric
    columns = queries.shape[1]
    ends[0] = 0
    for done in range(len(order)):
        query, blur, home = queries[order[done]], blurs[order[done]], -2 - np.int64(homes[order[done]])
        # The query's own leaf comes first, so that the walk from the root starts with a limit.
        nodes[0], gaps[0], nodes[1], gaps[1] = 0, 0.0, home, -1.0
        top, size, settled, limit = 2, 0, count - 1, NO_LIMIT
        while top:
            top -= 1
            node, gap = nodes[np.uint64(top)], gaps[np.uint64(top)]
            if gap > limit or (node == home and gap >= 0):
                continue
            if node >= 0:
                top = _open_node(node, query, walls, children, limit, metric, (nodes, gaps), top, spare)
                continue
            for slot in range(starts[np.uint64(-2 - node)], starts[np.uint64(-1 - node)], WIDTH):
                total = every(0.0)
                for column in range(columns):
                    total = add_gap(total, load(blocks, slot * columns + column * WIDTH) - every(query[column]), kind, power)
                size = add_to_list(total, limit, slot, values, slots, size, spare)
            if size > settled:
                size, limit = tighten(values, slots, 0, size, count, blur, metric)
                settled = size + size // 3 + 1
        if size > count + 1:
            size, limit = tighten(values, slots, 0, size, count, blur, metric)
        if ends[done] + size > len(listed):
            return done
        ends[done + 1] = hand_in(values, slots, 0, size, rows, listed, ends[done])
    return len(order)
