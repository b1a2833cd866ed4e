#include "check/threads/outline_solver.h"

namespace belay::simt {
namespace {

// Within these no sum overflows.
constexpr int64_t kSteepestSlope = int64_t{1} << 36, kMostRounds = 1 << 24;

// The three of a thread's index come first, and then its loops.
constexpr int kThreadAxes = 3;
constexpr int axis_of_loop(uint64_t depth) { return kThreadAxes - 1 + static_cast<int>(depth); }

// Most counters go up in ones, and a division is slow.
int64_t steps_within(int64_t margin, int64_t slope) {
  return std::abs(slope) == 1 ? margin : margin / std::abs(slope);
}

}  // namespace

// Nothing moves along the axes after the first `kAxes`. Most steps have one.
template <int kAxes>
class OutlineSolver::Search {
 public:
  Search(OutlineSolver& solver, const Outline& outline, const Box& threads, const Probe& probe)
      : solver_(solver), outline_(outline), threads_(threads), probe_(probe) {
    if (solver.sample_.size() < kDeepestLoop + outline.term_count) {
      solver.sample_.resize(kDeepestLoop + outline.term_count);
      solver.terms_.resize(outline.term_count);
    }
    terms_ = {solver.terms_.data(), outline.term_count};
    const int64_t sizes[] = {threads.size.x, threads.size.y, threads.size.z};
    for (int axis = 0; axis < std::min(kAxes, kThreadAxes); ++axis) far_[axis] = sizes[axis] - 1;
  }

  bool run(uint32_t turn) {
    if (!find_slopes()) return false;
    for (const RegularBlock& block : std::span(outline_.blocks, outline_.block_count)) {
      Domain domain;
      if (!find_domain(block.depth, {outline_.conditions + block.first_condition, block.condition_count},
                       domain))
        return false;
      if (domain.is_empty()) continue;
      for (const RegularSite& site : std::span(outline_.sites + block.first_site, block.site_count)) {
        if (!add_accesses(site, domain, turn)) return false;
      }
    }
    return is_linear_at_corners();
  }

 private:
  using Point = std::array<int64_t, kAxes>;

  // Offsets from the box's first thread in its first round. Both ends are included.
  struct Domain {
    Point low{}, high{};

    bool is_empty() const { return high[0] < low[0]; }
    void make_empty() { high[0] = low[0] - 1; }
  };

  static int64_t value_at(const Term& term, const Point& point) {
    uint64_t value = term.origin;
    for (int axis = 0; axis < kAxes; ++axis) value += term.slopes[axis] * point[axis];
    return static_cast<int64_t>(value);
  }

  const int64_t* sample(const Point& point) {
    const auto along = [&](int axis) { return axis < kAxes ? static_cast<uint32_t>(point[axis]) : 0; };
    auto& sample = *reinterpret_cast<Sample*>(solver_.sample_.data());
    for (int depth = 1; depth <= kDeepestLoop; ++depth) sample.rounds[depth - 1] = along(axis_of_loop(depth));
    probe_({threads_.first.x + along(0), threads_.first.y + along(1), threads_.first.z + along(2)}, sample);
    return sample.terms();
  }

