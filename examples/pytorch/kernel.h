#pragma once

#include <cstdint>

// Queues z = x + alpha * y on `count` dense floats.
void launch_scaled_add(const void* x, const void* y, void* z, float alpha, uint64_t count, void* stream);
