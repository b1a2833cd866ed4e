#include "numerics/program.h"

#include <algorithm>
#include <cstring>
#include <random>

#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

void expect_strided_like_dense(Op op, E type) {
  constexpr int64_t kCount = 37, kSteps[] = {3, 1, 7, 2};
  const int64_t bytes = bytes_of(type);
  std::mt19937 random(1);
  std::vector<std::byte> dense[4], sparse[4];
  Rows slots[Program::kMaxSlots];
  for (int i = 0; i < 4; ++i) {
    sparse[i].resize(kCount * kSteps[i] * bytes);
    // Such bytes make no NaN, whose payload might differ.
    std::ranges::generate(sparse[i], [&] { return std::byte(0x3C + random() % 8); });
    for (auto at = sparse[i].begin(); at != sparse[i].end(); at += kSteps[i] * bytes)
      dense[i].insert(dense[i].end(), at, at + bytes);
    slots[i] = {sparse[i].data(), 0, false, kSteps[i] * bytes};
  }
  const Loop loop = arithmetic_loop(op, type);
  loop(kCount, dense[0].data(), dense[1].data(), dense[2].data(), dense[3].data());
  std::vector<std::byte> expected = sparse[0];
  for (int64_t i = 0; i < kCount; ++i) std::memcpy(&expected[i * slots[0].step], &dense[0][i * bytes], bytes);

  Program program;
  program.finish({{program.apply(loop, type, {1, type}, {2, type}, {3, type})}});
  ASSERT_TRUE(program.suits_strides());
  program.run_strided(slots, 1, kCount);
  EXPECT_TRUE(sparse[0] == expected) << name_of(type) << ", op " << int(op);
}

TEST(Program, GivesTheSameBitsAnElementAtATime) {
  on_each_simd_target([] {
    for (const E type : {E::I32, E::I64, E::F32, E::F64})
      for (const Op op : {Op::Add, Op::Sub, Op::Mul, Op::MulAdd}) expect_strided_like_dense(op, type);
    for (const E type : {E::C64, E::C128})
      for (const Op op : {Op::Mul, Op::MulAdd}) expect_strided_like_dense(op, type);
  });
}

}  // namespace
}  // namespace belay::testing
