#pragma once

#include <cinttypes>
#include <iostream>
#include <sstream>
#include <string>

#include "base/err_msg.h"
#include "base/log_levels.h"
#include "belay/operator/log.h"
#include "graph/utils/type_utils.h"
#include "register/op_impl_registry.h"

namespace Ops {
namespace Base {

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

inline std::string ToString(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
    text += (axis ? ", " : "") + std::to_string(shape[axis]);
  return text + "]";
}

inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text = "[";
  for (size_t i = 0; i < shapes.size(); ++i) text += (i ? ", " : "") + ToString(*shapes[i]);
  return text + "]";
}

// The name that a message about `source` carries.
inline std::string GetOpInfo(belay::LogText source) { return source.text(); }

}  // namespace Base
}  // namespace Ops

#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif
#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif

#ifndef OP_LOGD  // opdev/op_log.h has its own.
#define OP_LOGD(...) BELAY_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(...) BELAY_LOG(Info, __VA_ARGS__)
#define OP_LOGW(...) BELAY_LOG(Warning, __VA_ARGS__)
#define OP_LOGE(...) BELAY_LOG(Error, __VA_ARGS__)
#endif
#define OP_LOGE_WITHOUT_REPORT(...) OP_LOGE(__VA_ARGS__)

// Repositories build their own macros on these.
constexpr int32_t OP_MODULE_ID = 63;
#define OpLogSub(moduleId, level, ...) BELAY_LOG_AT(::belay::log_level(level), __VA_ARGS__)
#define OpLogErrSub(...) OpLogSub(__VA_ARGS__)
#define D_OP_LOGD(...) OP_LOGD(__VA_ARGS__)
#define D_OP_LOGI(...) OP_LOGI(__VA_ARGS__)
#define D_OP_LOGW(...) OP_LOGW(__VA_ARGS__)
#define D_OP_LOGE(...) OP_LOGE(__VA_ARGS__)

#define OP_CHECK_IF(condition, log, return_expr) \
  do {                                           \
    if (condition) {                             \
      log;                                       \
      return_expr;                               \
    }                                            \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, ptr) \
  OP_CHECK_IF((ptr) == nullptr, OP_LOGE(context, "%s is null", #ptr), return ge::GRAPH_FAILED)

// After the operator these take: the parameter, what it has, and what it should have or the reason.
#define BELAY_EXPECTED(what, op, ...) \
  ::belay::log_invalid(op, "{} has " what " {}; expected {}", {__VA_ARGS__})
#define BELAY_BECAUSE(what, op, ...) \
  ::belay::log_invalid(op, "invalid " what " of {} ({}): {}", {__VA_ARGS__})

#define OP_LOGE_FOR_INVALID_DTYPE(...) BELAY_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) BELAY_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) BELAY_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) BELAY_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) BELAY_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) BELAY_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) BELAY_EXPECTED("strides", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) BELAY_EXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) BELAY_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) BELAY_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) BELAY_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) BELAY_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) BELAY_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) BELAY_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) BELAY_EXPECTED("size", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) BELAY_BECAUSE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) BELAY_BECAUSE("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) BELAY_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) BELAY_BECAUSE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) BELAY_BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) BELAY_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) BELAY_BECAUSE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) BELAY_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) BELAY_BECAUSE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) BELAY_BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) BELAY_BECAUSE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) BELAY_BECAUSE("tensor counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) BELAY_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) BELAY_BECAUSE("values", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT(op, ...) ::belay::log_invalid(op, "{} is missing", {__VA_ARGS__})
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, ...) \
  ::belay::log_invalid(op, "invalid {}: {}", {__VA_ARGS__})
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(op, ...) ::belay::log_invalid(op, "{}", {__VA_ARGS__})
#define OP_LOGE_FOR_FILE_OPEN(op, ...) ::belay::log_invalid(op, "cannot open {}: {}", {__VA_ARGS__})
#define OP_LOGE_FOR_FILE_PARSE(op, ...) ::belay::log_invalid(op, "cannot parse {}: {}", {__VA_ARGS__})
#define OP_LOGE_FOR_FILE_PATH(op, ...) ::belay::log_invalid(op, "invalid path {}: {}", {__VA_ARGS__})
#define OP_LOGE_FOR_INVALID_CONFIG(op, ...) \
  ::belay::log_invalid(op, "{}: {} is {}; expected {}", {__VA_ARGS__})
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, ...) \
  ::belay::log_invalid(op, "{}: {} is {}: {}", {__VA_ARGS__})
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(op, ...) \
  ::belay::log_invalid(op, "{}: {} are {}: {}", {__VA_ARGS__})
