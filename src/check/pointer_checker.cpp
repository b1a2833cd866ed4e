#include "check/pointer_checker.h"

#include "device/core.h"

namespace belay {

__thread PointerWindow* belay_pointer_windows;

namespace {

// The latest that were looked up, for a function that is given several pointers by turns.
struct RecentWindows {
  std::array<PointerWindow, 8> all;
  uint32_t found;
};

// A thread's cores share these: they are of one launch, and each has its own UB.
struct Windows {
  std::array<PointerWindow, kPointerWindows> all;
  std::array<RecentWindows, 2> recent;  // For reads and for writes.
  uint32_t checkers;
  bool are_used;
};
thread_local constinit Windows windows{};

// The stack, the program's data, Belay's own heap: nobody knows their bounds.
bool is_unbounded(const std::byte* address) {
  return reinterpret_cast<uintptr_t>(address) >= kLowestAddress && !find_allocation(address);
}

PointerWindow unbounded_window(std::byte* base) {
  // No allocation shares a page with other memory.
  constexpr uintptr_t kPageBytes = 4096;
  std::byte* const page = base - reinterpret_cast<uintptr_t>(base) % kPageBytes;
  return {{page, page + kPageBytes}, {nullptr, reinterpret_cast<std::byte*>(INTPTR_MAX)}};
}

// Null if the function that asks, which kernels call too, was called by the host.
PointerChecker* current_checker() {
  return current_core() ? current_core()->state<PointerChecker*>() : nullptr;
}

[[gnu::noinline]] void find_window(PointerWindow& window, RecentWindows& recent, bool writes,
                                   std::byte* base) {
  PointerChecker* const checker = current_checker();
  window = {{}, unbounded_window(base).limits};
  if (checker == nullptr) return;
  windows.are_used = true;
  window = checker->window_for(base, writes ? Access::Write : Access::Read);
  recent.all[recent.found++ % recent.all.size()] = window;
}

}  // namespace

PointerChecker::PointerChecker(Core& core, OperandRules& rules) : core_(core), rules_(rules) {
  core.state<PointerChecker*>() = this;
  if (std::exchange(windows.are_used, false)) windows = {.checkers = windows.checkers};
  ++windows.checkers;
  belay_pointer_windows = windows.all.data();
}

PointerChecker::~PointerChecker() {
  if (--windows.checkers == 0) belay_pointer_windows = nullptr;
}

bool PointerChecker::is_local(const std::byte* address) const {
  return static_cast<uint64_t>(address - core_.memory(Space::UB).begin) < kLocalWindowBytes;
}

PointerWindow PointerChecker::window_for(std::byte* base, Access access) {
  if (is_local(base)) {
    if (const auto tensor = core_.exposed_around(base)) return {*tensor, *tensor};
    return {{base, base + kRepeatBytes}, core_.memory(Space::UB)};
  }
  if (is_unbounded(base)) return unbounded_window(base);
  const Extent limits = rules_.limits(global_region(base), access);
  return {limits, limits};
}

bool PointerChecker::admit(const Call& call, Access access, std::byte* base, Extent bytes) {
  if (is_local(base)) {
    if (!obeys_rules(call, access, {bytes.begin, core_.memory(Space::UB), nullptr, Space::UB}, bytes.size()))
      return false;
    warn_if_astray(call, access, base, bytes);
    return true;
  }
  if (is_unbounded(base)) return true;
  // A pointer that lies between allocations may have been moved back from the next, to be indexed from above
  // 0.
  const auto allocation = find_allocation(base);
  if (allocation && base > allocation->extent.end && find_allocation(bytes.begin)) base = bytes.begin;
  return obeys_rules(call, access, global_region(base).offset_by(bytes.begin - base), bytes.size());
}

bool PointerChecker::obeys_rules(const Call& call, Access access, const Region& region, uint64_t bytes) {
  const Operand operand{"", access, 1, region, Footprint::dense(bytes)};
  Touch touch(operand);
  return rules_.admit(call, touch);
}

// A warning, because nothing says that a pointer was meant to stay inside the tensor that it came from.
void PointerChecker::warn_if_astray(const Call& call, Access access, std::byte* base, Extent bytes) {
  const auto tensor = core_.exposed_around(base);
  if (!tensor || tensor->contains(bytes)) return;
  // One tensor's start may be another's end, from which code counts backwards.
  const Extent meant = bytes.begin < base ? core_.exposed_around(base - 1).value_or(*tensor) : *tensor;
  if (meant.contains(bytes) || !warned_sites_.insert(call.site).second) return;
  report(core_,
         {Rule::OutOfBounds, Severity::Warning, call.site,
          fmt::format("{} {} {}, outside the buffer at {}", call.api, wording_of(effect_of(access)).does,
                      describe_bytes(Space::UB, bytes, nullptr), describe_bytes(Space::UB, meant, nullptr))});
}

void belay_move_window(PointerWindow* all, uint32_t number, std::byte* base) {
  const bool writes = number >= kPointerWindows / 2;
  // That is sooner than finding the thread's variable.
  RecentWindows& recent = reinterpret_cast<Windows*>(all)->recent[writes];
  for (const PointerWindow& window : recent.all) {
    if (window.bases.begin <= base && base < window.bases.end) return void(all[number] = window);
  }
  find_window(all[number], recent, writes, base);
}

bool belay_admit_pointer(bool writes, std::byte* base, std::byte* begin, uint64_t bytes) {
  PointerChecker* const checker = current_checker();
  return checker == nullptr || bytes == 0 ||
         checker->admit(call_at("a raw pointer", __builtin_return_address(0)),
                        writes ? Access::Write : Access::Read, base, {begin, begin + bytes});
}

}  // namespace belay
