// Breaks correct kernels in one place at a time, and compares the checker's verdict with the oracle's.

#include <random>

#include "check/launch_checker.h"
#include "check/oracle.h"
#include "device/kernel_helpers.h"
#include "runtime/memory.h"
#include "support/test_launch.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr uint32_t kCores = 3, kTiles = 4, kTile = 64;
constexpr uint32_t kLength = kCores * kTiles * kTile;

// A kernel asks before each step that could go wrong. The answer is the right one, except once.
class Mutator {
 public:
  Mutator(int target, uint32_t choice) : target_(target), choice_(choice) {}

  int steps() const { return steps_; }
  bool keeps() { return steps_++ != target_; }
  uint32_t size(uint32_t elements) { return keeps() ? elements : elements - 8 * (1 + choice_ % 3); }
  int32_t offset(int32_t elements) {
    constexpr int32_t kShifts[] = {8, -8, 1, 24, kTile, -int32_t{kTile}};
    return keeps() ? elements : elements + kShifts[choice_ % std::size(kShifts)];
  }

  template <HardEvent event>
  void order() {
    if (keeps()) testing::order<event>();
  }

 private:
  int steps_ = 0;
  int target_;
  uint32_t choice_;
};

struct Arrays {
  GlobalTensor<float> x, y, workspace;
};

LocalTensor<float> tile(Mutator& m, uint32_t number) {
  return {TPosition::VECCALC, uint32_t(number * kTile * sizeof(float)), m.size(kTile)};
}

int32_t place(uint32_t i) { return static_cast<int32_t>((GetBlockIdx() * kTiles + i) * kTile); }

void queued_scale(Mutator& m, const Arrays& a) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 2, m.size(kTile) * sizeof(float));
  pipe.InitBuffer(out, 2, m.size(kTile) * sizeof(float));
  const auto pass = [&](auto& queue, const LocalTensor<float>& tensor) {
    if (!m.keeps()) return;
    queue.EnQue(tensor);
    queue.template DeQue<float>();
  };
  for (uint32_t i = 0; i < kTiles; ++i) {
    LocalTensor<float> x = in.AllocTensor<float>(), y = out.AllocTensor<float>();
    if (m.keeps()) DataCopy(x, a.x[m.offset(place(i))], m.size(kTile));
    pass(in, x);
    if (m.keeps()) Muls(y[m.offset(0)], x, 2.0f, m.size(kTile));
    pass(out, y);
    DataCopy(a.y[m.offset(place(i))], y, kTile);
    in.FreeTensor(x);
    out.FreeTensor(y);
  }
}

void flagged_accumulation(Mutator& m, const Arrays& a) {
  const LocalTensor<float> inputs[] = {tile(m, 0), tile(m, 1)}, sum = tile(m, 2);
  if (m.keeps()) Duplicate(sum, 0.0f, m.size(kTile));
  for (uint32_t i = 0; i < kTiles; ++i) {
    if (i >= 2 && m.keeps()) WaitFlag<HardEvent::V_MTE2>(i % 2);
    if (m.keeps()) DataCopy(inputs[i % 2], a.x[place(i)], kTile);
    m.order<HardEvent::MTE2_V>();
    if (i > 0) m.order<HardEvent::MTE3_V>();
    Add(sum, sum, inputs[i % 2], kTile);
    if (i + 2 < kTiles && m.keeps()) SetFlag<HardEvent::V_MTE2>(i % 2);
    m.order<HardEvent::V_MTE3>();
    DataCopy(a.y[m.offset(place(i))], sum, kTile);
  }
}

void strided_columns(Mutator& m, const Arrays& a) {
  constexpr uint16_t kRows = 8;
  const LocalTensor<float> in = tile(m, 0), out = tile(m, 1);
  const UnaryRepeatParams steps{1, 1, 1, 1};
  const auto gap = static_cast<uint16_t>(kCores * kTiles - 1);
  for (uint32_t i = 0; i < kTiles; ++i) {
    const auto column = static_cast<int32_t>((i * kCores + GetBlockIdx()) * 8);
    if (m.keeps()) DataCopy(in[m.offset(0)], a.x[m.offset(column)], {kRows, 1, gap, 0});
    m.order<HardEvent::MTE2_V>();
    if (m.keeps()) Abs(out, in, uint64_t{m.keeps() ? 8U : 5U}, kRows, steps);
    m.order<HardEvent::V_MTE3>();
    DataCopy(a.y[m.offset(column)], out, {kRows, 1, 0, gap});
    m.order<HardEvent::MTE3_MTE2>();
  }
}

