"""Two machine-level helpers that Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..limits import MAX_WEIGHTS


@intrinsic  # type: ignore[untyped-decorator]
def stack_floats(_typing: Any) -> Any:
    """Room for the weights on the stack, from where the compiler can move them into registers."""

    def generate(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        return cgutils.alloca_once(builder, ir.DoubleType(), size=MAX_WEIGHTS)

    return types.CPointer(types.float64)(), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_typing: Any, matrix: Any, index: Any) -> Any:
    """Ask the processor to start loading `matrix.flat[index]`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(matrix)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, keep close, data
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(matrix, types.intp), generate
