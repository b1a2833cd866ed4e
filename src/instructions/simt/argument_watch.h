#pragma once

#include <vector>

#include "device/core.h"

namespace belay::simt {

// Tells observers what threads did to the UB tensors that they were given, although their loads and stores
// are plain ones. A block that changed was written. A tensor that did not change was read where it starts.
class ArgumentWatch {
 public:
  void before(Core& core, std::initializer_list<const volatile void*> arguments);
  void after(const Call& call);

 private:
  struct Tensor {
    Extent extent;
    std::byte* argument;
    size_t copy;  // Where in `copies_`.
  };

  std::vector<Tensor> tensors_;
  std::vector<std::byte> copies_;
};

}  // namespace belay::simt
