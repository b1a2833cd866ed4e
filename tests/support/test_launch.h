#pragma once

#include "device/launch.h"
#include "support/run_kernel.h"

namespace belay::testing {

// A launch of `body`, for tests that bring observers of their own.
class TestLaunch {
 public:
  TestLaunch(const KernelShape& shape, std::function<void()> body)
      : body_(std::move(body)),
        kernel_{"test", shape.arch, shape.cubes_per_block, shape.vectors_per_block,
                enter,  enter,      shape.auto_sync},
        launch_{default_chip(shape.arch), kernel_, Grid{shape.blocks}, &body_, {}, shape.threads} {}
  TestLaunch(const TestLaunch&) = delete;

  const Launch& launch() const { return launch_; }

  void run(std::initializer_list<LaunchObserver*> observers) {
    launch_.observers = observers;
    execute(launch_);
  }

 private:
  static void enter(const void* body) { (*static_cast<const std::function<void()>*>(body))(); }

  std::function<void()> body_;
  Kernel kernel_;
  Launch launch_;
};

}  // namespace belay::testing
