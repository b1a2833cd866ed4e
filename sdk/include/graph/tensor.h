#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"
#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size() == 1 && dims_[0] == UNKNOWN_DIM_NUM ? 0 : dims_.size(); }
  int64_t GetDim(size_t idx) const { return idx < dims_.size() ? dims_[idx] : 0; }
  graphStatus SetDim(size_t idx, int64_t value);
  std::vector<int64_t> GetDims() const { return dims_; }
  // Zero for a scalar, as in the vendor's library, and UNKNOWN_DIM if any dimension is unknown.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

class TensorDesc {
 public:
  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType dt = DT_FLOAT)
      : shape_(std::move(shape)), format_(format), origin_format_(format), data_type_(dt) {}

  void Update(const Shape& shape, Format format = FORMAT_ND, DataType dt = DT_FLOAT) {
    shape_ = shape;
    format_ = format;
    data_type_ = dt;
  }
  Shape GetShape() const { return shape_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  Shape GetOriginShape() const { return has_origin_shape_ ? origin_shape_ : shape_; }
  void SetOriginShape(const Shape& origin_shape) {
    origin_shape_ = origin_shape;
    has_origin_shape_ = true;
  }
  graphStatus SetUnknownDimNumShape() {
    shape_ = Shape(UNKNOWN_RANK);
    return GRAPH_SUCCESS;
  }
  graphStatus GetShapeRange(std::vector<std::pair<int64_t, int64_t>>& range) const {
    range = range_;
    return GRAPH_SUCCESS;
  }
  graphStatus SetShapeRange(const std::vector<std::pair<int64_t, int64_t>>& range) {
    range_ = range;
    return GRAPH_SUCCESS;
  }
  Format GetFormat() const { return format_; }
  void SetFormat(Format format) { format_ = format; }
  Format GetOriginFormat() const { return origin_format_; }
  void SetOriginFormat(Format origin_format) { origin_format_ = origin_format; }
  DataType GetDataType() const { return data_type_; }
  void SetDataType(DataType dt) { data_type_ = dt; }
  Placement GetPlacement() const { return placement_; }
  void SetPlacement(Placement placement) { placement_ = placement; }
  int64_t GetRealDimCnt() const { return real_dim_count_; }
  void SetRealDimCnt(int64_t real_dim_cnt) { real_dim_count_ = real_dim_cnt; }
  int64_t GetSize() const { return size_; }
  void SetSize(int64_t size) { size_ = size; }
  std::string GetName() const { return name_.GetString(); }
  graphStatus GetName(AscendString& name) const {
    name = name_;
    return GRAPH_SUCCESS;
  }
  void SetName(const char_t* name) { name_ = name; }
  void SetName(const std::string& name) { name_ = name.c_str(); }

 private:
  Shape shape_;
  Shape origin_shape_;
  bool has_origin_shape_ = false;
  std::vector<std::pair<int64_t, int64_t>> range_;
  Format format_ = FORMAT_ND;
  Format origin_format_ = FORMAT_ND;
  DataType data_type_ = DT_FLOAT;
  Placement placement_ = kPlacementHost;
  int64_t real_dim_count_ = 0;
  int64_t size_ = 0;
  AscendString name_;
};

// A handle: copies share the description and the data.
class Tensor {
 public:
  using DeleteFunc = std::function<void(uint8_t*)>;

  Tensor();
  explicit Tensor(const TensorDesc& tensor_desc);
  Tensor(const TensorDesc& tensor_desc, const uint8_t* data, size_t size);
  Tensor(const TensorDesc& tensor_desc, const std::vector<uint8_t>& data)
      : Tensor(tensor_desc, data.data(), data.size()) {}

  TensorDesc GetTensorDesc() const;
  graphStatus SetTensorDesc(const TensorDesc& tensor_desc);
  DataType GetDataType() const { return GetTensorDesc().GetDataType(); }
  graphStatus SetDataType(const DataType& dtype);
  Format GetFormat() const { return GetTensorDesc().GetFormat(); }
  graphStatus SetFormat(const Format& format);
  Placement GetPlacement() const { return GetTensorDesc().GetPlacement(); }
  graphStatus SetPlacement(const Placement& placement);
  size_t GetShapeDimNum() const { return GetTensorDesc().GetShape().GetDimNum(); }
  int64_t GetShapeDim(size_t idx) const { return GetTensorDesc().GetShape().GetDim(idx); }

  const uint8_t* GetData() const;
  uint8_t* GetData();
  size_t GetSize() const;
  graphStatus SetData(const uint8_t* data, size_t size);
  graphStatus SetData(const std::vector<uint8_t>& data) { return SetData(data.data(), data.size()); }
  // Takes the memory over instead of copying it.
  graphStatus SetData(uint8_t* data, size_t size, const DeleteFunc& deleter_func);
  std::unique_ptr<uint8_t[], DeleteFunc> ResetData();
  Tensor Clone() const { return Tensor(GetTensorDesc(), GetData(), GetSize()); }

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace ge
