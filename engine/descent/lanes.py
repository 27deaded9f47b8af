"""Arithmetic on four floats at once, which a processor does as fast as on one.

In compiled code, `in_lanes(w)[k]` stands for w[4k : 4k + 4]. It takes + − × ÷ as a NumPy array
does, and each lane is rounded just as a lone float would be, so no processor changes the bits.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from ..support import inlined

LANES = 4
WORTH_LANES_FROM_SIZE = 8  # below this, adding the lanes together costs more than they save

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FLOAT_BYTES = 8  # all the alignment that a row of a table has


class _Lanes(types.Type):  # type: ignore[misc]
    """To Numba, four floats in one register."""


class _View(types.Type):  # type: ignore[misc]
    """To Numba, floats in memory that are read and written four at a time."""


_lanes, _view = _Lanes("lanes"), _View("view_in_lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
register_model(_View)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR.as_pointer())
)


@inlined
def groups_in(size: int) -> int:
    """How many groups of four to take in lanes. The floats after them go one at a time."""
    return size // LANES if size >= WORTH_LANES_FROM_SIZE else 0


@intrinsic  # type: ignore[untyped-decorator]
def in_lanes(_typing: Any, floats: Any) -> Any:
    """A view, in groups of four, of `stack_floats` or of a contiguous array."""
    is_array = isinstance(floats, types.Array)
    if floats.dtype != types.float64 or (is_array and floats.layout != "C"):
        return None

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        (source,) = arguments
        start = context.make_array(floats)(context, builder, source).data if is_array else source
        return builder.bitcast(start, _VECTOR.as_pointer())

    return _view(floats), generate


@intrinsic  # type: ignore[untyped-decorator]
def apart(_typing: Any, lanes: Any) -> Any:
    """The lanes as a tuple of floats."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats = [builder.extract_element(arguments[0], cgutils.int32_t(i)) for i in range(LANES)]
        return context.make_tuple(builder, signature.return_type, floats)

    return types.UniTuple(types.float64, LANES)(_lanes), generate


@intrinsic  # type: ignore[untyped-decorator]
def _load(_typing: Any, view: Any, group: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(builder.gep(arguments[0], [arguments[1]]), align=_FLOAT_BYTES)

    return _lanes(_view, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(_typing: Any, view: Any, group: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], builder.gep(arguments[0], [arguments[1]]), align=_FLOAT_BYTES)

    return types.void(_view, types.intp, _lanes), generate


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Lanes stay as they are, and a lone number goes into every lane."""
    if kind == _lanes:
        return value
    number, vector = context.cast(builder, value, kind, types.float64), _VECTOR(None)
    for i in range(LANES):
        vector = builder.insert_element(vector, number, cgutils.int32_t(i))
    return vector


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def apply(_typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(
                _spread(context, builder, arguments[0], left),
                _spread(context, builder, arguments[1], right),
            )

        return _lanes(left, right), generate

    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: apply(a, b)) if _lanes in (a, b) else None)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)
overload(operator.neg)(lambda a: (lambda a: -1.0 * a) if a == _lanes else None)
overload(operator.getitem)(lambda a, k: (lambda a, k: _load(a, k)) if a == _view else None)
overload(operator.setitem)(
    lambda a, k, b: (lambda a, k, b: _store(a, k, b)) if a == _view else None
)
