// Graphs of known nodes, beside the same graphs run node by node through UB. Checks are on for both.

#include <fmt/format.h>

#include <vector>

#include "op_common/atvoss/broadcast/broadcast_sch.h"
#include "op_common/atvoss/reduce/reduce_sch.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

using namespace Ops::Base;

constexpr uint32_t kBlocks = 56;

// What derives from a known node is a custom one.
template <class Operation>
struct Custom : Operation {
  using Operation::Operation;
};
template <bool fuses, class Operation>
using Either = std::conditional_t<fuses, Operation, Custom<Operation>>;

template <class Port>
using Wide = Bind<Vec::Cast<float, half, 0>, Bind<Vec::CopyInBrc<half>, Port>>;
using X = Wide<Placeholder::In0<half>>;
using Y = Wide<Placeholder::In1<half>>;
template <bool fuses, class Result>
using GraphOf = DAGSch<Elems<Bind<Vec::CopyOut<half>, Placeholder::Out0<half>,
                                  Bind<Either<fuses, Vec::Cast<half, float, 1>>, Result>>>>;

using Sum = Bind<Vec::Add<float>, X, Y>;
using IsGreater = Bind<Vec::Compare<uint8_t, float, 1>, X, Y>;
using Blend = Bind<Vec::Select<uint8_t, float, 2>, IsGreater, Bind<Vec::Mul<float>, Sum, Sum>,
                   Bind<Vec::Abs<float>, Y>>;
using Total = Bind<Vec::ReduceSumOp<float>, X>;

struct Tensors {
  explicit Tensors(int64_t count) : x(count, half(0.5)), y(count, half(0.25)), z(count) {}

  static GM_ADDR address(std::vector<half>& values) { return reinterpret_cast<GM_ADDR>(values.data()); }

  template <bool fuses, class Result>
  void map(dag::BroadcastTiling tiling) {
    launch({.blocks = fuses ? 1 : kBlocks, .check = true}, [&] {
      AscendC::TPipe pipe;
      BroadcastSch<1, GraphOf<fuses, Result>>(reinterpret_cast<GM_ADDR>(&tiling))
          .Process(address(x), address(y), address(z));
    });
  }

  template <bool fuses>
  void reduce(const ReduceOpTilingData& tiling) {
    launch({.blocks = fuses ? 1 : kBlocks, .check = true}, [&] {
      AscendC::TPipe pipe;
      ReduceOpTmpl::ReduceSch<0, 0, 0, GraphOf<fuses, Total>> scheduler(&tiling);
      scheduler.Init(&pipe, address(x), address(z), address(y));
      scheduler.Process();
    });
  }

  std::vector<half> x, y, z;
};

void measure(int64_t count) {
  Tensors tensors(count);
  const auto map = [&]<class Result>(const char* name, Result, const GraphAxes& space) {
    compare(
        fmt::format("{}, fp16, {}M", name, count >> 20), [&] { tensors.map<false, Result>({space}); },
        [&] { tensors.map<true, Result>({space}); });
  };
  map("Add", Sum(), {1, {{count, {1, 1}}}});
  map("Add [N,3] and [3]", Sum(), {2, {{3, {1, 1}}, {count / 3, {3, 0}}}});
  map("Add [N,256] and [N,1]", Sum(), {2, {{256, {1, 0}}, {count / 256, {256, 1}}}});
  map("Eight nodes", Blend(), {1, {{count, {1, 1}}}});

  const auto reduce = [&](const char* name, const ReduceOpTilingData& tiling) {
    compare(
        fmt::format("{}, fp16, {}M", name, count >> 20), [&] { tensors.reduce<false>(tiling); },
        [&] { tensors.reduce<true>(tiling); });
  };
  reduce("Sum of all", {{0}, {1, {{count, {1}}}}});
  for (const int64_t length : {8, 64, 1024}) {
    const GraphAxes inner{1, {{length, {1}}}}, outer{1, {{count / length, {length}}}};
    reduce(fmt::format("Sum of each row of [N,{}]", length).c_str(), {outer, inner});
    reduce(fmt::format("Sum of each column of [N,{}]", length).c_str(), {inner, outer});
  }
}

const Suite suite([] {
  for (const int64_t count : {1 << 20, 16 << 20}) measure(count);
});

}  // namespace
}  // namespace belay::bench
