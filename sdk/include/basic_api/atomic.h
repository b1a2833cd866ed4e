#pragma once

#include "belay/instructions/copy.h"
#include "cce/types.h"

namespace belay {

template <class T>
BELAY_API void set_atomic_type(const Call& call) {
  static_assert(is_one_of<T, int8_t, int16_t, int32_t, half, bfloat16_t, float>,
                "Atomic copies take int8_t, int16_t, int32_t, half, bfloat16_t or float");
  set_atomic_type(call, element_type_of<T>);
}

template <class T>
BELAY_API T update_atomically(const Call& call, AtomicOperation operation, T* address, T value,
                              T expected = 0) {
  static_assert(is_one_of<T, int32_t, uint32_t, int64_t, uint64_t, float>,
                "Scalar atomics take 32-bit and 64-bit integers, and float");
  return from_raw_bits<T>(update_atomically(call, operation, element_type_of<T>, global_region(address),
                                            raw_bits(value), raw_bits(expected)));
}

}  // namespace belay

namespace AscendC {

#define BELAY_ATOMIC_MODE(name, operation)                                \
  template <class T>                                                      \
  BELAY_API void name() {                                                 \
    const belay::Call call(#name);                                        \
    belay::set_atomic_type<T>(call);                                      \
    belay::set_atomic_operation(call, belay::AtomicOperation::operation); \
  }
BELAY_ATOMIC_MODE(SetAtomicAdd, Add)
BELAY_ATOMIC_MODE(SetAtomicMax, Max)
BELAY_ATOMIC_MODE(SetAtomicMin, Min)
#undef BELAY_ATOMIC_MODE

template <class T>
BELAY_API void SetAtomicType() {
  belay::set_atomic_type<T>("SetAtomicType");
}

BELAY_API void DisableDmaAtomic() {
  belay::set_atomic_operation("DisableDmaAtomic", belay::AtomicOperation::None);
}
BELAY_API void SetAtomicNone() { DisableDmaAtomic(); }

#if __NPU_ARCH__ == 3510
#define BELAY_SCALAR_ATOMIC(name, operation)                                                   \
  template <class T>                                                                           \
  BELAY_API T name(T* address, T value) {                                                      \
    return belay::update_atomically(#name, belay::AtomicOperation::operation, address, value); \
  }
BELAY_SCALAR_ATOMIC(AtomicAdd, Add)
BELAY_SCALAR_ATOMIC(AtomicMax, Max)
BELAY_SCALAR_ATOMIC(AtomicMin, Min)
BELAY_SCALAR_ATOMIC(AtomicExch, Exchange)
#undef BELAY_SCALAR_ATOMIC

template <class T>
BELAY_API T AtomicCas(T* address, T expected, T value) {
  return belay::update_atomically("AtomicCas", belay::AtomicOperation::CompareExchange, address, value,
                                  expected);
}
#endif

}  // namespace AscendC
