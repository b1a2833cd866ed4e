#pragma once

#include "belay/device/region.h"
#include "belay/numerics/loops.h"

namespace belay {

// A loop with its count and its sources, which has yet to learn where its result goes.
class BoundLoop {
 public:
  void reset(const Loop& loop, size_t count) {
    loop_.assign(loop);
    count_ = count;
    arrays_[0] = arrays_[1] = arrays_[2] = {};
  }
  void bind_array(unsigned source, Extent array) {
    arrays_[source] = array;
    sources_[source] = array.begin;
  }
  void bind_scalar(unsigned source, uint64_t bits) {
    scalars_[source] = bits;
    sources_[source] = scalar(&scalars_[source]);
  }
  // All at once. Scalars are held in 64 bits.
  void bind(const Source (&sources)[3]);

  bool reads(Extent extent) const {
    return arrays_[0].overlaps(extent) || arrays_[1].overlaps(extent) || arrays_[2].overlaps(extent);
  }

  void write_to(std::byte* destination) const { loop_.run(count_, destination, sources_); }
  // The same past the cache.
  void stream_to(std::byte* destination) const;

 private:
  Loop loop_;
  size_t count_ = 0;
  Extent arrays_[3];  // Empty for a scalar.
  Source sources_[3];
  uint64_t scalars_[3];
};

}  // namespace belay