void exchange_through_workspace(Mutator& m, const Arrays& a) {
  const LocalTensor<float> own = tile(m, 0), other = tile(m, 1);
  const auto slot = [](int64_t core) { return static_cast<int32_t>(core % kCores * kTile); };
  for (uint32_t i = 0; i < kTiles; ++i) {
    if (m.keeps()) DataCopy(own, a.x[place(i)], kTile);
    m.order<HardEvent::MTE2_MTE3>();
    if (m.keeps()) DataCopy(a.workspace[m.offset(slot(GetBlockIdx()))], own, m.size(kTile));
    m.keeps() ? CrossCoreSetFlag<0, PIPE_MTE3>(0) : CrossCoreSetFlag<0, PIPE_MTE2>(0);
    CrossCoreWaitFlag(0);
    if (m.keeps()) DataCopy(other, a.workspace[m.offset(slot(GetBlockIdx() + 1))], kTile);
    m.order<HardEvent::MTE2_MTE3>();
    DataCopy(a.y[place(i)], other, kTile);
    if (m.keeps()) SyncAll();
  }
}

void scalars_without_auto_sync(Mutator& m, const Arrays& a) {
  const LocalTensor<float> in = tile(m, 0), squares = tile(m, 1), out = tile(m, 2);
  for (uint32_t i = 0; i < 2; ++i) {
    if (m.keeps()) DataCopy(in, a.x[place(i)], kTile);
    m.order<HardEvent::MTE2_V>();
    if (m.keeps()) Mul(squares, in, in, m.size(kTile));
    if (m.keeps()) PipeBarrier<PIPE_V>();
    Adds(squares, squares, 1.0f, kTile);
    m.order<HardEvent::V_S>();
    for (int32_t j = 0; j < 8; ++j) {
      if (m.keeps()) out.SetValue(j, squares.GetValue(m.offset(8 * j)));
    }
    m.order<HardEvent::S_MTE3>();
    DataCopy(a.y[m.offset(place(i))], out, 8);
    m.order<HardEvent::MTE3_S>();
  }
}

struct Subject {
  void (*kernel)(Mutator&, const Arrays&);
  bool auto_sync = true;
};

struct Verdict {
  std::set<Rule> broken, reported;
};

Verdict judge(const Subject& subject, Mutator& mutator) {
  constexpr uint64_t kBytes = kLength * sizeof(float), kWorkspaceBytes = kCores * kTile * sizeof(float);
  std::byte *x = allocate_device(0, kBytes, Padding::Block), *y = allocate_device(0, kBytes, Padding::Block),
            *workspace = allocate_device(0, kWorkspaceBytes, Padding::Block);
  std::fill_n(x, kBytes, std::byte{0});
  const auto floats = [](std::byte* data) { return global(reinterpret_cast<float*>(data)); };
  const Arrays arrays{floats(x), floats(y), floats(workspace)};

  Oracle oracle;
  oracle.set_unwritten({workspace, workspace + kWorkspaceBytes});
  LaunchChecker checker(true);
  TestLaunch({.blocks = kCores, .threads = 1, .auto_sync = subject.auto_sync}, [&] {
    subject.kernel(mutator, arrays);
  }).run({&checker, &oracle});
  for (const std::byte* allocation : {x, y, workspace}) free_device(allocation, Reuse::AtOnce);

  Verdict verdict{oracle.broken_rules()};
  for (const LaunchFault& found : checker.faults()) verdict.reported.insert(found.fault.rule);
  return verdict;
}

TEST(Mutation, TheCheckerAgreesWithTheOracle) {
  constexpr int kMutantsOfEach = 160;
  const Subject subjects[] = {{queued_scale},
                              {flagged_accumulation},
                              {strided_columns},
                              {exchange_through_workspace},
                              {scalars_without_auto_sync, false}};
  std::mt19937 random(7);
  int mutants = 0, faulty = 0, caught = 0;
  for (const Subject& subject : subjects) {
    Mutator none(-1, 0);
    const Verdict original = judge(subject, none);
    ASSERT_TRUE(original.broken.empty() && original.reported.empty()) << "subject " << &subject - subjects;
    for (int i = 0; i < kMutantsOfEach; ++i, ++mutants) {
      const int step = static_cast<int>(random() % none.steps());
      Mutator mutator(step, random());
      const auto [broken, reported] = judge(subject, mutator);
      const std::string mutant = fmt::format("subject {}, step {}", &subject - subjects, step);
      for (const Rule rule : reported)
        EXPECT_TRUE(broken.contains(rule)) << "false " << name_of(rule) << " in " << mutant;
      faulty += !broken.empty();
      caught += !broken.empty() && !reported.empty();
      if (!broken.empty() && reported.empty())
        fmt::print("missed {} in {}\n", name_of(*broken.begin()), mutant);
    }
  }
  fmt::print("{} mutants, {} break a rule, {} of those caught\n", mutants, faulty, caught);
  EXPECT_GE(faulty, 300);
  EXPECT_GE(caught * 100, faulty * 98);
}

}  // namespace
}  // namespace belay::testing
