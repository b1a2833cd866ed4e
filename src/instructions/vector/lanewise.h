#pragma once

#include "belay/instructions/elementwise.h"
#include "device/issue.h"
#include "instructions/vector/lane_streams.h"

namespace belay {

// Puts together an instruction that applies a Formula to each lane: name the destination, read the sources,
// say what to compute from them, and issue it.
class Lanewise {
 public:
  using Value = Formula::Value;

  Lanewise(const Call& call, const Repeats& repeats) : call_(call), work_(repeats) {}

  void write(const VectorArgument& destination, const char* role = "dst");
  void write_bits(const Region& destination);
  void write_register_bits(std::byte* bits);

  Value read(const char* role, const VectorArgument& source);
  Value read_bits(const char* role, const Region& source, bool same_each_repeat);
  // A register is read when the instruction runs.
  Value read_register_bits(std::byte* bits);
  Value read_register_scalar(std::byte* value, ElementType type);

  // Temporary space that the card's version would have used.
  void spoil(const Region& space, uint64_t bytes);

  Formula& formula() { return work_.formula; }

  // `uses_every_source` is false if a lane's result may ignore some of its sources.
  void issue(bool uses_every_source = true);

 private:
  static constexpr int8_t kNoOperand = -1;
  static constexpr unsigned kMaxStreams = 1 + Formula::kMaxInputs;

  // All that is needed to run. The destination is the first stream.
  struct Work {
    explicit Work(const Repeats& repeats) : repeats(repeats) {}
    // Leaves dense work with `later`, if that is given.
    void operator()(Operands operands, DeferredCopies* later = nullptr) const;

    Repeats repeats;
    Overlap overlap = Overlap::Harmless;
    bool is_dense = true;
    uint8_t stream_count = 0;
    int8_t operand_of[kMaxStreams];
    LaneStream streams[kMaxStreams];  // Those with neither operand nor data are immediates.
    uint64_t immediates[kMaxStreams];
    Formula formula;
  };

  int8_t add_operand(const char* role, Access access, const Region& region, const Footprint& footprint,
                     unsigned alignment = kBlockBytes);
  Value add_stream(ElementType type, int8_t operand, const LaneStream& stream);
  Value add_tensor(const char* role, Access access, const VectorArgument& tensor);
  Value add_bits(const char* role, Access access, const Region& region, bool same_each_repeat);
  Overlap find_overlap() const;
  bool can_be_deferred() const;

  const Call& call_;
  Work work_;
  ElementType destination_type_{};
  bool is_valid_ = true;
  unsigned operand_count_ = 0;
  // Left unset until used: they are large, and every instruction makes one of these.
  union {
    Operand operands_[kMaxStreams + 1];
  };
};

// Issues one loop over tensors and immediates, each of which may be absent but the first. Most instructions
// are of this kind, and while their operands are dense it takes a fraction of the time to set them up.
void issue_loop(const Call& call, const Repeats& repeats, const Loop& loop, const VectorArgument& destination,
                const VectorArgument& a, const VectorArgument& b = kNoArgument);

}  // namespace belay
