// Allocation and copies.

#include "runtime/memory.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/operator/data_type.h"
#include "device/global_poison.h"
#include "entry.h"
#include "runtime/platform.h"
#include "support/settings.h"

using namespace belay;

namespace {

size_t non_zero(size_t size) {
  if (size == 0) throw Error("size is 0");
  return size;
}

aclError allocate(const char* api, void** result, size_t size, Padding padding) {
  return answer(api, result,
                [&] { return allocate_device(current_context()->device(), non_zero(size), padding); });
}

// Reading such bytes is legal, and is the usual reason for NaN in the end of an output. Said once.
void note_unwritten_end(const std::byte* source, size_t bytes) {
  static std::atomic_flag noted;
  const auto begin = reinterpret_cast<uintptr_t>(source);
  const uintptr_t end = (begin + bytes) / sizeof kGlobalPoison * sizeof kGlobalPoison;
  uintptr_t at = end;
  while (!noted.test() && at >= begin + sizeof kGlobalPoison &&
         std::memcmp(source + (at - begin) - sizeof kGlobalPoison, &kGlobalPoison, sizeof kGlobalPoison) == 0)
    at -= sizeof kGlobalPoison;
  if (at == end || noted.test_and_set()) return;
  fmt::print(
      stderr,
      "belay: note: of {} bytes copied to the host, at least the last {} were never written. aclrtMalloc "
      "does not clear memory: they hold a pattern, which is NaN as any float\n",
      bytes, end - at);
}

bool is_on_device(const void* address) {
  const auto allocation = find_allocation(address);
  return allocation && allocation->device != kHostDevice;
}

// A checked copy of `height` rows. The card too ignores the stated direction and goes by the addresses.
class Copy {
 public:
  Copy(void* dst, size_t dst_pitch, const void* src, size_t src_pitch, size_t width, size_t height)
      : dst_(static_cast<std::byte*>(dst)),
        dst_pitch_(dst_pitch),
        src_(static_cast<const std::byte*>(src)),
        src_pitch_(src_pitch),
        width_(width),
        height_(width == 0 ? 0 : height) {
    if (width > dst_pitch)
      throw Error("{} bytes do not fit in the {} given for the destination", width, dst_pitch);
    if (width > src_pitch)
      throw Error("the width, {}, is more than the source's pitch, {}", width, src_pitch);
    check();
  }

  // Checks again: the memory may have been freed while the copy was queued.
  void operator()() const {
    check();
    if (height_ == 1 && settings().check && is_on_device(src_) && !is_on_device(dst_))
      note_unwritten_end(src_, width_);
    for (size_t row = 0; row < height_; ++row)
      std::memmove(dst_ + row * dst_pitch_, src_ + row * src_pitch_, width_);
  }

  // With host memory that is not pinned, the call returns only when the copy is done.
  void submit(Stream& stream) const {
    const uint64_t position = stream.submit(*this);
    if (height_ != 0 && !(find_allocation(dst_) && find_allocation(src_)) && !stream.recording())
      stream.wait_for(position);
  }

 private:
  size_t span(size_t pitch) const {
    if (height_ - 1 > (SIZE_MAX - width_) / pitch)
      throw Error("{} rows of {} bytes exceed any memory", height_, pitch);
    return (height_ - 1) * pitch + width_;
  }

  void check() const {
    if (height_ == 0) return;
    check_range("dst", dst_, span(dst_pitch_));
    check_range("src", src_, span(src_pitch_));
  }

