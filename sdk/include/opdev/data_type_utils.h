#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>

#include "opdev/common_types.h"

namespace op {

// acl numbers its data types as ge does.
inline DataType ToOpDataType(aclDataType type) {
  return type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<DataType>(type);
}
inline aclDataType ToAclDataType(DataType type) {
  return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}

inline size_t TypeSize(DataType dataType) { return ge::GetSizeByDataType(dataType); }

inline bool CheckType(DataType dtype, const std::initializer_list<DataType>& validTypes) {
  return std::count(validTypes.begin(), validTypes.end(), dtype) != 0;
}
inline bool IsFloatingType(DataType type) {
  return CheckType(type, {ge::DT_DOUBLE, ge::DT_FLOAT, ge::DT_BF16, ge::DT_FLOAT16});
}
inline bool IsComplexType(DataType type) {
  return CheckType(type, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}
inline bool IsIntegralType(DataType type, bool includeBool = false) {
  return (includeBool && type == ge::DT_BOOL) ||
         CheckType(type, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8, ge::DT_UINT16,
                          ge::DT_UINT32, ge::DT_UINT64});
}

bool CanCast(DataType from, DataType to);
// DT_UNDEFINED if the two do not mix.
DataType PromoteType(DataType a, DataType b);

ge::AscendString ToString(DataType dataType);
ge::AscendString ToString(const std::initializer_list<DataType>& dataTypes);
inline ge::AscendString ToString(aclDataType dataType) { return ToString(ToOpDataType(dataType)); }
inline ge::AscendString ToString(const std::string& text) { return text.c_str(); }

}  // namespace op
