#pragma once

#include "exe_graph/runtime/expand_dims_type.h"

namespace gert {

struct StorageFormat {
  StorageFormat() = default;
  StorageFormat(ge::Format origin_format, ge::Format storage_format, const ExpandDimsType& expand_dims_type)
      : origin_(origin_format), storage_(storage_format), expand_(expand_dims_type) {}

  ge::Format GetOriginFormat() const { return origin_; }
  void SetOriginFormat(ge::Format origin_format) { origin_ = origin_format; }
  ge::Format GetStorageFormat() const { return storage_; }
  void SetStorageFormat(ge::Format storage_format) { storage_ = storage_format; }
  ExpandDimsType GetExpandDimsType() const { return expand_; }
  void SetExpandDimsType(const ExpandDimsType& expand_dims_type) { expand_ = expand_dims_type; }
  ExpandDimsType& MutableExpandDimsType() { return expand_; }

  bool operator==(const StorageFormat& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_ && expand_ == other.expand_;
  }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
  ExpandDimsType expand_;
};

// What is known of a tensor before its shape is.
class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return data_type_; }
  void SetDataType(ge::DataType data_type) { data_type_ = data_type; }
  const StorageFormat& GetFormat() const { return format_; }
  StorageFormat& MutableFormat() { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }
  void SetExpandDimsType(const ExpandDimsType& expand_dims_type) {
    format_.SetExpandDimsType(expand_dims_type);
  }

 private:
  ge::DataType data_type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

}  // namespace gert
