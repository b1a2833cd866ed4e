#pragma once

// Routines that place, choose or make elements.

#include "belay/routines/rows.h"

namespace belay {

constexpr unsigned kMaxBroadcastRank = 9;
void broadcast(const Call& call, unsigned element_bytes, const Region& dst, const uint32_t* dst_shape,
               const Region& src, const uint32_t* src_shape, unsigned rank);

// Axis i of the result is axis order[i] of the source. Both are dense.
void permute_axes(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                  const uint32_t (&shape)[3], const uint8_t (&order)[3]);

// Copies each row `left` columns to the right, and sets the columns around it to `bits`.
void pad_rows(const Call& call, const Rows& dst, const Rows& src, uint32_t left, uint64_t bits);

// The heads of an attention layer, and how they lie in memory. Strips are the vendor's NZ.
struct Heads {
  enum class Layout : uint8_t {
    PerHead,      // [batch, head, sequence, size]
    PerPosition,  // [batch, sequence, head, size]
    Joined        // [batch, sequence, head * size]
  };
  uint32_t batch, count, sequence, size;
};
// The source is in strips. Rows of either are padded to 16 elements.
void rearrange_heads(const Call& call, unsigned element_bytes, const Heads& heads, const Region& dst,
                     Heads::Layout to, bool to_strips, const Region& src, Heads::Layout from);

// An NCDHW volume of 16-bit elements, whose planes are padded to blocks.
struct Volume {
  uint32_t batch, channels, depth, plane;
};
// Between that and NDC1HWC0, or FRACTAL_Z_3D if `is_filter`.
void convert_volume(const Call& call, const Volume& volume, bool is_filter, bool to_plain, const Region& dst,
                    const Region& src);

// `first` and `step` are bits of the result's type.
void count_up(const Call& call, const Rows& dst, uint64_t first, uint64_t step);

// Takes src * scale where the mask is `keeps`, and `bits` elsewhere.
struct Filter {
  Rows dst, src, mask;
  bool mask_is_bits, keeps;
  uint64_t bits;
  float scale;
  Region scratch;
};
void filter(const Call& call, const Filter& filter);

// Four results come from each count, and each row starts `stride` results after the one before.
void philox(const Call& call, const Rows& dst, const uint32_t (&key)[2], const uint32_t (&counter)[4],
            unsigned rounds, uint32_t stride);

// The first values of each row in sorted order, with their indices: positions, unless `src_indices` gives
// them.
struct Ranking {
  Rows dst, dst_indices, src, src_indices;
  Rows finished;  // Rows marked here get the index `src.columns` throughout.
  bool falling;
  bool merges;  // The card sorts runs of 32 and merges them, which puts NaN first either way.
  Region scratch;
};
void rank_rows(const Call& call, const Ranking& ranking);

}  // namespace belay