  std::byte* dst_;
  size_t dst_pitch_;
  const std::byte* src_;
  size_t src_pitch_;
  size_t width_;
  size_t height_;
};

Task fill(void* address, size_t capacity, int32_t value, size_t count) {
  if (count > capacity) throw Error("count, {}, is more than maxCount, {}", count, capacity);
  if (count == 0) return [] {};
  check_range("devPtr", address, count);
  return [=] {
    check_range("devPtr", address, count);
    std::memset(address, value, count);
  };
}

Op operation_of(aclrtReduceKind kind) {
  if (kind == ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM) return Op::Add;
  if (kind == ACL_RT_MEMCPY_SDMA_AUTOMATIC_MAX) return Op::Max;
  if (kind == ACL_RT_MEMCPY_SDMA_AUTOMATIC_MIN) return Op::Min;
  throw StatusError(Status::Unsupported, "kind is {}, and Belay has SUM, MAX and MIN",
                    static_cast<int>(kind));
}

Task reduction(void* dst, const void* src, uint64_t bytes, Op operation, aclDataType dtype) {
  constexpr aclDataType kTypes[] = {ACL_INT8, ACL_INT16, ACL_INT32, ACL_FLOAT16, ACL_FLOAT, ACL_BF16};
  if (std::ranges::count(kTypes, dtype) == 0 && (dtype != ACL_UINT32 || current_chip().arch != Arch::Dav3510))
    throw Error("{} cannot reduce data of type {}", current_chip().name, static_cast<int>(dtype));
  const size_t element = aclDataTypeSize(dtype);
  if (bytes % element != 0) throw Error("{} bytes are not whole elements of {} bytes", bytes, element);
  const auto check = [=] {
    check_range("dst", dst, bytes);
    check_range("src", src, bytes);
  };
  check();
  return [=, loop = arithmetic_loop(operation, element_type(static_cast<ge::DataType>(dtype)))] {
    check();
    loop(bytes / element, dst, dst, src);
  };
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) {
  return allocate(__func__, devPtr, size, Padding::Standard);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy) {
  return allocate(__func__, devPtr, size, Padding::Block);
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy) {
  return allocate(__func__, devPtr, size, Padding::Standard);
}

// The host reaches all of the device's memory here.
aclError aclrtMemAllocManaged(void** ptr, uint64_t size, uint32_t flag) {
  if (flag == ACL_RT_MEM_ATTACH_GLOBAL) return allocate(__func__, ptr, size, Padding::Pool);
  return status_of(__func__, [&] { throw Error("flag is {}, and must be ACL_RT_MEM_ATTACH_GLOBAL", flag); });
}

aclError aclrtFree(void* devPtr) {
  return status_of(__func__, [&] { free_device(devPtr); });
}

aclError aclrtFreeWithDevSync(void* devPtr) {
  return status_of(__func__, [&] {
    synchronize_device(current_context()->device());
    free_device(devPtr);
  });
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return answer(__func__, hostPtr, [&] { return allocate_pinned(non_zero(size)); });
}

aclError aclrtFreeHost(void* hostPtr) {
  return status_of(__func__, [&] { free_pinned(hostPtr); });
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
  return status_of(__func__, [&] {
    const MemoryUse use = memory_use(current_context()->device());
    *non_null(free, "free") = use.total_bytes - use.bytes;
    *non_null(total, "total") = use.total_bytes;
  });
}

aclError aclrtPointerGetAttributes(const void* ptr, aclrtPtrAttributes* attributes) {
  return answer(__func__, attributes, [&] {
    aclrtPtrAttributes found{{0, ACL_MEM_LOCATION_TYPE_UNREGISTERED}, static_cast<uint32_t>(getpagesize())};
    const auto allocation = find_allocation(non_null(ptr, "ptr"));
    if (!allocation || allocation->freed) return found;
    found.location =
        allocation->device == kHostDevice
            ? aclrtMemLocation{0, ACL_MEM_LOCATION_TYPE_HOST}
            : aclrtMemLocation{static_cast<uint32_t>(allocation->device), ACL_MEM_LOCATION_TYPE_DEVICE};
    return found;
  });
}

aclError aclrtMemGetAddressRange(void* ptr, void** pbase, size_t* psize) {
  return status_of(__func__, [&] {
    check_range("ptr", ptr, 1);
    const auto allocation = find_allocation(ptr);
    if (!allocation) throw Error("{} was not allocated by the runtime", ptr);
    if (pbase != nullptr) *pbase = allocation->extent.begin;
    if (psize != nullptr) *psize = allocation->extent.size();
  });
}

// The host's caches are coherent, so these three have only their arguments to check.
aclError aclrtMemFlush(void* devPtr, size_t size) {
  return status_of(__func__, [&] { check_range("devPtr", devPtr, size); });
}

aclError aclrtMemInvalidate(void* devPtr, size_t size) {
  return status_of(__func__, [&] { check_range("devPtr", devPtr, size); });
}

aclError aclrtCmoAsync(void* src, size_t size, aclrtCmoType, aclrtStream) {
  return status_of(__func__, [&] { check_range("src", src, size); });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind) {
  return status_of(__func__, [&] { Copy(dst, destMax, src, count, count, 1)(); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind,
                          aclrtStream stream) {
  return status_of(__func__, [&] { Copy(dst, destMax, src, count, count, 1).submit(*find_stream(stream)); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind) {
  return status_of(__func__, [&] { Copy(dst, dpitch, src, spitch, width, height)(); });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind, aclrtStream stream) {
  return status_of(__func__,
                   [&] { Copy(dst, dpitch, src, spitch, width, height).submit(*find_stream(stream)); });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return status_of(__func__, [&] { fill(devPtr, maxCount, value, count)(); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return status_of(__func__, [&] { find_stream(stream)->submit(fill(devPtr, maxCount, value, count)); });
}

aclError aclrtReduceAsync(void* dst, const void* src, uint64_t count, aclrtReduceKind kind, aclDataType type,
                          aclrtStream stream, void*) {
  return status_of(
      __func__, [&] { find_stream(stream)->submit(reduction(dst, src, count, operation_of(kind), type)); });
}
