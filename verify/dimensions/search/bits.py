"""Operations on 64-bit words, as single instructions where the processor has them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(64)
_intrinsic: Callable[[Callable[..., Any]], Callable[..., int]] = intrinsic


@_intrinsic
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@_intrinsic
def shift_right(_: Any, word: Any, places: Any) -> Any:
    """With zeros coming in, although the kernel's words are signed."""
    signature = types.int64(types.int64, types.int64)
    return signature, lambda _c, builder, _s, args: builder.lshr(*args)


@_intrinsic
def gather(_: Any, word: Any, mask: Any) -> Any:
    """The bits of a word that lie under a mask, packed at the low end."""

    def build(context: Any, builder: Any, _s: Any, args: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(builder, _gather_slowly, signature, args)
        kind = ir.FunctionType(_WORD, [_WORD, _WORD])
        pext = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pext.64")
        return builder.call(pext, args)

    signature = types.int64(types.int64, types.int64)
    return signature, build


def _gather_slowly(word: int, mask: int) -> int:
    packed, place = 0, 1
    while mask:
        if word & mask & -mask:
            packed |= place
        mask &= mask - 1
        place <<= 1
    return packed
