// What the headers of the structured routines share.
#pragma once

#include "adv_api/utils/options.h"
#include "basic_api/tensor.h"
#include "belay/routines/rows.h"
#include "kernel_tiling/kernel_tiling.h"

namespace belay {

template <class T>
Rows rows_of(const AscendC::LocalTensor<T>& tensor, uint32_t rows, uint32_t columns, uint32_t pitch) {
  return {Rows::Form::Plain, region_of(tensor), element_type_of<AscendC::PrimT<T>>, rows, columns, pitch};
}

template <class T>
Rows rows_of(const AscendC::LocalTensor<T>& tensor, uint32_t rows, uint32_t columns) {
  return rows_of(tensor, rows, columns, columns);
}

inline Rows only_if(bool present, const Rows& rows) { return present ? rows : Rows{}; }

template <class T>
constexpr bool is_routine_float =
    is_one_of<T, half, float> || (__NPU_ARCH__ == 3510 && std::is_same_v<T, bfloat16_t>);

}  // namespace belay

#define BELAY_UNWRAP(...) __VA_ARGS__

// Defines a routine twice: with a sharedTmpBuffer between the two groups of parameters, and without one. The
// body sees it as the Region `scratch`. It must copy a configuration before it reads it: clang cannot emit
// one that is a local constant of a class template's member.
#define BELAY_ROUTINE(head, before, after, ...)                                                             \
  BELAY_UNWRAP head(BELAY_UNWRAP before, const LocalTensor<uint8_t>& sharedTmpBuffer, BELAY_UNWRAP after) { \
    [[maybe_unused]] const belay::Region scratch = belay::region_of(sharedTmpBuffer);                       \
    __VA_ARGS__                                                                                             \
  }                                                                                                         \
  BELAY_UNWRAP head(BELAY_UNWRAP before, BELAY_UNWRAP after) {                                              \
    [[maybe_unused]] const belay::Region scratch;                                                           \
    __VA_ARGS__                                                                                             \
  }
