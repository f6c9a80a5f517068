"""Powers for the Minkowski maps. The processor has no instruction for them, so exact ones go lane by lane."""

from knn_desktop.core.fast.compiling import Array, part, single
from knn_desktop.core.fast.lanes import WIDTH, Lanes, bits_of, every, floor, from_bits, larger, load, store

# The relative error of a rough power, per unit of its exponent, with room to spare.
_ERROR = 1e-4


@part
def raised(gap: float, power: float) -> float:
    return gap if power == 1 else gap * gap * gap if power == 3 else gap**power


@part
def raised_lanes(gaps: Lanes, power: float, spare: Array) -> Lanes:
    if power == 1:
        return gaps
    if power == 3:
        return gaps * gaps * gaps
    store(spare, 0, gaps)
    for lane in range(WIDTH):
        spare[lane] **= single(power)
    return load(spare, 0)


@part
def power_bounds(least: Lanes, most: Lanes, power: float, spare: Array) -> tuple[Lanes, Lanes]:
    """Bounds on the power of a gap between `least` and `most`, good to within 1e-37. `power` is at least 1."""
    if power in (1.0, 3.0):
        return raised_lanes(least, power, spare), raised_lanes(most, power, spare)
    return (
        _rough_exp2(_rough_log2(least) * every(power)) * every(1 - _ERROR * power),
        _rough_exp2(_rough_log2(most) * every(power)) * every(1 + _ERROR * power),
    )


@part
def _rough_log2(numbers: Lanes) -> Lanes:
    """A bit pattern is the logarithm at each power of two, and a straight line between. A fitted curve bends it."""
    straight = bits_of(numbers) * every(2.0**-23) - every(127.0)
    x = straight - floor(straight)
    bend = every(0.44174) + x * (every(-0.26603) + x * (every(0.146314) + x * every(-0.044005)))
    return straight + x * (every(1.0) - x) * bend


@part
def _rough_exp2(exponents: Lanes) -> Lanes:
    exponents = larger(exponents, every(-126.0))
    x = exponents - floor(exponents)
    bend = every(-0.307004) + x * (every(-0.065439) + x * every(-0.013686))
    return from_bits((exponents + x * (every(1.0) - x) * bend + every(127.0)) * every(2.0**23))
