// Letting kernels reach the host's memory. Its address on the device is the host's own.

#include "device/mapped_memory.h"
#include "entry.h"
#include "runtime/memory.h"

using namespace belay;

namespace {

constexpr uintptr_t kPageBytes = 4096;

void register_memory(void* address, uint64_t bytes) {
  check_range("ptr", address, bytes);
  if (bytes == 0) throw Error("size is 0");
  const auto allocation = find_allocation(address);
  if (allocation && allocation->device != kHostDevice) throw Error("{} is device memory", address);
  // Where aclrtMallocHost puts a block is not the program's doing.
  if (!allocation && reinterpret_cast<uintptr_t>(address) % kPageBytes != 0)
    throw Error("{} is not a multiple of {}", address, kPageBytes);
  auto* const begin = static_cast<std::byte*>(address);
  map_host_memory({begin, begin + bytes});
}

}  // namespace

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
  return answer(__func__, devPtr, [&] {
    if (type != ACL_HOST_REGISTER_MAPPED) throw Error("type {} is reserved", static_cast<int>(type));
    register_memory(ptr, size);
    return ptr;
  });
}

// Memory that is only locked counts as mapped too, as that of aclrtMallocHost does.
aclError aclrtHostRegisterV2(void* ptr, uint64_t size, uint32_t flag) {
  return status_of(__func__, [&] {
    if ((flag & ~(ACL_HOST_REG_MAPPED | ACL_HOST_REG_PINNED)) != 0)
      throw Error("flag {:#x} is reserved", flag);
    register_memory(ptr, size);
  });
}

aclError aclrtHostGetDevicePointer(void* pHost, void** pDevice, uint32_t) {
  return answer(__func__, pDevice, [&] {
    if (!find_mapping(pHost)) throw Error("{} is not registered", pHost);
    return pHost;
  });
}

aclError aclrtHostUnregister(void* ptr) {
  return status_of(__func__, [&] { unmap_host_memory(ptr); });
}
