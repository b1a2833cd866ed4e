// Memory that the runtime did not allocate, and that kernels may reach all the same.
#pragma once

#include <optional>

#include "belay/device/region.h"

namespace belay {

// Whether memory that the runtime neither allocated nor registered may stand for global memory.
enum class HostMemory : uint8_t { Allowed, Refused };

// Throws an Error if part of it is mapped already.
void map_host_memory(Extent extent);
// Throws an Error unless `begin` starts a mapping.
void unmap_host_memory(const void* begin);

std::optional<Extent> find_mapping(const void* address);

}  // namespace belay
