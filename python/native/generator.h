#pragma once

#include <ATen/core/Generator.h>

namespace belay::npu {

at::Generator new_generator(c10::DeviceIndex device);
const at::Generator& default_generator(c10::DeviceIndex device);

// The CPU generator that draws a device generator's numbers.
const at::Generator& engine_of(const at::Generator& generator);

}  // namespace belay::npu
