#pragma once

// Declares a kernel template's parameters and the combinations to compile. The host packs them into a tiling
// key, and Belay unpacks that to choose the instance, so in a kernel the declarations mean nothing.

#include <cstdint>

#include "graph/c_types.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_INPUT_BIAS 100000000
#define ASCENDC_TPL_OUTPUT_BIAS 900000000
#define ASCENDC_TPL_INPUT(x) (ASCENDC_TPL_INPUT_BIAS + (x))
#define ASCENDC_TPL_OUTPUT(x) (ASCENDC_TPL_OUTPUT_BIAS + (x))

#if defined(BELAY_SURVEY)

// Belay reads the declarations from the preprocessor's output, where they stay as they were written.

#elif defined(__NPU_ARCH__)

#include "belay/numerics/numbers.h"

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

// The type that a C_DT_* number stands for.
template <uint64_t id>
struct TypeFromId;
#define BELAY_TYPE_FROM_ID(name, number, bits, element) \
  template <>                                           \
  struct TypeFromId<number> {                           \
    using type = element;                               \
  };
BELAY_DATA_TYPES(BELAY_TYPE_FROM_ID)
#undef BELAY_TYPE_FROM_ID

#else

#include "belay/operator/template_key.h"

// Hosts open this namespace after including nothing else that has it.
namespace AscendC {}

#define INVALID_TILING_KEY ::belay::kInvalidKey

#define BELAY_KEY_FIELD(name, kind, bits, ...) \
  ::belay::KeyField(name, ::belay::KeyField::Kind::kind, bits, {__VA_ARGS__})

#define ASCENDC_TPL_DTYPE_DECL(x, ...) BELAY_KEY_FIELD(#x, Number, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(x, ...) BELAY_KEY_FIELD(#x, Type, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(x, ...) BELAY_KEY_FIELD(#x, Number, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(x, bw, ...) BELAY_KEY_FIELD(#x, Listed, bw, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(x, ...) BELAY_KEY_FIELD(#x, Number, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(x, ...) BELAY_KEY_FIELD(#x, KernelType, 8, __VA_ARGS__)

#define ASCENDC_TPL_ARGS_DECL(x, ...) \
  static const ::belay::KeyFields g_tilingDeclareParams { __VA_ARGS__ }
// A key that is not selected is refused when its kernel is looked for.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::belay::encode_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...)                   \
  do {                                                        \
    (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)); \
  } while (false)

#endif
