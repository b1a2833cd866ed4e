#include "check/threads/outline_solver.h"

namespace belay::simt {
namespace {

// Within these no sum overflows.
constexpr int64_t kSteepestSlope = int64_t{1} << 36, kMostRounds = 1 << 24;

constexpr int axis_of_loop(uint64_t depth) { return 2 + static_cast<int>(depth); }

// Most counters go up in ones, and a division is slow.
int64_t steps_within(int64_t margin, int64_t slope) {
  return std::abs(slope) == 1 ? margin : margin / std::abs(slope);
}

}  // namespace

inline int64_t OutlineSolver::value_at(const Term& term, const Point& point) const {
  uint64_t value = term.origin;
  for (int axis = 0; axis < axes_; ++axis) value += term.slopes[axis] * point[axis];
  return static_cast<int64_t>(value);
}

const int64_t* OutlineSolver::sample(const Point& point) {
  auto& sample = *reinterpret_cast<Sample*>(sample_.data());
  std::copy(point.begin() + 3, point.end(), sample.rounds);
  const auto [x, y, z] = threads_->first;
  (*probe_)({x + static_cast<uint32_t>(point[0]), y + static_cast<uint32_t>(point[1]),
             z + static_cast<uint32_t>(point[2])},
            sample);
  return sample.terms();
}

bool OutlineSolver::solve(const Outline& outline, const Box& threads, Probe probe, uint32_t turn) {
  threads_ = &threads;
  probe_ = &probe;
  far_ = {threads.size.x - 1, threads.size.y - 1, threads.size.z - 1};
  axes_ = outline.depth > 0 ? 3 + static_cast<int>(outline.depth) : far_[2] > 0 ? 3 : far_[1] > 0 ? 2 : 1;
  accesses_.clear();
  if (!find_slopes(outline)) return false;
  for (const RegularBlock& block : std::span(outline.blocks, outline.block_count)) {
    Domain domain;
    if (!find_domain(block.depth, {outline.conditions + block.first_condition, block.condition_count},
                     domain))
      return false;
    if (domain.is_empty()) continue;
    for (const RegularSite& site : std::span(outline.sites + block.first_site, block.site_count)) {
      if (!add_accesses(site, domain, turn)) return false;
    }
  }
  return is_linear_at_corners();
}

bool OutlineSolver::find_slopes(const Outline& outline) {
  if (sample_.size() < kDeepestLoop + outline.term_count) sample_.resize(kDeepestLoop + outline.term_count);
  terms_.resize(outline.term_count);
  for (const int64_t* value = sample({}); Term& term : terms_) term = {*value++, {}};
  for (int axis = 0; axis < axes_; ++axis) {
    if (axis < 3 && far_[axis] == 0) continue;
    Point neighbour{};
    neighbour[axis] = 1;
    for (const int64_t* value = sample(neighbour); Term& term : terms_) {
      int64_t& slope = term.slopes[axis];
      if (__builtin_sub_overflow(*value++, term.origin, &slope) || slope < -kSteepestSlope ||
          slope > kSteepestSlope)
        return false;
    }
  }
  return true;
}

bool OutlineSolver::find_domain(uint64_t loops, std::span<const Condition> conditions, Domain& domain) {
  std::copy_n(far_.begin(), 3, domain.high.begin());
  for (uint64_t depth = 1; depth <= loops; ++depth) {
    const int axis = axis_of_loop(depth);
    domain.high[axis] = kMostRounds;
    for (const auto [term, loop] : conditions) {
      if (loop == depth) limit_rounds(terms_[term], axis, domain);
    }
    if (domain.high[axis] == kMostRounds) return false;
    far_[axis] = std::max(far_[axis], domain.high[axis]);
  }
  for (const auto [term, loop] : conditions) {
    if (loop == 0 && !cut(terms_[term], domain)) return false;
    if (domain.is_empty()) return true;
  }
  // No other condition may end a loop sooner for some threads.
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    if (condition.loop == 0) return true;
    const int axis = axis_of_loop(condition.loop);
    Domain repeating = domain;
    repeating.low[axis] = 0;
    return --repeating.high[axis] < 0 || extremes(terms_[condition.term], repeating).first >= 0;
  });
}

std::pair<int64_t, int64_t> OutlineSolver::extremes(const Term& term, const Domain& domain) const {
  int64_t least = term.origin, most = term.origin;
  for (int axis = 0; axis < axes_; ++axis) {
    const int64_t at_low = term.slopes[axis] * domain.low[axis],
                  at_high = term.slopes[axis] * domain.high[axis];
    least += std::min(at_low, at_high);
    most += std::max(at_low, at_high);
  }
  return {least, most};
}

// To those of the thread that goes on longest. A loop's condition is tested after each round.
void OutlineSolver::limit_rounds(const Term& term, int axis, Domain& domain) const {
  Domain first_round = domain;
  first_round.high[axis] = 0;
  const int64_t most = extremes(term, first_round).second, slope = term.slopes[axis];
  if (most < 0 || slope < 0)
    domain.high[axis] = std::min(domain.high[axis], most < 0 ? 0 : steps_within(most, slope) + 1);
}

// Keeps the part in which the term is not negative. Returns false if that is no box.
bool OutlineSolver::cut(const Term& term, Domain& domain) const {
  const auto [least, most] = extremes(term, domain);
  if (most < 0) domain.make_empty();
  if (most < 0 || least >= 0) return true;
  for (int axis = 0; axis < axes_; ++axis) {
    const int64_t slope = term.slopes[axis];
    if (std::abs(slope) * (domain.high[axis] - domain.low[axis]) != most - least) continue;
    if (slope < 0) {
      domain.high[axis] = domain.low[axis] + steps_within(most, slope);
    } else {
      domain.low[axis] = domain.high[axis] - steps_within(most, slope);
    }
    return true;
  }
  return false;
}

bool OutlineSolver::add_accesses(const RegularSite& site, const Domain& domain, uint32_t turn) {
  const Term& address = terms_[site.address];
  const uint64_t first = value_at(address, domain.low);
  if (first > kAddressMask) return false;
  const Term rank{threads_->first_rank, {1, threads_->size.x, threads_->size.x * threads_->size.y}};
  Lattice& lattice = accesses_
                         .emplace_back(site.site, reinterpret_cast<std::byte*>(terms_[site.base].origin),
                                       Lattice(first | value_at(rank, domain.low) << kRankShift, turn))
                         .lattice;
  for (int axis = 0; axis < axes_; ++axis) {
    lattice.repeat({address.slopes[axis], static_cast<int32_t>(rank.slopes[axis]),
                    static_cast<uint32_t>(domain.high[axis] - domain.low[axis] + 1)});
  }
  lattice.repeat({site.copy_stride, 0, static_cast<uint32_t>(site.copies)});
  return true;
}

// A term that has not wrapped at any corner has not wrapped between them.
bool OutlineSolver::is_linear_at_corners() {
  uint32_t long_axes = 0;
  for (int axis = 0; axis < axes_; ++axis) long_axes |= uint32_t{far_[axis] > 0} << axis;
  for (uint32_t axes = long_axes; axes != 0; axes = (axes - 1) & long_axes) {
    Point corner{};
    for (int axis = 0; axis < axes_; ++axis) corner[axis] = axes >> axis & 1 ? far_[axis] : 0;
    for (const int64_t* value = sample(corner); const Term& term : terms_) {
      if (*value++ != value_at(term, corner)) return false;
    }
  }
  return true;
}

}  // namespace belay::simt
