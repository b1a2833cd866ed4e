// Atomic updates of UB and global memory. Each returns the value that it found.
#pragma once

#include "belay/instructions/simt/scalars.h"
#include "cce/language.h"

// The C++ interface has the same functions under other names.
#define BELAY_SIMT_ATOMIC(name, Name, may_watch, result)                         \
  template <class T>                                                             \
  belay::simt::Plain<T> name(T* address, belay::simt::Plain<T> val) {            \
    using Value = belay::simt::Plain<T>;                                         \
    return belay::simt::update_atomically<may_watch>(                            \
        address, [val]([[maybe_unused]] Value old) -> Value { return result; }); \
  }                                                                              \
  namespace AscendC::Simt {                                                      \
  template <class T>                                                             \
  belay::simt::Plain<T> Name(T* address, belay::simt::Plain<T> val) {            \
    return name(address, val);                                                   \
  }                                                                              \
  }

BELAY_SIMT_ATOMIC(asc_atomic_add, AtomicAdd, true, old + val)
BELAY_SIMT_ATOMIC(asc_atomic_sub, AtomicSub, false, old - val)
BELAY_SIMT_ATOMIC(asc_atomic_exch, AtomicExch, true, val)
BELAY_SIMT_ATOMIC(asc_atomic_max, AtomicMax, false, belay::simt::larger(old, val))
BELAY_SIMT_ATOMIC(asc_atomic_min, AtomicMin, false, belay::simt::smaller(old, val))
BELAY_SIMT_ATOMIC(asc_atomic_inc, AtomicInc, false, old >= val ? 0 : old + 1)
BELAY_SIMT_ATOMIC(asc_atomic_dec, AtomicDec, false, old == 0 || old > val ? val : old - 1)
BELAY_SIMT_ATOMIC(asc_atomic_and, AtomicAnd, false, (old & val))
BELAY_SIMT_ATOMIC(asc_atomic_or, AtomicOr, true, old | val)
BELAY_SIMT_ATOMIC(asc_atomic_xor, AtomicXor, false, old ^ val)

template <class T>
belay::simt::Plain<T> asc_atomic_cas(T* address, belay::simt::Plain<T> compare, belay::simt::Plain<T> val) {
  auto* const place = const_cast<belay::simt::Plain<T>*>(address);
  if (!__atomic_compare_exchange(place, &compare, &val, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    belay::simt::belay_simt_poll_as_written(address);
  return compare;
}
