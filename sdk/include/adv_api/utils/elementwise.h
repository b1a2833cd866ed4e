// The overloads that the elementwise routines share: with or without temporary space, and a count.
#pragma once

#include "basic_api/vector_arguments.h"
#include "belay/routines/math.h"

namespace belay {

// Left out, it is the size of the first source that is a tensor.
struct OptionalCount {
  OptionalCount() = default;
  OptionalCount(uint32_t count) : count(count), is_given(true) {}

  template <class First, class... Rest>
  uint32_t or_size_of(const First& first, const Rest&... rest) const {
    if constexpr (AscendC::is_local_tensor_v<First>) {
      return is_given ? count : first.GetSize();
    } else if constexpr (sizeof...(rest) > 0) {
      return or_size_of(rest...);
    } else {
      return count;
    }
  }

  uint32_t count = 0;
  bool is_given = false;
};

template <class T>
BELAY_API VectorArgument math_source(const AscendC::LocalTensor<T>& tensor) {
  return lanes_of(tensor);
}
BELAY_API VectorArgument math_source(const VectorArgument& argument) { return argument; }
template <class T>
BELAY_API VectorArgument math_source(const T& scalar) {
  return immediate(scalar);
}

// A tensor as it is, or a scalar as a T.
template <class T, class Source>
BELAY_API auto tensor_or_scalar(const Source& source) {
  if constexpr (AscendC::is_local_tensor_v<Source>) {
    static_assert(std::is_same_v<typename Source::PrimType, AscendC::PrimT<T>>, "dst and src differ in type");
    return source;
  } else {
    return static_cast<AscendC::PrimT<T>>(source);
  }
}

template <class Operation, class T, class... Sources>
BELAY_API void apply_math(const char* api, Operation operation, OptionalCount count, const Region& temporary,
                          const AscendC::LocalTensor<T>& dst, const Sources&... sources) {
  math_routine(api, operation,
               {count.or_size_of(sources...), temporary, lanes_of(dst), math_source(sources)...});
}

}  // namespace belay

#define BELAY_UNPARENTHESISE(...) __VA_ARGS__

// The last three arguments are lists in parentheses: the template's parameters, which include dst's element
// T; the parameters after dst; and the sources that they give.
#define BELAY_MATH_WITHOUT_SPACE(Name, operation, is_supported, templates, parameters, sources) \
  template <BELAY_UNPARENTHESISE templates>                                                     \
  BELAY_API void Name(const LocalTensor<T>& dst, BELAY_UNPARENTHESISE parameters,               \
                      belay::OptionalCount count = {}) {                                        \
    static_assert(is_supported, #Name " does not support this data type on this chip");         \
    belay::apply_math(#Name, belay::operation, count, {}, dst, BELAY_UNPARENTHESISE sources);   \
  }

#define BELAY_MATH_WITH_SPACE(Name, operation, is_supported, templates, parameters, sources)          \
  template <BELAY_UNPARENTHESISE templates>                                                           \
  BELAY_API void Name(const LocalTensor<T>& dst, BELAY_UNPARENTHESISE parameters,                     \
                      const LocalTensor<uint8_t>& sharedTmpBuffer, belay::OptionalCount count = {}) { \
    static_assert(is_supported, #Name " does not support this data type on this chip");               \
    belay::apply_math(#Name, belay::operation, count, sharedTmpBuffer.region(), dst,                  \
                      BELAY_UNPARENTHESISE sources);                                                  \
  }

#define BELAY_MATH(...) BELAY_MATH_WITHOUT_SPACE(__VA_ARGS__) BELAY_MATH_WITH_SPACE(__VA_ARGS__)

// `set` names a TypeSet in belay::types, and any further arguments are template parameters.
#define BELAY_UNARY_MATH(Name, operation, set, ...)       \
  BELAY_MATH(Name, operation, belay::types::set.has<T>(), \
             (class T, bool isReuseSource = false, ##__VA_ARGS__), (const LocalTensor<T>& src), (src))

#define BELAY_BINARY_MATH(Name, operation, set, ...)               \
  BELAY_MATH(Name, operation, belay::types::set.has<T>(),          \
             (class T, bool isReuseSource = false, ##__VA_ARGS__), \
             (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1))
