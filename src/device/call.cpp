#include "belay/device/call.h"

#include <algorithm>

#include "device/core.h"
#include "support/error.h"

namespace belay {

Call call_at(const char* api, const void* site) {
  Core* core = current_core();
  if (core == nullptr) [[unlikely]]
    throw Error("{} was called outside a kernel", api);
  return core->composite_ ? *core->composite_ : Call(api, site, core);
}

void Call::join_composite() { *this = call_at(api, site); }

CompositeCall::CompositeCall(const Call& call) : call_(call) {
  if (call_.core->composite_ != nullptr) return;
  call_.core->composite_ = &call_;
  this_core.direct_caller = nullptr;
}

CompositeCall::~CompositeCall() {
  if (call_.core->composite_ != &call_) return;
  call_.core->composite_ = nullptr;
  this_core.direct_caller = call_.core;
}

Region local_region(const Call& call, Space space, uint64_t address) {
  const Extent memory = call.core->memory(space);
  // An offset, perhaps cut from a pointer, fits 32 bits. No real local address does.
  const bool is_offset = address >> 32 == 0;
  return {is_offset ? memory.begin + address : reinterpret_cast<std::byte*>(address), memory, nullptr, space};
}

void belay_expect_plain_accesses(const void*) noexcept { current_core()->deferred_copies().disable(); }

// The compiler's plugin calls this, also in functions that the host may run.
extern "C" void belay_note_polling() noexcept {
  Core* const core = current_core();
  if (core == nullptr) return;
  core->deferred_copies().flush();
  core->notify(&CoreObserver::on_polling);
}

std::byte* hand_out(const Call& call, const Region& region) {
  call.core->expose(call, region);
  return region.data;
}

void* scalar_address(const char* api, const Region& region, uint32_t bytes, Access access) {
  const Call call = call_at(api, __builtin_return_address(0));
  if (call.core->admit_scalar(call, region, bytes, access)) [[likely]]
    return region.data;
  auto& nowhere = call.core->state<std::vector<std::byte>>();
  nowhere.assign(std::max<size_t>(bytes, nowhere.size()), kPoison);
  return nowhere.data();
}

}  // namespace belay
