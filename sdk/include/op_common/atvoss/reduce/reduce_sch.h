// Runs a graph that has one reduction, with elementwise nodes before and after it.
#pragma once

#include "op_common/atvoss/reduce/reduce_sch_aux_util.h"
#include "op_common/atvoss/reduce/reduce_tiling_data.h"
#include "op_common/atvoss/reduce/reduce_tiling_key_decl.h"
#include "op_common/atvoss/util/scheduler.h"

namespace Ops::Base::ReduceOpTmpl {

using namespace Ops::Base;

// The least and the greatest of no elements. Guess: those of floats are infinite.
constexpr float FLOAT_MAX_VALUE = __builtin_inff(), FLOAT_MIN_VALUE = -FLOAT_MAX_VALUE;
constexpr half HALF_MAX_VALUE = FLOAT_MAX_VALUE, HALF_MIN_VALUE = FLOAT_MIN_VALUE;
constexpr bfloat16_t BFLOAT16_MAX_VALUE = FLOAT_MAX_VALUE, BFLOAT16_MIN_VALUE = FLOAT_MIN_VALUE;
constexpr int8_t INT8_MAX_VALUE = INT8_MAX, INT8_MIN_VALUE = INT8_MIN;
constexpr uint8_t UINT8_MAX_VALUE = UINT8_MAX, UINT8_MIN_VALUE = 0;

template <REDUCE_TPL_PARAM, class Dag>
class ReduceSch : public belay::dag::Scheduler<Dag> {
 public:
  explicit ReduceSch(const ReduceOpTilingData* tiling) : tiling_(*tiling) {}

  // The inputs, the output and the workspace.
  template <class... Address>
  void Init(AscendC::TPipe* pipe, Address... addresses) {
    this->attach(pipe, 1, addresses...);
  }

  // `ifEmpty` is the result of reducing no elements.
  template <class Value = int>
  void Process(Value ifEmpty = 0) {
    if (AscendC::GetBlockNum() == 1 && tiling_.reduced.count() != 0 &&
        this->fuse(typename Dag::Items(), tiling_.kept, tiling_.reduced, this->ports_))
      return;
    // A tile has a row for each reduced element. Where those lie together, few columns spare a transposition.
    const belay::GraphAxes::Axis& inner = tiling_.reduced.axes[0];
    const int64_t run = tiling_.reduced.rank != 0 && inner.strides[0] == 1 ? inner.length : 1;
    const uint32_t width = run >= kLongRun ? 1 : Dag::kRoom / (run > 1 ? run : 1);
    const belay::Share share =
        belay::share_of(tiling_.kept, width, kKeptAxes, AscendC::GetBlockIdx(), AscendC::GetBlockNum());
    for (int64_t first = share.first; first < share.end; first += this->columns_.count) {
      this->columns_ = belay::tile_at(tiling_.kept, first, width, kKeptAxes);
      if (tiling_.reduced.count() == 0) {
        Fill(ifEmpty, typename Dag::Items());
      } else {
        Reduce();
      }
    }
  }

 private:
  using Pass = typename belay::dag::Scheduler<Dag>::Pass;
  static constexpr uint32_t kKeptAxes = 2;
  static constexpr int64_t kLongRun = 256;

  void Reduce() {
    belay::Tile rows{};
    this->rows_ = &rows;
    for (int64_t first = 0; first < tiling_.reduced.count(); first += rows.count) {
      rows = belay::tile_at(tiling_.reduced, first, Dag::kRoom / this->columns_.count,
                            belay::kCopyAxes - kKeptAxes);
      this->template run<Pass::Load>();
      this->template run<Pass::Compute>();
      Prepare(rows.count, typename Dag::Items());
      this->template run<Pass::Fold>();
    }
    this->rows_ = nullptr;
    this->template run<Pass::Finish>();
    this->template run<Pass::Store>();
  }

  // A reduction that derives from one of the toolkit's may change each tile before it is folded.
  template <class... Item>
  void Prepare(uint32_t rows, belay::dag::List<Item...>) {
    (Prepare(rows, Item()), ...);
  }

  template <belay::dag::Kind kind, class T, uint64_t number>
  void Prepare(uint32_t, belay::dag::Leaf<kind, T, number>) {}

  template <class Operation, class First, class... Rest>
  void Prepare(uint32_t rows, belay::dag::Node<Operation, First, Rest...> node) {
    if constexpr (node.kRole == belay::dag::Role::Reduce && node.kIsCustom) {
      static_assert(std::is_same_v<decltype(&Operation::Compute), decltype(&Operation::KnownAs::Compute)>,
                    "Belay's scheduler calls a reduction's own PadValue, but not its own Compute");
      using T = typename Operation::ResultType;
      Shape<2> shape{{rows, this->columns_.count}};
      NoPadding padding;
      auto tile = this->template value_of<T, First>();
      Operation().template PadValue<__reducePattern::RA, T>(tile, shape, padding);
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  // The last item stores the output.
  template <class Value, class... Item>
  void Fill(Value value, belay::dag::List<Item...>) {
    using T = typename decltype((Item(), ...))::Type;
    auto values = this->memory_.template Get<T>();
    const T element = static_cast<T>(value);
    Vec::Duplicate<T>(values, element, this->columns_.count);
    AscendC::PipeBarrier<PIPE_ALL>();
    this->store(0, values);
    AscendC::PipeBarrier<PIPE_ALL>();
  }

  const ReduceOpTilingData& tiling_;
};

}  // namespace Ops::Base::ReduceOpTmpl
