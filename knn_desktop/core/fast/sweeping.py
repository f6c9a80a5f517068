"""The search for many columns, where a tree skips little: each leaf, while in the cache, meets all queries near it."""

from typing import Any

from knn_desktop.core.fast.compiling import Array, kernel, part, unsigned, whole
from knn_desktop.core.fast.lanes import (
    WIDTH,
    Lanes,
    add_paired_squares,
    at_most,
    bits_of,
    every,
    larger,
    load,
    lowest_bit,
    smaller,
    store,
)
from knn_desktop.core.fast.screening import (
    LARGEST,
    NO_LIMIT,
    POWERS,
    SQUARES,
    SUM,
    add_gap,
    add_to_list,
    hand_in,
    tighten,
)

# Four queries against two blocks keep eight sums in registers, and the processor's arithmetic units busy.
PACKET, PAIR = 4, 2 * WIDTH
# A further kind: squares, of columns that are paired as whole numbers.
PAIRED = 4


@part
def _add(total: Lanes, rows: Lanes, own: Lanes, kind: int, power: float) -> Lanes:
    return add_paired_squares(total, rows, own) if kind == PAIRED else add_gap(total, rows - own, kind, power)


@part
def _within(left: Lanes, right: Lanes, limit: float, kind: int) -> int:
    lowest = smaller(bits_of(right), bits_of(left)) if kind == PAIRED else smaller(right, left)
    return int(at_most(lowest, every(limit)))


@part
def _measure(
    blocks: Array,
    slot: int,
    queries: Array,
    packet: Any,
    limits: Array,
    step: int,
    kind: int,
    power: float,
    scores: Array,
) -> bool:
    """Score a pair of blocks for four queries, and say whether any row is within a limit.

    Sums only grow, so it gives up as soon as none is, looking after every `step` columns.
    """
    a, b, c, d = packet
    columns = queries.shape[1]
    first, second = slot * columns, (slot + WIDTH) * columns
    a0 = a1 = b0 = b1 = c0 = c1 = d0 = d1 = every(0.0)
    start = 0
    while start < columns:
        for place in range(start, min(start + step, columns)):
            column = unsigned(place)
            left, right = load(blocks, first + place * WIDTH), load(blocks, second + place * WIDTH)
            own = every(queries[a, column])
            a0, a1 = _add(a0, left, own, kind, power), _add(a1, right, own, kind, power)
            own = every(queries[b, column])
            b0, b1 = _add(b0, left, own, kind, power), _add(b1, right, own, kind, power)
            own = every(queries[c, column])
            c0, c1 = _add(c0, left, own, kind, power), _add(c1, right, own, kind, power)
            own = every(queries[d, column])
            d0, d1 = _add(d0, left, own, kind, power), _add(d1, right, own, kind, power)
        start += step
        near = _within(a0, a1, limits[a], kind) | _within(b0, b1, limits[b], kind)
        if not near | _within(c0, c1, limits[c], kind) | _within(d0, d1, limits[d], kind):
            return False
    for position, lanes in enumerate((a0, a1, b0, b1, c0, c1, d0, d1)):
        store(scores, position * WIDTH, bits_of(lanes) if kind == PAIRED else lanes)
    return True


@part
def _near_leaf(box: Array, across: Array, limits: Array, metric: Any, active: Array) -> int:
    """List the queries that have the leaf's box within their limit. `across` holds their first columns as rows."""
    size = 0
    for start in range(0, across.shape[1], WIDTH):
        total = every(0.0)
        for column in range(len(across)):
            own = load(across[column], start)
            total = add_gap(
                total,
                larger(larger(every(box[column, 0]) - own, own - every(box[column, 1])), every(0.0)),
                metric[0],
                metric[1],
            )
        mask = at_most(total, load(limits, start))
        while mask:
            active[size], size, mask = start + lowest_bit(mask), size + 1, mask & (mask - 1)
    return size


@kernel
def sweep(
    packed: Any,
    metric: Any,
    queries: Array,
    across: Array,
    blurs: Array,
    homes: Array,
    step: int,
    count: int,
    scratch: Any,
    ends: Array,
    listed: Array,
) -> None:
    """Shortlist queries, given in the order of their leaves. One whose list overflows with ties gets an empty one.

    Paired blocks cannot hold infinity in their spare slots, so they come with `spare`, which is added to the scores.
    """
    rows, starts, blocks, boxes, spare = packed
    values, slots, numbers, scores, limits, sizes, active = scratch
    kind, power, _slack = metric
    room, leaves = len(values) // len(queries), len(boxes)
    for query in range(len(limits)):
        limits[query], sizes[query] = NO_LIMIT if query < len(queries) else -1.0, 0
    # First each query meets its own leaf. Then the others follow, from the middle of the queries outwards.
    middle = whole(homes[len(homes) // 2])
    for turn in range(whole(homes[0]) - whole(homes[-1]) - 1, 2 * leaves):
        leaf = whole(homes[-1]) + turn + 1 if turn < 0 else middle + (turn + 1) // 2 * (1 - 2 * (turn % 2))
        if not 0 <= leaf < leaves:
            continue
        size = 0
        for position in range(_near_leaf(boxes[leaf], across, limits, metric, active)):
            active[size] = active[position]
            size += (homes[active[position]] == leaf) == (turn < 0)
        for slot in range(starts[leaf], starts[leaf + 1], PAIR):
            for first in range(0, size, PACKET):
                last = size - 1
                packet = (
                    active[first],
                    active[min(first + 1, last)],
                    active[min(first + 2, last)],
                    active[min(first + 3, last)],
                )
                # Spelt out so that each kind gets an inner loop of its own.
                if len(spare):
                    near = _measure(blocks, slot, queries, packet, limits, step, whole(PAIRED), power, scores)
                elif kind == SQUARES:
                    near = _measure(blocks, slot, queries, packet, limits, step, whole(SQUARES), power, scores)
                elif kind == SUM:
                    near = _measure(blocks, slot, queries, packet, limits, step, whole(SUM), power, scores)
                elif kind == LARGEST:
                    near = _measure(blocks, slot, queries, packet, limits, step, whole(LARGEST), power, scores)
                else:
                    near = _measure(blocks, slot, queries, packet, limits, step, whole(POWERS), power, scores)
                for member in range(min(PACKET, size - first) if near else 0):
                    query = active[first + member]
                    start, limit = whole(query) * room, limits[query]
                    end = start + sizes[query]
                    for half in range(0, PAIR, WIDTH):
                        own = load(scores, member * PAIR + half)
                        own = own + load(spare, slot + half) if len(spare) else own
                        end = add_to_list(own, limit, slot + half, values, slots, end)
                    if end - start > max(sizes[query], count + count // 2 + 1):
                        end, limits[query] = tighten(values, slots, start, end, count, blurs[query], metric)
                    if end - start > room - PAIR - WIDTH:
                        end, limits[query] = start, -1.0
                    sizes[query] = end - start
    ends[0] = 0
    for query in range(len(queries)):
        start = end = query * room
        if sizes[query]:
            end, _ = tighten(values, slots, start, start + sizes[query], count, blurs[query], metric)
        ends[query + 1] = hand_in(values, numbers, start, end, rows, listed, ends[query])
