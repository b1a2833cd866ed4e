#include "numerics/program.h"

#include <algorithm>
#include <cstring>
#include <random>

#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

// In elements: the result's, then the sources'.
using Steps = std::array<int64_t, 4>;

void expect_strided_like_dense(Op op, E type, const Steps& steps, int64_t count) {
  const int64_t bytes = bytes_of(type);
  std::mt19937 random(1);
  std::vector<std::byte> dense[4], sparse[4];
  Rows slots[Program::kMaxSlots];
  for (int i = 0; i < 4; ++i) {
    // Nothing follows the last element, so that a sanitizer sees any read past it.
    sparse[i].resize(((count - 1) * steps[i] + 1) * bytes);
    // Such bytes make no NaN, whose payload might differ.
    std::ranges::generate(sparse[i], [&] { return std::byte(0x3C + random() % 8); });
    slots[i] = {sparse[i].data(), 0, false, steps[i] * bytes};
    dense[i].resize(count * bytes);
    for (int64_t j = 0; j < count; ++j)
      std::memcpy(&dense[i][j * bytes], &sparse[i][j * slots[i].step], bytes);
  }
  const Loop loop = arithmetic_loop(op, type);
  loop(count, dense[0].data(), dense[1].data(), dense[2].data(), dense[3].data());
  std::vector<std::byte> expected = sparse[0];
  for (int64_t i = 0; i < count; ++i) std::memcpy(&expected[i * slots[0].step], &dense[0][i * bytes], bytes);

  Program program;
  program.finish({{program.apply(loop, type, {1, type}, {2, type}, {3, type})}});
  ASSERT_TRUE(program.suits_strides());
  program.run_strided(slots, 1, count);
  EXPECT_TRUE(sparse[0] == expected) << name_of(type) << ", op " << int(op) << ", steps "
                                     << ::testing::PrintToString(steps) << ", count " << count;
}

TEST(Program, GivesTheSameBitsWhateverTheSteps) {
  on_each_simd_target([] {
    std::mt19937 random(2);
    const auto check = [&](Op op, E type) {
      for (int trial = 0; trial < 40; ++trial) {
        Steps steps;
        std::ranges::generate(steps, [&] { return random() % (trial % 2 ? 3 : 10); });
        steps[0] = trial % 3 ? 1 : 3;
        expect_strided_like_dense(op, type, steps, 1 + random() % 70);
      }
    };
    for (const E type : {E::I32, E::I64, E::F32, E::F64})
      for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::MulAdd}) check(op, type);
    for (const E type : {E::C64, E::C128})
      for (const Op op : {Op::Mul, Op::MulAdd}) check(op, type);
  });
}

}  // namespace
}  // namespace belay::testing