  bool find_slopes() {
    for (const int64_t* value = sample({}); Term& term : terms_) term = {*value++, {}};
    for (int axis = 0; axis < kAxes; ++axis) {
      if (axis < kThreadAxes && far_[axis] == 0) continue;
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

  bool find_domain(uint64_t loops, std::span<const Condition> conditions, Domain& domain) {
    for (int axis = 0; axis < std::min(kAxes, kThreadAxes); ++axis) domain.high[axis] = far_[axis];
    for (int axis = kThreadAxes; axis < kAxes && axis <= axis_of_loop(loops); ++axis) {
      domain.high[axis] = kMostRounds;
      for (const auto [term, loop] : conditions) {
        if (axis_of_loop(loop) == axis) limit_rounds(terms_[term], axis, domain);
      }
      if (domain.high[axis] == kMostRounds) return false;
      far_[axis] = std::max(far_[axis], domain.high[axis]);
    }
    for (const auto [term, loop] : conditions) {
      if (loop == 0 && !cut(terms_[term], domain)) return false;
      if (domain.is_empty()) return true;
    }
    // No other condition may end a loop sooner for some threads.
    return kAxes <= kThreadAxes || std::ranges::all_of(conditions, [&](const Condition& condition) {
             if (condition.loop == 0) return true;
             const int axis = axis_of_loop(condition.loop);
             Domain repeating = domain;
             repeating.low[axis] = 0;
             return --repeating.high[axis] < 0 || extremes(terms_[condition.term], repeating).first >= 0;
           });
  }

  static std::pair<int64_t, int64_t> extremes(const Term& term, const Domain& domain) {
    int64_t least = term.origin, most = term.origin;
    for (int axis = 0; axis < kAxes; ++axis) {
      const int64_t at_low = term.slopes[axis] * domain.low[axis],
                    at_high = term.slopes[axis] * domain.high[axis];
      least += std::min(at_low, at_high);
      most += std::max(at_low, at_high);
    }
    return {least, most};
  }

  // To those of the thread that goes on longest. A loop's condition is tested after each round.
  static void limit_rounds(const Term& term, int axis, Domain& domain) {
    Domain first_round = domain;
    first_round.high[axis] = 0;
    const int64_t most = extremes(term, first_round).second, slope = term.slopes[axis];
    if (most < 0 || slope < 0)
      domain.high[axis] = std::min(domain.high[axis], most < 0 ? 0 : steps_within(most, slope) + 1);
  }

  // Keeps the part in which the term is not negative. Returns false if that is no box.
  static bool cut(const Term& term, Domain& domain) {
    const auto [least, most] = extremes(term, domain);
    if (most < 0) domain.make_empty();
    if (most < 0 || least >= 0) return true;
    for (int axis = 0; axis < kAxes; ++axis) {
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

  bool add_accesses(const RegularSite& site, const Domain& domain, uint32_t turn) {
    const Term& address = terms_[site.address];
    const uint64_t first = value_at(address, domain.low);
    if (first > kAddressMask) return false;
    const Term rank{threads_.first_rank, {1, threads_.size.x, threads_.size.x * threads_.size.y}};
    Lattice& lattice = solver_.accesses_
                           .emplace_back(site.site, reinterpret_cast<std::byte*>(terms_[site.base].origin),
                                         first | value_at(rank, domain.low) << kRankShift, turn)
                           .lattice;
    for (int axis = 0; axis < kAxes; ++axis) {
      lattice.repeat({address.slopes[axis], static_cast<int32_t>(rank.slopes[axis]),
                      static_cast<uint32_t>(domain.high[axis] - domain.low[axis] + 1)});
    }
    lattice.repeat({site.copy_stride, 0, static_cast<uint32_t>(site.copies)});
    return true;
  }

  // A term that has not wrapped at any corner has not wrapped between them.
  bool is_linear_at_corners() {
    uint32_t long_axes = 0;
    for (int axis = 0; axis < kAxes; ++axis) long_axes |= uint32_t{far_[axis] > 0} << axis;
    for (uint32_t axes = long_axes; axes != 0; axes = (axes - 1) & long_axes) {
      Point corner{};
      for (int axis = 0; axis < kAxes; ++axis) corner[axis] = axes >> axis & 1 ? far_[axis] : 0;
      for (const int64_t* value = sample(corner); const Term& term : terms_) {
        if (*value++ != value_at(term, corner)) return false;
      }
    }
    return true;
  }

  OutlineSolver& solver_;
  const Outline& outline_;
  const Box& threads_;
  const Probe& probe_;
  std::span<Term> terms_;
  Point far_{};  // The last thread, in the last round of the longest loops.
};

bool OutlineSolver::solve(const Outline& outline, const Box& threads, Probe probe, uint32_t turn) {
  accesses_.clear();
  if (outline.depth > 1) return Search<kMostAxes>(*this, outline, threads, probe).run(turn);
  if (outline.depth > 0) return Search<kThreadAxes + 1>(*this, outline, threads, probe).run(turn);
  if (threads.size.y * threads.size.z > 1)
    return Search<kThreadAxes>(*this, outline, threads, probe).run(turn);
  return Search<1>(*this, outline, threads, probe).run(turn);
}

}  // namespace belay::simt
