// A graph of known nodes must give the bytes that its nodes' own instructions give in UB.

#include <algorithm>
#include <cmath>
#include <random>

#include "belay/numerics/loops.h"
#include "expression/graph_axes.h"
#include "op_common/atvoss/elewise/elewise_sch.h"
#include "op_common/atvoss/reduce/reduce_sch.h"
#include "runtime/memory.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using namespace Ops::Base;
using Bytes = std::vector<uint8_t>;

constexpr int64_t kCount = 20'011;
constexpr int kExact = 0, kNearest = 1, kFloor = 2;
constexpr int kLess = 0, kEqual = 2, kTwoTensors = 2;

// Derived, so that it is a custom node.
template <class T>
struct Opaque : Vec::Copy<T> {
  using Vec::Copy<T>::Copy;
};

template <class T>
using X = Bind<Vec::CopyIn<T>, Placeholder::In0<T>>;
template <class T>
using Y = Bind<Vec::CopyIn<T>, Placeholder::In1<T>>;
template <class Node>
using Wide = Bind<Vec::Cast<float, typename Node::Type, kExact>, Node>;
template <class T, class Node, int mode = kNearest>
using Narrow = Bind<Vec::Cast<T, float, mode>, Node>;
template <class Node, class T = typename Node::Type>
using First = Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Node>;
template <class Node, class T = typename Node::Type>
using Second = Bind<Vec::CopyOut<T>, Placeholder::Out1<T>, Node>;

template <class T>
Bytes random_elements(unsigned seed) {
  std::mt19937 random(seed);
  constexpr float kSpecial[] = {0, -0.0f, 1, 65504, 1e-7f, INFINITY, -INFINITY};
  std::vector<float> values(kCount);
  for (float& value : values)
    value = random() % 8 == 0 ? kSpecial[random() % std::size(kSpecial)]
                              : std::normal_distribution<float>(0, 9)(random);
  Bytes bytes(kCount * sizeof(T));
  convert_loop(element_type_of<T>, ElementType::F32, Rounding::NearestEven)(kCount, bytes.data(),
                                                                            values.data());
  return bytes;
}

template <class Dag, class... Address>
void run_graph(Address... addresses) {
  const EleBaseTilingData tiling{.dim0 = kCount};
  AscendC::TPipe pipe;
  ElementwiseSch<0, Dag> scheduler(&tiling, &pipe);
  scheduler.template SetVar<float, 0>(0.3f);
  scheduler.Init(addresses...);
  scheduler.Process();
}

template <class T, class Node>
Bytes result_of(uint32_t blocks, void (*prepare)()) {
  Bytes x = random_elements<T>(1), y = random_elements<T>(2), z = random_elements<typename Node::Type>(3);
  run_kernel({.blocks = blocks}, [&] {
    prepare();
    run_graph<DAGSch<Elems<First<Node>>>>(x.data(), y.data(), z.data());
    AscendC::SetAtomicNone();
  });
  return z;
}

template <class T, class Node>
bool agrees_with_ub(void (*prepare)() = [] {}) {
  using Custom = Bind<Opaque<typename Node::Type>, Node>;
  static_assert(DAGSch<Elems<First<Node>>>::kIsFusible && !DAGSch<Elems<First<Custom>>>::kIsFusible);
  const Bytes expected = result_of<T, Custom>(2, prepare);
  return result_of<T, Node>(1, prepare) == expected && result_of<T, Node>(3, prepare) == expected;
}

template <class T>
using Sum = Bind<Vec::Add<float>, Wide<X<T>>, Wide<Y<T>>>;

TEST(Fusion, CastsAroundArithmeticRoundAsTheirInstructionsDo) {
  using Tenth = Bind<Vec::Muls<float>, Wide<X<half>>, MAKE_CONST(float, 0.1)>;
  using Double = Bind<Vec::Muls<float>, Wide<X<half>>, MAKE_CONST(float, 2)>;
  EXPECT_TRUE((agrees_with_ub<bfloat16_t, Narrow<bfloat16_t, Sum<bfloat16_t>>>()));
  EXPECT_TRUE((agrees_with_ub<half, Narrow<half, Sum<half>, kFloor>>()));
  EXPECT_TRUE((agrees_with_ub<half, Narrow<half, Tenth>>()));
  EXPECT_TRUE((agrees_with_ub<half, Narrow<half, Double>>()));
}

