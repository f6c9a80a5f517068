"""The search for few columns, or few queries: each query walks the tree and skips every box that is too far.

Successive queries lie close together, so each starts with a limit guessed from those before it. If the guess proves
too tight, the query walks again.
"""

from typing import Any

import numpy as np

from knn_desktop.core.fast.compiling import Array, kernel, part, single, unsigned, whole
from knn_desktop.core.fast.lanes import WIDTH, Lanes, at_most, every, larger, load, lowest_bit, store
from knn_desktop.core.fast.screening import NO_LIMIT, SQUARES, add_gap, add_to_list, hand_in, tighten


@part
def _to_boxes(walls: Array, start: int, query: Array, kind: int, power: float) -> Lanes:
    total = every(0.0)
    for column in range(len(query)):
        own = every(query[column])
        low, high = load(walls, start + 2 * column * WIDTH), load(walls, start + (2 * column + 1) * WIDTH)
        total = add_gap(total, larger(larger(low - own, own - high), every(0.0)), kind, power)
    return total


@part
def _to_rows(blocks: Array, start: int, query: Array, kind: int, power: float) -> Lanes:
    total = every(0.0)
    for column in range(len(query)):
        total = add_gap(total, load(blocks, start + column * WIDTH) - every(query[column]), kind, power)
    return total


@part
def _gather(tree: Any, metric: Any, query: Array, blur: float, count: int, limit: float, scratch: Any) -> int:
    """List the rows within a limit, which shrinks if they prove too many. Returns their number."""
    blocks, _rows, starts, _boxes, children, walls = tree
    values, slots, _numbers, spare, nodes, gaps = scratch
    kind, power, _slack = metric
    nodes[0], gaps[0] = 0, 0.0
    top, size, blind = 1, 0, limit == NO_LIMIT
    enough = count - 1 if blind else 3 * count + WIDTH
    while top:
        top -= 1
        node = whole(nodes[unsigned(top)])
        if gaps[unsigned(top)] > limit:
            continue
        if node < 0:
            for slot in range(starts[unsigned(-2 - node)], starts[unsigned(-1 - node)], WIDTH):
                # Spelt out so that the usual kind gets a loop of its own.
                if kind == SQUARES:
                    total = _to_rows(blocks, slot * len(query), query, whole(SQUARES), power)
                else:
                    total = _to_rows(blocks, slot * len(query), query, kind, power)
                size = add_to_list(total, limit, slot, values, slots, size)
            if size > enough:
                size, tighter = tighten(values, slots, 0, size, count, blur, metric)
                limit, enough, blind = min(limit, tighter), 2 * size + 4, True
            continue
        if kind == SQUARES:
            total = _to_boxes(walls, node * len(query) * 2 * WIDTH, query, whole(SQUARES), power)
        else:
            total = _to_boxes(walls, node * len(query) * 2 * WIDTH, query, kind, power)
        store(spare, 0, total)
        mask, bottom = at_most(total, every(limit)), top
        while mask:
            lane = unsigned(lowest_bit(mask))
            place, gap = top, spare[lane]
            # Without a good guess the nearest box must come first, to bring the limit down.
            while blind and place > bottom and gaps[unsigned(place - 1)] < gap:
                nodes[unsigned(place)], gaps[unsigned(place)] = (
                    nodes[unsigned(place - 1)],
                    gaps[unsigned(place - 1)],
                )
                place -= 1
            nodes[unsigned(place)], gaps[unsigned(place)] = children[unsigned(node), lane], gap
            top, mask = top + 1, mask & (mask - 1)
    return size


@kernel
def walk(
    tree: Any, metric: Any, queries: Array, blurs: Array, count: int, scratch: Any, ends: Array, listed: Array
) -> int:
    """Shortlist the queries into `listed`, until that is full. Returns how many are done."""
    values, slots, numbers = scratch[:3]
    usual, allowance = 0.0, 1.5
    ends[0] = 0
    for done in range(len(queries)):
        guess = single(min(usual * allowance, NO_LIMIT)) if done else NO_LIMIT
        for attempt in range(4):
            size, limit = _gather(tree, metric, queries[done], blurs[done], count, guess, scratch), NO_LIMIT
            if size >= count:
                size, limit = tighten(values, slots, 0, size, count, blurs[done], metric)
            if limit <= guess:
                break
            # About one query in twelve walks twice.
            allowance *= 1.012 if attempt == 0 and allowance < 8 else 1.0
            if size < count and attempt == 0:
                guess = single(min(guess * allowance, NO_LIMIT))
            else:
                guess = limit if attempt < 2 else NO_LIMIT
        allowance = max(1.02, allowance * 0.999)
        usual = 0.8 * min(usual, 4.0 * limit) + 0.2 * min(limit, 4.0 * usual) if usual > 1e-30 else np.float64(limit)
        if ends[done] + size > len(listed):
            return done
        ends[done + 1] = hand_in(values, numbers, 0, size, tree[1], listed, ends[done])
    return len(queries)
