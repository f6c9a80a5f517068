"""Sixteen float32 numbers that the processor works on at once.

The compiler finds vector code by itself only in long loops, and ours are short. So the kernels spell it out, with the
few operations here. LLVM turns them into whatever instructions the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
# In annotations: one value of the type below.
Lanes = Any

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


def aligned(size: int) -> Any:
    """An empty float32 array that starts on a line of the cache, from where lanes load in half the time."""
    room = np.empty(size + WIDTH, dtype=np.float32)
    start = -room.__array_interface__["data"][0] // 4 % WIDTH
    return room[start : start + size]


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_LANES, _ARRAY, _WHOLE = _LanesType(), types.float32[::1], types.int64


def _operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turns a function that emits LLVM instructions into one that kernels can call."""

    def register(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            builder.numba_context = context
            return emit(builder, *values)

        typers = (
            lambda _context, a: (result(*arguments), generate),
            lambda _context, a, b: (result(*arguments), generate),
            lambda _context, a, b, c: (result(*arguments), generate),
            lambda _context, a, b, c, d: (result(*arguments), generate),
        )
        return intrinsic(typers[len(arguments) - 1])

    return register


def _llvm(builder: Any, name: str, *values: Any) -> Any:
    signature = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _address(builder: Any, array: Any, position: Any, span: int) -> Any:
    context = builder.numba_context
    parts = context.make_array(_ARRAY)(context, builder, array)
    if context.enable_boundscheck:
        for end in (position, builder.add(position, position.type(span - 1))):
            cgutils.do_boundscheck(context, builder, end, parts.nitems)
    return builder.gep(parts.data, [position])


for _operator, _instruction in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    type_callable(_operator)(lambda _context: lambda a, b: _LANES if a == b == _LANES else None)
    # "contract" lets a product and a sum become one instruction.
    lower_builtin(_operator, _LANES, _LANES)(
        lambda _context, builder, _signature, values, name=_instruction: getattr(builder, name)(
            *values, flags=["contract"]
        )
    )


@_operation(_LANES, types.float32)
def every(builder: Any, number: Any) -> Any:
    """The number in every lane."""
    first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * WIDTH))


@_operation(_LANES, _ARRAY, _WHOLE)
def load(builder: Any, array: Any, start: Any) -> Any:
    return builder.load(builder.bitcast(_address(builder, array, start, WIDTH), _FLOATS.as_pointer()), align=4)


@_operation(types.none, _ARRAY, _WHOLE, _LANES)
def store(builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, builder.bitcast(_address(builder, array, start, WIDTH), _FLOATS.as_pointer()), align=4)
    return builder.numba_context.get_dummy_value()


@_operation(_LANES, _ARRAY, _LANES)
def look_up(builder: Any, table: Any, positions: Any) -> Any:
    whole, found = builder.fptosi(positions, _INTEGERS), _FLOATS(ir.Undefined)
    for lane in map(ir.IntType(32), range(WIDTH)):
        position = builder.sext(builder.extract_element(whole, lane), ir.IntType(64))
        found = builder.insert_element(found, builder.load(_address(builder, table, position, 1)), lane)
    return found


@_operation(_LANES, _LANES)
def magnitude(builder: Any, lanes: Any) -> Any:
    return _llvm(builder, "fabs.v16f32", lanes)


@_operation(_LANES, _LANES)
def floor(builder: Any, lanes: Any) -> Any:
    return _llvm(builder, "floor.v16f32", lanes)


@_operation(_LANES, _LANES)
def root(builder: Any, lanes: Any) -> Any:
    return _llvm(builder, "sqrt.v16f32", lanes)


@_operation(_LANES, _LANES, _LANES)
def larger(builder: Any, one: Any, other: Any) -> Any:
    """`other` wherever `one` is not larger, or is NaN."""
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


@_operation(_LANES, _LANES, _LANES)
def smaller(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", one, other), one, other)


@_operation(_LANES, _LANES, _LANES, _LANES, _LANES)
def if_at_most(builder: Any, lanes: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<=", lanes, limit), then, otherwise)


@_operation(_WHOLE, _LANES, _LANES)
def at_most(builder: Any, lanes: Any, limit: Any) -> Any:
    """A bit for each lane that does not exceed its limit."""
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", lanes, limit), ir.IntType(WIDTH)), ir.IntType(64))


@_operation(_LANES, _LANES, _WHOLE)
def packed(builder: Any, lanes: Any, mask: Any) -> Any:
    """The lanes that have their bit in the mask, moved to the front. The others hold anything."""
    flags = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return _llvm(builder, "experimental.vector.compress.v16f32", lanes, flags, _FLOATS(ir.Undefined))


@_operation(_LANES, _WHOLE)
def counting_from(builder: Any, first: Any) -> Any:
    """The bits of `first` and the whole numbers after it, to be stored and moved but not computed with."""
    one = builder.insert_element(_INTEGERS(ir.Undefined), builder.trunc(first, ir.IntType(32)), ir.IntType(32)(0))
    return builder.bitcast(
        builder.add(builder.shuffle_vector(one, one, _INTEGERS([0] * WIDTH)), _INTEGERS(list(range(WIDTH)))), _FLOATS
    )


@_operation(types.float32, _LANES)
def least(builder: Any, lanes: Any) -> Any:
    signature = ir.FunctionType(ir.FloatType(), [_FLOATS])
    reduce = cgutils.get_or_insert_function(builder.module, signature, "llvm.vector.reduce.fmin.v16f32")
    return builder.call(reduce, [lanes], fastmath=["nnan", "nsz"])


@_operation(_LANES, _LANES)
def bits_of(builder: Any, lanes: Any) -> Any:
    """Each number's bit pattern as a number, which is roughly 2²³ times its logarithm, plus a constant."""
    return builder.sitofp(builder.bitcast(lanes, _INTEGERS), _FLOATS)


@_operation(_LANES, _LANES)
def from_bits(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(builder.fptosi(lanes, _INTEGERS), _FLOATS)


@_operation(_LANES, _LANES, _LANES, _LANES)
def add_paired_squares(builder: Any, total: Any, one: Any, other: Any) -> Any:
    """For lanes that carry two 16-bit whole numbers: add the squares of both differences to a 32-bit total."""
    halves, wide = ir.VectorType(ir.IntType(16), 2 * WIDTH), ir.VectorType(ir.IntType(32), 2 * WIDTH)
    gaps = builder.sext(builder.sub(builder.bitcast(one, halves), builder.bitcast(other, halves)), wide)
    squares = builder.mul(gaps, gaps)
    even, odd = (builder.shuffle_vector(squares, squares, _INTEGERS(list(range(i, 2 * WIDTH, 2)))) for i in (0, 1))
    return builder.bitcast(builder.add(builder.bitcast(total, _INTEGERS), builder.add(even, odd)), _FLOATS)


@_operation(_WHOLE, _WHOLE)
def count_bits(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@_operation(_WHOLE, _WHOLE)
def lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(1))
