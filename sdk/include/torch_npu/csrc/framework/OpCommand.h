#pragma once

#include <functional>
#include <string>
#include <utility>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu {
namespace native {

using PROC_FUNC = std::function<int()>;

// Calls a function that queues work on a stream, at once, and turns a non-zero result into an exception.
class OpCommand {
 public:
  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }
  void Run() { RunOpApiV2(name_, handler_); }

  static void RunOpApi(const std::string& name, const PROC_FUNC& function, bool sync = false) {
    RunOpApiV2(name, function, sync);
  }
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& function, bool sync = false);

 private:
  std::string name_;
  PROC_FUNC handler_;
};

}  // namespace native
}  // namespace at_npu
