#include "instructions/reg/access_log.h"

#include <bit>
#include <map>

#include "belay/support/arithmetic.h"
#include "device/fault.h"

namespace belay::reg {

void SiteAccesses::find_tensor(uint32_t offset) {
  const Extent ub = call_.core->memory(Space::UB);
  const Extent tensor = call_.core->exposed_around(ub.begin + offset).value_or(ub);
  tensor_ = {static_cast<uint32_t>(tensor.begin - ub.begin), static_cast<uint32_t>(tensor.end - ub.begin)};
}

void SiteAccesses::note_rounds(uint32_t offset, uint32_t bytes, int32_t step, uint32_t count) {
  const auto note = [this](uint32_t at, uint32_t length) {
    access_ == Access::Read ? note_load(at, length) : note_store(at, length);
  };
  note(offset, bytes);
  if (step == 0) return;
  // Rounds that leave no gaps in one tensor count as one long access.
  const uint32_t rest = (count - 1) * bytes;
  if (step == static_cast<int32_t>(bytes) && tensor_.holds(offset) && offset + bytes + rest <= tensor_.end)
    return note(access_ == Access::Read ? offset + rest : offset + bytes, rest);
  while (--count > 0) note(offset += step, bytes);
}

// A warning, because nothing says that a pointer was meant to stay inside the tensor that it came from.
void SiteAccesses::report_overrun(uint32_t offset, uint32_t bytes) const {
  report(call_, Rule::OutOfBounds, Severity::Warning,
         "writes UB[{}, {}), past the end of the tensor at UB[{}, {})", offset, offset + bytes, tensor_.begin,
         tensor_.end);
}

void SiteAccesses::announce(uint32_t offset, const Footprint& shape) const {
  Operand touched = operand(access_ == Access::Read ? "srcAddr" : "dstAddr", access_,
                            local_region(call_, Space::UB, uint64_t{offset}), shape);
  call_.core->observe({call_, Pipe::V, 0, &touched, 1});
}

void SiteAccesses::announce_and_forget() {
  if (has_marks_) {
    announce_marks();
  } else if (run_.begin != run_.end) {
    const uint32_t begin = run_.begin / kBlockBytes * kBlockBytes;
    announce(begin, Footprint::dense(ceil_div(run_.end - begin, kBlockBytes) * kBlockBytes));
  }
  is_pending_ = false;
  last_load_ = kNoLoad;
  run_ = tensor_ = {};
}

void SiteAccesses::announce_marks() {
  mark_run();
  has_marks_ = false;
  // A footprint's runs all have one length.
  std::map<uint32_t, std::vector<int64_t>> starts_by_length;
  int64_t start = -1;
  uint64_t previous_bit = 0;
  for (uint32_t i = 0; i < kWords; ++i) {
    const uint64_t word = std::exchange(blocks_[i], 0);
    for (uint64_t edges = word ^ (word << 1 | previous_bit); edges != 0; edges &= edges - 1) {
      const int64_t offset = (i * 64 + std::countr_zero(edges)) * kBlockBytes;
      if (start >= 0) starts_by_length[offset - start].push_back(start);
      start = start < 0 ? offset : -1;
    }
    previous_bit = word >> 63;
  }
  for (const auto& [length, starts] : starts_by_length) {
    starts.size() == 1 ? announce(starts[0], Footprint::dense(length))
                       : announce(0, Footprint::indexed(length, starts.data(), starts.size()));
  }
}

SiteAccesses& AccessLog::open(const char* api, const void* site, Access access) {
  SiteAccesses& accesses = sites_[site];
  if (!accesses.is_pending_) {
    accesses.call_ = call_at(api, site);
    accesses.key_ = site;
    accesses.access_ = access;
    accesses.is_pending_ = true;
    pending_.push_back(&accesses);
  }
  return accesses;
}

void AccessLog::flush() {
  for (SiteAccesses* accesses : pending_) accesses->announce_and_forget();
  pending_.clear();
}

}  // namespace belay::reg
