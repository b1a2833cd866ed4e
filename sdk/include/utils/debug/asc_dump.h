#pragma once

#include "belay/instructions/debug.h"
#include "cce/language.h"

namespace belay {

#if defined(ASCENDC_DUMP) && !ASCENDC_DUMP
constexpr bool kDumps = false;
#else
constexpr bool kDumps = true;
#endif

template <class T>
BELAY_API void dump_pointer(const Call& call, Space space, const T* input, uint32_t label, uint32_t count) {
  if (kDumps)
    dump(call, space == Space::Global ? global_region(input) : local_region(call, space, input),
         element_type_of<T>, label, count);
}

// Pointers carry no qualifier here, so their value has to tell. Only UB's are real addresses in local memory.
inline Space space_of_pointer(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const uintptr_t offset = address - reinterpret_cast<uintptr_t>(this_core.local_base);
  if (offset < kLocalSpaceCount * kLocalWindowBytes) return Space(offset / kLocalWindowBytes);
  return address >= kLocalWindowBytes ? Space::Global : g_coreType == AscendC::AIV ? Space::UB : Space::L1;
}

}  // namespace belay

#define BELAY_DUMP(name, space)                                      \
  template <class T>                                                 \
  BELAY_API void name(T* input, uint32_t desc, uint32_t dump_size) { \
    belay::dump_pointer<T>(#name, space, input, desc, dump_size);    \
  }
BELAY_DUMP(asc_dump_gm, belay::Space::Global)
BELAY_DUMP(asc_dump_ubuf, belay::Space::UB)
BELAY_DUMP(asc_dump_l1buf, belay::Space::L1)
BELAY_DUMP(asc_dump_cbuf, belay::Space::L0C)
BELAY_DUMP(asc_dump, belay::space_of_pointer(input))
#undef BELAY_DUMP

#if __NPU_ARCH__ == 3510
template <class T, class Register, class = std::enable_if_t<std::is_class_v<Register>>>
BELAY_API void asc_dump_reg(Register& input, uint32_t desc, uint32_t dump_size) {
  if (belay::kDumps) belay::dump_register("asc_dump_reg", &input, belay::element_type_of<T>, desc, dump_size);
}

template <class T, class Register, class = std::enable_if_t<std::is_class_v<Register>>>
BELAY_API void asc_dump(Register& input, uint32_t desc, uint32_t dump_size) {
  asc_dump_reg<T>(input, desc, dump_size);
}
#endif
