// The leaves of an expression graph: the kernel's tensors, and scalars.
#pragma once

#include "belay/expression/tiles.h"
#include "cce/types.h"

#ifdef __NPU_ARCH__
#include "kernel_operator.h"
#include "op_common/op_kernel/math_util.h"
#include "op_common/op_kernel/platform_util.h"
#else
// Tiling code sees the same graphs, but never runs their nodes.
#ifndef __aicore__
#define __aicore__
#endif
namespace AscendC {
template <class T>
class LocalTensor {};
}  // namespace AscendC
#endif

namespace belay::dag {

enum class Kind : uint8_t { Input, ScalarInput, Output, Variable, Constant, Node };

template <Kind leaf_kind, class T, uint64_t number>
struct Leaf {
  using Type = T;
  static constexpr Kind kKind = leaf_kind;
  static constexpr bool kIsCustom = false;
  static constexpr uint64_t kNumber = number;  // An index, or the bits of a constant.
};

// Before C++20 a float cannot be a template's argument.
template <class T, class Value>
constexpr uint64_t constant_bits(Value value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<uint64_t>(static_cast<T>(value));
  } else {
    return __builtin_bit_cast(uint64_t, static_cast<double>(value));
  }
}

template <class T>
T constant_value(uint64_t bits) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    return static_cast<T>(from_raw_bits<double>(bits));
  }
}

}  // namespace belay::dag

#define MAKE_CONST(T, value) \
  ::belay::dag::Leaf<::belay::dag::Kind::Constant, T, ::belay::dag::constant_bits<T>(value)>

namespace Ops::Base {

using ::bfloat16_t;
using ::half;
using namespace AscendC;

namespace Placeholder {

// Marks an input whose first element stands for all.
template <bool isScalar>
using ScalarAttr = std::bool_constant<isScalar>;

#define BELAY_PORTS(n)                                                                               \
  template <class T, class Attr = ScalarAttr<false>>                                                 \
  using In##n =                                                                                      \
      belay::dag::Leaf<Attr::value ? belay::dag::Kind::ScalarInput : belay::dag::Kind::Input, T, n>; \
  template <class T>                                                                                 \
  using Out##n = belay::dag::Leaf<belay::dag::Kind::Output, T, n>;

// clang-format off
BELAY_PORTS(0) BELAY_PORTS(1) BELAY_PORTS(2) BELAY_PORTS(3) BELAY_PORTS(4)  BELAY_PORTS(5)
BELAY_PORTS(6) BELAY_PORTS(7) BELAY_PORTS(8) BELAY_PORTS(9) BELAY_PORTS(10) BELAY_PORTS(11)
#undef BELAY_PORTS

template <class T, int index>
using Var = belay::dag::Leaf<belay::dag::Kind::Variable, T, index>;
// clang-format on

}  // namespace Placeholder
}  // namespace Ops::Base
