#include "belay/runtime/cpu_debug.h"

#include <algorithm>
#include <cstring>

#include "runtime/memory.h"
#include "runtime/status.h"

uint64_t belay_tiling_key = 0;

namespace belay {

const CoreKind* cpu_debug_cores = nullptr;

void* allocate_for_cpu_debug(size_t bytes) {
  void* address = nullptr;
  status_of("GmAlloc", [&] {
    address = allocate_device(0, std::max<size_t>(bytes, 1));
    std::memset(address, 0, bytes);
  });
  return address;
}

void free_for_cpu_debug(void* address) {
  status_of("GmFree", [&] { free_device(address); });
}

}  // namespace belay
