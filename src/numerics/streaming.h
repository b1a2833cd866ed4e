#pragma once

#include <cstddef>

namespace belay {

// Copies past the cache. A thread calls finish_streaming before another reads what it wrote.
void stream_bytes(std::byte* to, const std::byte* from, size_t bytes);
void finish_streaming();

}  // namespace belay
