#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "graph/c_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

static const int64_t UNKNOWN_DIM = -1;
static const int64_t UNKNOWN_DIM_NUM = -2;
static const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
static const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

#define BELAY_ENUMERATOR(name, number, bits, type) DT_##name = number,
enum DataType : uint32_t { BELAY_DATA_TYPES(BELAY_ENUMERATOR) DT_MAX };
#undef BELAY_ENUMERATOR

// The low byte is the primary format. Two bytes of sub-format and four bits that give C0 lie above it.
#define BELAY_ENUMERATOR(name) FORMAT_##name,
enum Format : uint32_t { BELAY_FORMATS(BELAY_ENUMERATOR) FORMAT_END, FORMAT_MAX = 0xff };
#undef BELAY_ENUMERATOR

enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };

enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

// Bytes; for a type narrower than a byte, kDataTypeSizeBitOffset plus its bits; -1 if it has no size.
int GetSizeByDataType(DataType data_type);
int64_t GetSizeInBytes(int64_t element_count, DataType data_type);

const char_t* GetFormatName(Format format);

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return (format >> 24) & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) {
  return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1;
}
inline int32_t GetFormatFromC0(int32_t format, int32_t c0_format) {
  return (format & 0xffffff) | (c0_format & 0xf) << 24;
}
inline int32_t GetFormatFromSub(int32_t primary_format, int32_t sub_format) {
  return (primary_format & 0xff) | (sub_format & 0xffff) << 8;
}
inline int32_t GetFormatFromSubAndC0(int32_t primary_format, int32_t sub_format, int32_t c0_format) {
  return GetFormatFromC0(GetFormatFromSub(primary_format, sub_format), c0_format);
}

}  // namespace ge
