#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "check/touch.h"

namespace belay {

// The global bytes that one line of a kernel touches on one core. Tiles that follow each other, or lie a
// fixed step apart, take no more room than one.
class RangeList {
 public:
  struct Rows {
    std::byte* begin;
    uint64_t run;
    uint64_t stride;
    uint64_t count;

    Extent hull() const { return {begin, begin + (count - 1) * stride + run}; }
    auto operator<=>(const Rows&) const = default;
  };

  __attribute__((always_inline)) void add(Extent range) {
    if (!rows_.empty()) {
      Rows& last = rows_.back();
      if (last.count == 1 && last.begin <= range.begin && range.begin <= last.begin + last.run) {
        last.run = std::max<uint64_t>(last.run, range.end - last.begin);
        return;
      }
      if (last.count > 1 && range.size() == last.run &&
          range.begin == last.begin + last.count * last.stride) {
        ++last.count;
        return;
      }
    }
    if (!is_full_) add(Rows{range.begin, range.size(), 0, 1});
  }
  __attribute__((always_inline)) void add(const Touch& touch) {
    touch.is_dense ? add(touch.hull) : add_scattered(touch);
  }
  void add(const RangeList& other) {
    for (const Rows& rows : other.rows_) add(rows);
  }

  void move(int64_t distance) {
    for (Rows& rows : rows_) rows.begin += distance;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Rows& rows : rows_) {
      for (uint64_t i = 0; i < rows.count; ++i) {
        std::byte* const begin = rows.begin + i * rows.stride;
        visit(Extent{begin, begin + rows.run});
      }
    }
  }

  std::span<const Rows> rows() const { return {rows_.data(), rows_.size()}; }
  Extent hull() const;
  uint64_t count() const;
  bool operator==(const RangeList&) const = default;

 private:
  static bool absorb(Rows& last, const Rows& next);
  void add(const Rows& rows);
  void add_scattered(const Touch& touch);

  boost::container::small_vector<Rows, 1> rows_;
  bool is_full_ = false;
};

}  // namespace belay
