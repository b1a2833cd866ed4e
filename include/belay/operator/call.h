#pragma once

#include <memory>
#include <vector>

#include "belay/operator/attribute.h"
#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

struct aclTensor;

namespace belay {

// A tensor as its caller holds it.
struct TensorView {
  void* data = nullptr;  // Of the first element.
  ge::DataType dtype = ge::DT_UNDEFINED;
  ge::Format format = ge::FORMAT_ND;
  gert::Shape shape;
  gert::Shape strides;  // In elements. They mean nothing in a blocked format.
  gert::Shape blocks;   // The shape in memory if the format is a blocked one, such as FRACTAL_NZ.
  // Set if `data` is a copy of values from the host, which it keeps alive.
  std::shared_ptr<void> host_copy;
  const aclTensor* origin = nullptr;  // If it came through aclnn, where later changes of address are made.
  int64_t bytes_into_origin = 0;      // From the start of that one's storage.

  bool is_blocked() const;
  const gert::Shape& stored_shape() const { return is_blocked() ? blocks : shape; }
  // True if the elements lie in row-major order without gaps.
  bool is_dense() const;
  // What the elements take when they are dense.
  uint64_t bytes() const;
  // The lowest and the highest element of a plain tensor that has any, counted from the first.
  std::pair<int64_t, int64_t> extent() const;
  // The origin's storage has moved.
  void follow(void* storage) { data = storage ? static_cast<char*>(storage) + bytes_into_origin : nullptr; }
  // Sets the shape, and row-major strides for it.
  void reshape(const gert::Shape& dense_shape);
};

TensorView dense_view(void* data, ge::DataType dtype, const gert::Shape& shape);
// Copies the values.
TensorView host_view(const void* values, ge::DataType dtype, const gert::Shape& shape);

// Between views of one shape and dtype that do not overlap.
void copy_view(const TensorView& to, const TensorView& from);

// An operator's inputs, or its outputs, in the order of its ports.
struct CallTensors {
  std::vector<TensorView> tensors;
  // How many tensors each port has. If empty, the first ports have one each and the rest none.
  std::vector<uint32_t> counts;

  uint32_t count_at(size_t port) const {
    if (counts.empty()) return port < tensors.size();
    return port < counts.size() ? counts[port] : 0;
  }
};

// One call of an operator.
struct OperatorCall {
  CallTensors inputs;
  CallTensors outputs;
  // In the order of the definition. Those left out, or of kind None, have their defaults.
  std::vector<Attribute> attributes;
  const char* name = nullptr;  // Of the graph node, for messages.
};

}  // namespace belay