TEST(Fusion, ObeysTheCoresRegisters) {
  EXPECT_TRUE((agrees_with_ub<half, Narrow<half, Sum<half>>>([] { AscendC::SetCtrlSpr<48, 48>(0); })));
  EXPECT_TRUE((agrees_with_ub<float, Sum<float>>([] { AscendC::SetAtomicAdd<float>(); })));
}

TEST(Fusion, CombinesMasksAndSelects) {
  using IsLess = Bind<Vec::Compare<uint8_t, float, kLess>, Wide<X<half>>, Wide<Y<half>>>;
  using IsZero = Bind<Vec::Compare<uint8_t, float, kEqual>, Sum<half>, MAKE_CONST(float, 0)>;
  using Either = Bind<Vec::Or<uint8_t>, Bind<Vec::Not<uint8_t>, IsLess>, IsZero>;
  using One = Bind<Vec::Duplicate<uint8_t>, MAKE_CONST(uint8_t, 1)>;
  using Zero = Bind<Vec::Duplicate<uint8_t>, MAKE_CONST(uint8_t, 0)>;
  EXPECT_TRUE((agrees_with_ub<half, Bind<Vec::Select<uint8_t, uint8_t, kTwoTensors>, Either, One, Zero>>()));
}

TEST(Fusion, SharesNodesAndReadsThemAsOtherTypes) {
  using Sine = Wide<Bind<Vec::Sin<half>, X<half>>>;
  using Scaled = Bind<Vec::Axpy<float>, Sine, Sum<half>, Placeholder::Var<float, 0>>;
  using Square = Bind<Vec::Mul<float>, Scaled, Scaled>;
  EXPECT_TRUE((agrees_with_ub<half, Bind<Vec::And<int32_t>, Bind<Vec::Sub<float>, Square, Sine>,
                                         MAKE_CONST(int32_t, 0x7FFF0000)>>()));
}

TEST(Fusion, ReadsAnInputBeforeAnyOutputOverwritesIt) {
  Bytes x = random_elements<float>(1), y = random_elements<float>(2);
  const Bytes sum = result_of<float, Sum<float>>(1, [] {});
  run_kernel({}, [&] {
    run_graph<DAGSch<Elems<First<Sum<float>>, Second<X<float>>>>>(x.data(), y.data(), x.data(), y.data());
  });
  EXPECT_TRUE(x == sum);
  EXPECT_TRUE(y == random_elements<float>(1));
}

template <class Node>
std::vector<int32_t> reduction_of(const ReduceOpTilingData& tiling, std::vector<int16_t>& x) {
  std::vector<int32_t> results(tiling.kept.count());
  run_kernel({}, [&] {
    AscendC::TPipe pipe;
    ReduceOpTmpl::ReduceSch<0, 0, 0, DAGSch<Elems<First<Node>>>> scheduler(&tiling);
    scheduler.Init(&pipe, x.data(), results.data(), x.data());
    scheduler.Process();
  });
  return results;
}

