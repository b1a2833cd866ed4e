// The parts of the gert contexts, and of the values that they show, that are not inline.

#include "register/op_impl_registry.h"

void belay::NodeTensors::resize(const std::vector<uint32_t>& counts) {
  ports.clear();
  uint32_t total = 0;
  for (uint32_t count : counts) {
    ports.emplace_back(total, count);
    total += count;
  }
  tensors.resize(total);
}

namespace gert {

ExpandDimsType::ExpandDimsType(const ge::char_t* expand_dims_type) {
  for (; expand_dims_type && expand_dims_type[size_] && size_ < Shape::kMaxDimNum; ++size_) {
    if (expand_dims_type[size_] == '1') SetExpandIndex(size_);
  }
}

ge::graphStatus ExpandDimsType::Expand(const Shape& shape, Shape& out_shape) const {
  out_shape = shape;
  if (shape.GetDimNum() >= size_) return ge::GRAPH_SUCCESS;
  out_shape.SetScalar();
  size_t next = 0;
  for (size_t axis = 0; axis < size_; ++axis) {
    if (!IsExpandIndex(axis) && next == shape.GetDimNum()) return ge::GRAPH_FAILED;
    out_shape.AppendDim(IsExpandIndex(axis) ? 1 : shape[next++]);
  }
  while (next < shape.GetDimNum()) out_shape.AppendDim(shape[next++]);
  return ge::GRAPH_SUCCESS;
}

Tensor::Tensor(const StorageShape& storage_shape, const StorageFormat& storage_format,
               TensorPlacement placement, ge::DataType data_type, TensorAddress addr)
    : shape_(storage_shape),
      placement_(placement),
      address_(addr),
      bytes_(std::max<int64_t>(ge::GetSizeInBytes(GetShapeSize(), data_type), 0)) {
  SetDataType(data_type);
  MutableFormat() = storage_format;
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t shape_size, ge::DataType dt, size_t& total_size) {
  const int64_t bytes = ge::GetSizeInBytes(shape_size, dt);
  return bytes < 0 ? nullptr : CreateFollowing(dt, bytes, total_size);
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(ge::DataType dt, size_t tensor_size, size_t& total_size) {
  if (ge::AddOverflow(sizeof(Tensor), tensor_size, total_size)) return nullptr;
  auto memory = std::make_unique<uint8_t[]>(total_size);
  (new (memory.get()) Tensor({}, {}, kFollowing, dt, nullptr))->SetSize(tensor_size);
  return memory;
}

std::unique_ptr<uint8_t[]> ContinuousVector::CreateFor(size_t element_size, size_t capacity,
                                                       size_t& total_size) {
  if (ge::MulOverflow(element_size, capacity, total_size) ||
      ge::AddOverflow(total_size, sizeof(ContinuousVector), total_size)) {
    return nullptr;
  }
  auto memory = std::make_unique<uint8_t[]>(total_size);
  (new (memory.get()) ContinuousVector)->Init(capacity);
  return memory;
}

belay::OwnedBytes TilingData::CreateCap(size_t cap_size) {
  constexpr size_t kHeadBytes = 32;  // Keeps the data as aligned as the allocation.
  static_assert(sizeof(TilingData) <= kHeadBytes);
  size_t total_size = 0;
  if (ge::AddOverflow(kHeadBytes, cap_size, total_size)) return {};
  auto memory = std::make_unique<uint8_t[]>(total_size);
  (new (memory.get()) TilingData)->Init(cap_size, memory.get() + kHeadBytes);
  return memory;
}

void* TilingData::Expand(size_t size) {
  if (size_ > capacity_ || size > capacity_ - size_) return nullptr;
  size_ += size;
  return static_cast<uint8_t*>(data_) + size_ - size;
}

InferShapeRangeContext::InferShapeRangeContext(belay::NodeState* node)
    : ExtendedKernelContext(node), output_bounds_(2 * GetOutputsNum()) {
  for (Tensor& input : node->inputs.tensors) {
    inputs_.emplace_back(&input);
    input_shapes_.emplace_back(&input.MutableOriginShape());
  }
  for (size_t i = 0; i < output_bounds_.size(); i += 2)
    outputs_.emplace_back(&output_bounds_[i], &output_bounds_[i + 1]);
}

size_t* TilingContext::GetWorkspaceSizes(size_t workspace_count) {
  ContinuousVector* sizes = node_->workspaces;
  if (sizes == nullptr || sizes->SetSize(workspace_count) != ge::GRAPH_SUCCESS) return nullptr;
  return static_cast<size_t*>(sizes->MutableData());
}

void* TilingContext::ResizeTilingData(size_t size) {
  TilingData* data = GetRawTilingData();
  if (data == nullptr || size > data->GetCapacity()) return nullptr;
  data->SetDataSize(size);
  return data->GetData();
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
  return InferDataType([](InferDataTypeContext* context) {
    for (size_t i = 0; i < context->GetOutputsNum(); ++i)
      context->SetOutputDataType(i, context->GetInputDataType(0));
    return ge::GRAPH_SUCCESS;
  });
}

OpImplRegisterV2& OpImplRegisterV2::Mark(uint64_t& mask, std::initializer_list<int32_t> ports) {
  for (int32_t port : ports) {
    if (port >= 0 && port < 64) mask |= uint64_t{1} << port;
  }
  return *this;
}

}  // namespace gert
