#pragma once

namespace AscendC::Std {

template <class T, class U>
constexpr auto min(const T& src0, const U& src1) {
  return src0 < src1 ? src0 : src1;
}

template <class T, class U>
constexpr auto max(const T& src0, const U& src1) {
  return src0 > src1 ? src0 : src1;
}

}  // namespace AscendC::Std
