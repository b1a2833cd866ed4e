#include "instructions/copy/atomic.h"

#include <cstring>
#include <mutex>

#include "belay/numerics/loops.h"

namespace belay {
namespace {

// Locking a stripe at a time lets whole SIMD loops run under one lock.
constexpr uint64_t kStripeBytes = 4096;

std::mutex& lock_of(const std::byte* address) {
  struct alignas(64) Lock : std::mutex {};
  static Lock locks[251];
  return locks[reinterpret_cast<uintptr_t>(address) / kStripeBytes % std::size(locks)];
}

Loop loop_of(AtomicOperation operation, ElementType type) {
  using enum AtomicOperation;
  return arithmetic_loop(operation == Add ? Op::Add : operation == Max ? Op::Max : Op::Min, type);
}

}  // namespace

void AtomicMode::store(std::byte* global, const std::byte* values, uint64_t bytes) const {
  if (!is_on()) {
    std::memcpy(global, values, bytes);
    return;
  }
  const Loop combine = loop_of(operation, type);
  const uint64_t element = bytes_of(type);
  for (uint64_t count = bytes / element; count != 0;) {
    const uint64_t to_stripe_end = kStripeBytes - reinterpret_cast<uintptr_t>(global) % kStripeBytes;
    const uint64_t piece = std::min(count, (to_stripe_end + element - 1) / element);
    const std::lock_guard lock(lock_of(global));
    combine(piece, global, global, values);
    global += piece * element;
    values += piece * element;
    count -= piece;
  }
}

void set_atomic_operation(const Call& call, AtomicOperation operation) {
  atomic_mode(*call.core).operation = operation;
}

void set_atomic_type(const Call& call, ElementType type) { atomic_mode(*call.core).type = type; }

uint64_t access_uncached(const Call& call, const Region& target, unsigned bytes, const void* value) {
  Operand address{"addr", value ? Access::Write : Access::Read, uint16_t(bytes), target,
                  Footprint::dense(bytes)};
  if (!announce({call, Pipe::S, 1, &address, 1})) return 0;
  uint64_t before = 0;
  const std::lock_guard lock(lock_of(address.data()));
  std::memcpy(&before, address.data(), bytes);
  if (value) std::memcpy(address.data(), value, bytes);
  return before;
}

uint64_t update_atomically(const Call& call, AtomicOperation operation, ElementType type,
                           const Region& target, uint64_t operand, uint64_t expected) {
  const uint16_t bytes = bytes_of(type);
  Operand address{"address", Access::Atomic, bytes, target, Footprint::dense(bytes)};

  if (!announce({call, Pipe::S, 1, &address, 1})) return 0;

  std::byte* element = address.data();
  uint64_t before = 0;
  const std::lock_guard lock(lock_of(element));
  std::memcpy(&before, element, bytes);
  if (operation < AtomicOperation::Exchange) {
    loop_of(operation, type)(1, element, element, &operand);
  } else if (operation == AtomicOperation::Exchange || before == expected) {
    std::memcpy(element, &operand, bytes);
  }
  return before;
}

}  // namespace belay
