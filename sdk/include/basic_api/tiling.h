// How a kernel reads its tiling data and key. For an operator, Belay defines TILING_KEY_VAR and the default
// struct before the kernel's source, so that the struct may be registered anywhere or on the host.
#pragma once

#include <type_traits>

#define __tiling_data_ptr__

#define REGISTER_TILING_DEFAULT(...) using belay_tiling_data = __VA_ARGS__
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define REGISTER_TILING_FOR_TILINGKEY(expression, ...)
#define REGISTER_NONE_TILING
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define BELAY_COPY_TILING(type, name, source) \
  type name;                                  \
  __builtin_memcpy(static_cast<void*>(&name), (const void*)(source), sizeof name)

#define GET_TILING_DATA_WITH_STRUCT(tiling_struct, tiling_data, tiling_arg) \
  BELAY_COPY_TILING(tiling_struct, tiling_data, tiling_arg);
#define GET_TILING_DATA(tiling_data, tiling_arg) \
  BELAY_COPY_TILING(belay_tiling_data, tiling_data, tiling_arg);
#define GET_TILING_DATA_MEMBER(tiling_struct, member, tiling_data, tiling_arg) \
  BELAY_COPY_TILING(decltype(tiling_struct::member), tiling_data, &((tiling_struct*)(tiling_arg))->member);
#define GET_TILING_DATA_PTR_WITH_STRUCT(tiling_struct, dst_ptr, tiling_ptr) \
  tiling_struct* dst_ptr = (tiling_struct*)(tiling_ptr);

// On the card these copy to the stack for speed. The source is as quick to read here.
#define COPY_TILING_WITH_STRUCT(tiling_struct, src_ptr, dst_ptr) \
  const tiling_struct* dst_ptr = ::belay::tiling_part<tiling_struct>(src_ptr);
#define COPY_TILING_WITH_ARRAY(arr_type, arr_count, src_ptr, dst_ptr) \
  const arr_type(*dst_ptr)[arr_count] = ::belay::tiling_part<arr_type[arr_count]>(src_ptr);

namespace belay {

// Programs name the part by its address or by itself.
template <class Part, class Source>
const Part* tiling_part(const Source& source) {
  if constexpr (std::is_pointer_v<Source>) {
    return reinterpret_cast<const Part*>(source);
  } else {
    return reinterpret_cast<const Part*>(&source);
  }
}

}  // namespace belay