TEST(Fusion, ReducesAlongAnyAxes) {
  using Widened = Bind<Vec::Cast<int32_t, int16_t, kExact>, X<int16_t>>;
  using Total = Bind<Vec::Muls<int32_t>, Bind<Vec::ReduceSumOp<int32_t>, Widened>, MAKE_CONST(int32_t, 3)>;
  std::mt19937 random(4);
  std::vector<int16_t> x(400'000);
  std::ranges::generate(x, random);
  for (int trial = 0; trial < 120; ++trial) {
    ReduceOpTilingData tiling{};
    int64_t count = 1;
    for (int axes = trial % 7; axes > 0; --axes) {
      const int64_t most =
          std::min<int64_t>(std::array{3, 70, 9000, 400'000}[random() % 4], x.size() / count);
      const int64_t length = 1 + random() % most;
      append(random() % 2 ? tiling.kept : tiling.reduced, {length, {count}});
      count *= length;
    }
    ASSERT_TRUE((reduction_of<Total>(tiling, x) == reduction_of<Bind<Opaque<int32_t>, Total>>(tiling, x)))
        << "trial " << trial;
  }
}

// Counts negative elements as zero.
struct PositiveSum : Vec::ReduceSumOp<int32_t> {
  template <class Pattern, class Input, class Shape, class Padding>
  void PadValue(const LocalTensor<int32_t>& tile, Shape& shape, Padding& padding) {
    ReduceOpTmpl::DoPadding<Reg::RegTraitNumOne, true, Pattern, Input, int32_t>(
        reinterpret_cast<int32_t*>(tile.GetPhyAddr()), GetPaddingValue<int32_t>(), shape, padding);
    Maxs(tile, tile, 0, static_cast<int32_t>(shape.value[0] * shape.value[1]));
  }
};

TEST(Fusion, ADerivedReductionSeesEveryTileBeforeItIsFolded) {
  constexpr int64_t kRows = 9001, kColumns = 7;
  std::vector<int16_t> x(kRows * kColumns);
  std::ranges::generate(x, std::mt19937(5));
  std::vector<int32_t> expected(kColumns);
  for (size_t i = 0; i < x.size(); ++i) expected[i % kColumns] += std::max<int32_t>(x[i], 0);
  ReduceOpTilingData tiling{};
  append(tiling.kept, {kColumns, {1}});
  append(tiling.reduced, {kRows, {kColumns}});
  using Widened = Bind<Vec::Cast<int32_t, int16_t, kExact>, X<int16_t>>;
  EXPECT_EQ((reduction_of<Bind<PositiveSum, Widened>>(tiling, x)), expected);
}

// In ARARA, cores share the axes 0, 2 and 1. A core by itself would loop over 0, and then over 1 and 3.
constexpr auto kShared = ReduceOpTmpl::GetSchLoopInfo<40, 23, 0>();
constexpr auto kAlone = ReduceOpTmpl::GetSchLoopInfo<40, 10, 2>();

TEST(Fusion, ATilingKeyNamesTheLoopsOfAReduction) {
  using namespace ReduceOpTmpl;
  static_assert(std::is_same_v<__reducePattern::GetPattern<kShared.patternID>::T, __reducePattern::ARARA>);
  static_assert(__reducePattern::GetPattern<kShared.innerPatternID>::T::TailA && !__reducePattern::AR::TailA);
  EXPECT_EQ(std::vector(kShared.loopRAxis, kShared.loopRAxis + kShared.loopRCount), std::vector({0, 2, 1}));
  EXPECT_TRUE(!IsBlockCutA<&kShared>() && IsLoopSpliteAAxis<&kShared>(2) && IsLoopSpliteRAxis<&kShared>(1));
  EXPECT_TRUE(IsBlockCutA<&kAlone>() && IsLoopSpliteAAxis<&kAlone>(0) && IsLoopSpliteRAxis<&kAlone>(3));
  const struct {
    uint64_t stride;
  } tile[] = {{2}, {3}, {5}, {7}, {11}};
  EXPECT_EQ((CaculateInnerA<&kShared, true, 5>(tile)), 11);
  EXPECT_EQ((CaculateInnerA<&kAlone, true, 5>(tile)), 55);
}

TEST(Fusion, CopyingInAScalarInputReadsItsFirstElementAlone) {
  using Scalar = Placeholder::In1<half, Placeholder::ScalarAttr<true>>;
  using Copied = Bind<Vec::Add<half>, X<half>, Bind<Vec::CopyIn<half>, Scalar>>;
  EXPECT_TRUE((agrees_with_ub<half, Copied>()));
  EXPECT_TRUE((result_of<half, Copied>(1, [] {}) ==
               result_of<half, Bind<Vec::Adds<half>, X<half>, Scalar>>(1, [] {})));
}

template <int nodes>
struct Chain {
  using Type = Bind<Vec::Adds<float>, typename Chain<nodes - 1>::Type, MAKE_CONST(float, 1)>;
};
template <>
struct Chain<0> {
  using Type = X<float>;
};

TEST(Fusion, ALongGraphTakesMoreOfUb) { EXPECT_TRUE((agrees_with_ub<float, Chain<70>::Type>())); }

TEST(Fusion, ChecksItsTensors) {
  Bytes x = random_elements<float>(1), z(x.size());
  const auto faults = [&](size_t bytes) {
    auto* y = reinterpret_cast<uint8_t*>(allocate_device(0, bytes, Padding::Standard));
    const auto found =
        faults_of({}, [&] { run_graph<DAGSch<Elems<First<Sum<float>>>>>(x.data(), y, z.data()); });
    free_device(y, Reuse::AtOnce);
    return found;
  };
  EXPECT_TRUE(reports(faults(x.size() / 2), Rule::OutOfBounds, "the expression graph"));
  EXPECT_TRUE(std::ranges::all_of(z, [](uint8_t byte) { return byte == 0; }));
  EXPECT_TRUE(reports(faults(x.size()), Rule::Uninitialized, "never written"));
}

}  // namespace
}  // namespace belay::testing
