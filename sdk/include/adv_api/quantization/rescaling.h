// Every quantisation routine is one belay::Rescaling. These describe the vendor's ways of giving its factors.
#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/quantize.h"

namespace belay {

// In the order of the vendor's policies.
enum class FactorScope { Tensor, Channel, Token, Group };

struct FactorShape {
  FactorScope scope;
  uint32_t rows, columns;
  uint32_t group = 0;
  bool groups_run_down = false;
};

// A scale of type uint64_t holds a float in its low half.
template <class T>
Rows factor_rows(const AscendC::LocalTensor<T>& values, uint32_t rows, uint32_t columns) {
  if constexpr (std::is_same_v<T, uint64_t>) {
    return rows_of(values.template ReinterpretCast<float>(), rows * columns, 1, 2);
  } else {
    return rows_of(values, rows, columns);
  }
}

template <class T>
Factor factor_of(const AscendC::LocalTensor<T>& values, const FactorShape& shape) {
  if (shape.scope == FactorScope::Token) return {0, factor_rows(values, shape.rows, 1), 1, Factor::kAll};
  if (shape.scope != FactorScope::Group) return {0, factor_rows(values, 1, shape.columns), Factor::kAll, 1};
  const auto groups = [&](uint32_t count) {
    return shape.group == 0 ? 0 : (count + shape.group - 1) / shape.group;
  };
  return shape.groups_run_down
             ? Factor{0, factor_rows(values, groups(shape.rows), shape.columns), shape.group, 1}
             : Factor{0, factor_rows(values, shape.rows, groups(shape.columns)), 1, shape.group};
}

template <class T>
Factor factor_of(const T& constant, const FactorShape&) {
  return {static_cast<float>(constant)};
}

enum class Rescale { Quantize, Dequantize, AntiQuantize };

template <Rescale kind, class To, class From, class Scale, class Offset>
BELAY_API void rescale(const Call& call, const AscendC::LocalTensor<To>& dst,
                       const AscendC::LocalTensor<From>& src, const Scale& scale, const Offset& offset,
                       bool has_offset, const FactorShape& shape, const Region& scratch,
                       ElementType arithmetic = ElementType::F32,
                       AscendC::RoundMode mode = AscendC::RoundMode::CAST_RINT) {
  // HiFloat8 has no rounding to even, and falls back to its own default.
  const Rounding rounding =
      element_type_of<To> == ElementType::HiF8 ? Rounding::NearestAway : rounding_of(mode);
  const uint32_t dst_pitch =
      kind == Rescale::Dequantize ? block_aligned(shape.columns, element_type_of<To>) : shape.columns;
  const bool is_float4 = (storage_bits<To> == 4 && is_float(element_type_of<To>)) ||
                         (storage_bits<From> == 4 && is_float(element_type_of<From>));
  rescale(call, {rows_of(dst, shape.rows, shape.columns, dst_pitch), rows_of(src, shape.rows, shape.columns),
                 factor_of(scale, shape), has_offset && !is_float4 ? factor_of(offset, shape) : Factor{},
                 kind == Rescale::AntiQuantize, arithmetic, rounding, scratch});
}

// How many rows of `columns` make `count` elements.
constexpr uint32_t rows_in(uint32_t count, uint32_t columns) { return columns == 0 ? 0 : count / columns; }

}  // namespace belay
