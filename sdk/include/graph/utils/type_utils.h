#pragma once

#include <map>
#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static AscendString DataTypeToAscendString(const DataType& data_type);
  static DataType AscendStringToDataType(const AscendString& str);
  static AscendString FormatToAscendString(const Format& format);
  static Format AscendStringToFormat(const AscendString& str);
  static Format DataFormatToFormat(const AscendString& str) { return AscendStringToFormat(str); }
  static bool GetDataTypeLength(DataType data_type, uint32_t& length);

  static std::string DataTypeToSerialString(DataType type) {
    return DataTypeToAscendString(type).GetString();
  }
  static DataType SerialStringToDataType(const std::string& str) {
    return AscendStringToDataType(str.c_str());
  }
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static Format SerialStringToFormat(const std::string& str) { return AscendStringToFormat(str.c_str()); }
};

}  // namespace ge
