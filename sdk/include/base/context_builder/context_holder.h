#pragma once

// Builds contexts by hand, for tests of an operator's host functions.

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

template <class Context>
class ContextHolder {
 public:
  ContextHolder() = default;
  explicit ContextHolder(const belay::NodeState& node, std::unique_ptr<uint8_t[]> owned = nullptr)
      : node_(new belay::NodeState(node)), context_(new Context(node_.get())), owned_(std::move(owned)) {}

  template <class As = Context>
  As* GetContext() {
    return static_cast<As*>(context_.get());
  }

 private:
  std::unique_ptr<belay::NodeState> node_;
  std::unique_ptr<Context> context_;
  std::unique_ptr<uint8_t[]> owned_;
};

template <class Builder>
class OpContextBuilderBase {
 public:
  Builder& OpType(const ge::AscendString& op_type) { return Set(node_.type, op_type); }
  Builder& OpName(const ge::AscendString& op_name) { return Set(node_.name, op_name); }
  Builder& IONum(size_t input_ir_num, size_t output_ir_num) {
    return IOInstanceNum(std::vector<uint32_t>(input_ir_num, 1), std::vector<uint32_t>(output_ir_num, 1));
  }
  Builder& IOInstanceNum(const std::vector<uint32_t>& input_instance_num,
                         const std::vector<uint32_t>& output_instance_num) {
    node_.inputs.resize(input_instance_num);
    node_.outputs.resize(output_instance_num);
    return Self();
  }
  template <class T>
  Builder& AppendAttr(const T& attr) {
    attributes_.emplace_back(attr);
    return Set(node_.attributes, RuntimeAttrs(attributes_));
  }
  Builder& AppendAttr(const ge::AscendString& attr) { return AppendAttr(attr.GetString()); }

  Builder& InputTensors(const std::vector<Tensor*>& inputs) { return Copy(inputs, node_.inputs); }
  Builder& OutputTensors(const std::vector<Tensor*>& outputs) { return Copy(outputs, node_.outputs); }
  Builder& InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin_format,
                           ge::Format storage_format, const ExpandDimsType& expand_dims_type = {}) {
    return Set(node_.inputs.tensors.at(index),
               Tensor({}, {origin_format, storage_format, expand_dims_type}, dtype));
  }
  Builder& OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin_format,
                            ge::Format storage_format, const ExpandDimsType& expand_dims_type = {}) {
    return Set(node_.outputs.tensors.at(index),
               Tensor({}, {origin_format, storage_format, expand_dims_type}, dtype));
  }
  Builder& OutputTensorDesc(size_t index, ge::Format origin_format, ge::Format storage_format,
                            const ExpandDimsType& expand_dims_type = {}) {
    return OutputTensorDesc(index, ge::DT_UNDEFINED, origin_format, storage_format, expand_dims_type);
  }
  Builder& PlatformInfo(const void* platform_info) { return Borrow(node_.platform, platform_info); }

 protected:
  Builder& Self() { return static_cast<Builder&>(*this); }
  template <class T>
  Builder& Set(T& slot, const T& value) {
    slot = value;
    return Self();
  }
  template <class T>
  Builder& Borrow(T*& slot, const void* object) {
    return Set(slot, static_cast<T*>(const_cast<void*>(object)));
  }

  belay::NodeState node_;

 private:
  Builder& Copy(const std::vector<Tensor*>& tensors, belay::NodeTensors& side) {
    side.tensors.clear();
    for (Tensor* tensor : tensors) {
      if (tensor == nullptr) continue;
      side.tensors.emplace_back(tensor->GetShape(), tensor->GetFormat(), kOnHost, tensor->GetDataType(),
                                tensor->GetAddr());
    }
    return Self();
  }

  std::vector<belay::Attribute> attributes_;
};

}  // namespace gert
