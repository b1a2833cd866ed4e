#pragma once

#include <span>
#include <vector>

#include "check/byte_set.h"
#include "check/operand_rules.h"

namespace belay {

// Follows bytes that nothing wrote from instruction to instruction, and reports them where they matter: on
// reaching global memory or the scalar unit. The cores of a block share one, as they can write each other's
// memories.
class Definedness {
 public:
  void reset();

  // Plain stores may now write these bytes unseen, so they count as written from here on.
  void expose(Extent bytes) {
    defined_.add(bytes);
    exposed_.add(bytes);
  }

  void follow(const Instruction& instruction, std::span<const Touch> touches, const OperandRules& rules);

  void define(Extent local) { defined_.add(local); }
  bool is_defined(Extent local) const { return defined_.contains(local); }

  // The same for the tiles of dense instructions, which come round again and again.
  void define_tile(Extent local) {
    if (!tile_at(local).contains(local)) [[unlikely]]
      remember_defined(local);
  }
  bool is_tile_defined(Extent local) {
    if (tile_at(local).contains(local)) return true;
    if (!is_defined(local)) return false;
    tile_at(local) = local;
    return true;
  }
  // Whether a dense read of an allocation finds nothing unwritten, as far as follow() would look.
  bool is_written(Extent global, Extent allocation);
  void check_scalar_read(const Call& call, const Touch& touch, const OperandRules& rules) const;

 private:
  // The bytes that nothing wrote, and the instruction that first read them.
  struct Origin {
    Space space;
    Extent bytes;
    const std::byte* base;
    const void* site;
    const char* api;
  };
  // The undefined bytes that an instruction writes.
  struct Reach {
    Extent first;
    bool only_pads = true;
  };
  struct Spread {
    Extent hull;
    Origin origin;
  };

  Extent& tile_at(Extent local) { return defined_tiles_[hash_of(local.begin, kTileBits)]; }
  void remember_defined(Extent local);
  void prefetch_after(Extent global, Extent allocation);
  bool is_surely_defined(const Touch& touch) const;
  template <class Visit>
  void for_each_undefined(const Touch& touch, const Visit& visit) const;
  Origin origin_of(const Call& call, const Touch& touch, Extent undefined) const;
  bool all_depends_on_undefined(const Instruction& instruction, std::span<const Touch> touches) const;
  std::optional<Origin> find_undefined_lanes(const Instruction& instruction, std::span<const Touch> touches);
  Reach spread_to(const Touch& touch, uint64_t lanes, const Origin& origin);
  void define(const Touch& touch);
  static void report_use(const Call& call, Severity severity, const std::string& use, const Origin& origin,
                         const OperandRules& rules);

  static constexpr int kReadStreamBits = 6;
  std::array<const std::byte*, 1 << kReadStreamBits> last_reads_{};  // By allocation.
  static constexpr int kTileBits = 5;
  std::array<Extent, 1 << kTileBits> defined_tiles_;  // Some of what `defined_` holds.
  ByteSet defined_;
  ByteSet exposed_;
  ByteSet undefined_lanes_;      // Of the instruction at hand, lane numbers standing for addresses.
  std::vector<Spread> spreads_;  // Where undefined bytes were last written, oldest first.
};

// Whether the aligned word around `address` in global memory is as it was allocated.
bool is_unwritten_word(const std::byte* address);

}  // namespace belay
