#include "check/view.h"

#include <algorithm>

#include "device/core.h"

namespace belay {
namespace {

using Entry = std::pair<uint32_t, Clock>;

void merge(std::vector<Entry>& into, std::span<const Entry> from) {
  auto place = into.begin();
  for (const auto& [core, clock] : from) {
    place = std::find_if(place, into.end(), [&](const Entry& entry) { return entry.first >= core; });
    if (place == into.end() || place->first != core) place = into.insert(place, {core, {}});
    place->second.merge(clock);
  }
}

}  // namespace

Clock View::clock_of(uint32_t core) const {
  if (!clocks_) return {};
  const auto entry = std::ranges::lower_bound(*clocks_, core, {}, &Entry::first);
  return entry != clocks_->end() && entry->first == core ? entry->second : Clock{};
}

bool ViewExchange::Round::includes(const View& view) const {
  return !view.clocks_ || std::ranges::find(merged_views, view.clocks_) != merged_views.end();
}

void ViewExchange::signal(const Sync& sync, const View& others, const Clock& own) {
  const std::lock_guard lock(mutex_);
  Round& round = rounds_[{sync.channel, sync.round}];
  if (!round.includes(others)) merge(*round.clocks, *round.merged_views.emplace_back(others.clocks_));
  const Entry entry{sync.call.core->id().index, own};
  merge(*round.clocks, {&entry, 1});
}

View ViewExchange::wait(const Sync& sync, const View& known, Clock& own) {
  View view;
  bool is_complete = false;
  {
    const std::lock_guard lock(mutex_);
    Round& round = rounds_[{sync.channel, sync.round}];
    view.clocks_ = round.clocks;
    is_complete = round.includes(known);
    if (++round.waits >= sync.waiters) rounds_.erase({sync.channel, sync.round});
  }
  own = view.clock_of(sync.call.core->id().index);
  if (is_complete) return view;
  auto both = std::make_shared<View::Clocks>(*known.clocks_);
  merge(*both, *view.clocks_);
  view.clocks_ = std::move(both);
  return view;
}

}  // namespace belay
