#pragma once

#include <vector>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "exe_graph/runtime/tiling_data.h"
#include "graph/ascend_string.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

// Which of a node's tensors belong to one port of its definition.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo() = default;
  AnchorInstanceInfo(uint32_t instance_start, uint32_t instantiation_num)
      : start_(instance_start), count_(instantiation_num) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  uint32_t start_ = 0;
  uint32_t count_ = 0;
};

struct Dim3 {
  Dim3(uint32_t dim3_x, uint32_t dim3_y = 1, uint32_t dim3_z = 1) : x(dim3_x), y(dim3_y), z(dim3_z) {}

  uint32_t x, y, z;
};

}  // namespace gert

namespace belay {

// A node's inputs or outputs. Every look-up gives null for what is not there.
struct NodeTensors {
  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> ports;

  // Makes room for so many tensors at each port.
  void resize(const std::vector<uint32_t>& counts);

  gert::Tensor* at(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
  const gert::AnchorInstanceInfo* port(size_t index) const {
    return index < ports.size() ? &ports[index] : nullptr;
  }
  gert::Tensor* of_port(size_t index, size_t instance) {
    const bool present = index < ports.size() && instance < ports[index].GetInstanceNum();
    return present ? at(ports[index].GetInstanceStart() + instance) : nullptr;
  }
};

// What a tiling function decides, apart from its data and workspaces.
struct TilingChoices {
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint32_t aicpu_blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t ub_bytes = 0;
  int32_t condition = 0;
  bool needs_atomic = false;
  gert::Dim3 simt_blocks{0, 0, 0};
  gert::Dim3 simt_threads{0, 0, 0};
};

// Everything that the gert contexts show of one node. A context is only a pointer to this.
struct NodeState {
  ge::AscendString type;
  ge::AscendString name;
  NodeTensors inputs;
  NodeTensors outputs;
  gert::RuntimeAttrs attributes;

  fe::PlatFormInfos* platform = nullptr;
  void* compile_info = nullptr;
  const char* compiled_json = "{}";
  int32_t deterministic = 0;
  gert::TilingData* tiling_data = nullptr;
  gert::ContinuousVector* workspaces = nullptr;
  TilingChoices choices;
};

}  // namespace belay
