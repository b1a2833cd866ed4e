// Random masks, strides and counts, against a model that works one lane at a time.

#include <algorithm>
#include <cstring>
#include <map>

#include "support/local_tensors.h"
#include "support/reference.h"
#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

constexpr uint32_t kArenaBytes = 16 * 1024;

const Elements& contents(E type) {
  static std::map<E, Elements> made;
  std::mt19937_64 random(0);
  if (!made.contains(type))
    made.emplace(type, Elements::awkward(type, 8 * kArenaBytes / bits_of(type), random));
  return made.at(type);
}

// A random way of covering lanes, and three operands in arenas of their own.
class Trial {
 public:
  Trial(std::mt19937_64& random, E to, E from) : lanes_(2048 / std::max(bits_of(to), bits_of(from))) {
    const unsigned form = random() % 5;
    is_counted_ = form == 0;
    times_ = 1 + random() % 20;
    count_ = form < 2 ? 2 + random() % (times_ * lanes_) / 2 * 2 : times_ * lanes_;
    const uint64_t leading = form == 2 ? 2 + random() % lanes_ / 2 * 2 : lanes_;
    for (unsigned lane = 0; lane < leading; lane += 2) {
      const uint64_t pair = form != 3                                   ? 3
                            : std::min(bits_of(to), bits_of(from)) == 4 ? random() % 2 * 3
                                                                        : random() % 4;
      mask_[lane / 64] |= pair << lane % 64;
    }
    AscendC::SetMaskNorm();
    if (form == 1) AscendC::SetMaskCount();
    coverage = is_counted_ ? counted(count_)
                           : repeated(form == 3   ? MaskArgument(mask_)
                                      : form == 1 ? count_
                                                  : leading,
                                      times_);

    for (unsigned i = 0; i < 3; ++i) {
      const E type = i ? from : to;
      const auto dense = static_cast<uint16_t>(lanes_ * bits_of(type) / 256);
      const uint16_t blocks[] = {1, 1, 2, static_cast<uint16_t>(i ? 0 : 1)},
                     repeats[] = {dense, dense, 0, 1, 4, 17};
      const Strides strides =
          is_counted_ ? Strides{1, dense} : Strides{blocks[random() % 4], repeats[random() % 6]};
      const AscendC::LocalTensor<uint8_t> arena(AscendC::TPosition::VECCALC, i * kArenaBytes, kArenaBytes);
      arguments[i] = lanes_of(type, arena.region(), strides);
      model.push_back(contents(type));
      std::rotate(model[i].data(), model[i].data() + random() % 1024 * 8, model[i].data() + kArenaBytes);
      std::memcpy(LocalTensors::pointer(arena), model[i].data(), kArenaBytes);
    }
  }

  // Sets each active lane of the model's destination to code(lane, old dst, src0, src1), a repeat at a time.
  void predict(const std::function<uint64_t(uint64_t, uint64_t, uint64_t, uint64_t)>& code) {
    for (uint64_t first = 0; first < count_; first += lanes_) {
      std::vector<std::pair<size_t, uint64_t>> results;
      for (uint64_t lane = first; lane < std::min(count_, first + lanes_); ++lane) {
        if (is_active(lane))
          results.emplace_back(index(0, lane), code(lane, at(0, lane), at(1, lane), at(2, lane)));
      }
      for (const auto& [place, result] : results) model[0].set_code(place, result);
    }
  }

  ::testing::AssertionResult came_true() const {
    Elements actual = model[0];
    std::memcpy(actual.data(), arguments[0].region.data, kArenaBytes);
    return match(actual, model[0]);
  }

  bool is_active(uint64_t lane) const { return mask_[lane % lanes_ / 64] >> lane % lanes_ % 64 & 1; }
  uint64_t at(unsigned operand, uint64_t lane) const { return model[operand].code(index(operand, lane)); }
  uint64_t count() const { return count_; }
  uint64_t lanes() const { return lanes_; }

  Coverage coverage{};
  VectorArgument arguments[3];
  std::vector<Elements> model;

 private:
  size_t index(unsigned operand, uint64_t lane) const {
    const uint64_t per_block = 256 / bits_of(model[operand].type()), within = lane % lanes_;
    const Strides strides = arguments[operand].strides;
    return (lane / lanes_ * strides.repeat + within / per_block * strides.block) * per_block +
           within % per_block;
  }

  uint64_t lanes_, times_, count_;
  uint64_t mask_[4] = {};
  bool is_counted_;
};

void run_trials(uint64_t seed, const std::function<void(std::mt19937_64&)>& trial) {
  std::mt19937_64 random(seed);
  on_each_simd_target([&] {
    run_kernel({}, [&] {
      for (int i = 0; i < 40 && !::testing::Test::HasFailure(); ++i) trial(random);
    });
  });
}

template <class T, size_t N>
T pick(std::mt19937_64& random, const T (&choices)[N]) {
  return choices[random() % N];
}

TEST(Repeats, OfTwoSources) {
  run_trials(1, [](auto& random) {
    const E type = pick(random, {E::F16, E::F32, E::I16, E::I32});
    const Op op = pick(random, {Op::Add, Op::Mul, Op::Max, Op::SubRelu});
    Trial trial(random, type, type);
    elementwise("Op", op, trial.coverage, trial.arguments[0], trial.arguments[1], trial.arguments[2]);
    trial.predict([&](auto, auto, auto a, auto b) { return reference(op, type, a, b); });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, SeeWhatEarlierOnesWrote) {
  run_trials(2, [](auto& random) {
    Trial trial(random, E::I32, E::I32);
    elementwise("Op", Op::Sub, trial.coverage, trial.arguments[0], trial.arguments[1], trial.arguments[0]);
    trial.predict([](auto, auto old, auto a, auto) { return a - old; });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, AccumulateHalvesInFloats) {
  run_trials(3, [](auto& random) {
    Trial trial(random, E::F32, E::F16);
    elementwise("Op", Op::MulAdd, trial.coverage, trial.arguments[0], trial.arguments[1], immediate<half>(3),
                kOldDestination);
    trial.predict([](auto, auto old, auto a, auto) {
      return reference(Op::Add, E::F32, code_of(E::F32, value_of(E::F16, a) * 3), old);
    });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, OfCasts) {
  run_trials(4, [](auto& random) {
    const auto [to, from] = pick<std::pair<E, E>>(random, {{E::F16, E::F32},
                                                           {E::F32, E::F16},
                                                           {E::I8, E::F16},
                                                           {E::I4, E::F16},
                                                           {E::F16, E::I4},
                                                           {E::I64, E::I32}});
    Trial trial(random, to, from);
    cast("Cast", 0, trial.coverage, trial.arguments[0], trial.arguments[1]);
    const Overflow overflow = is_integer(to) ? Overflow::Saturate : Overflow::Natural;
    trial.predict([&](auto, auto, auto a, auto) {
      return code_of(to, value_of(from, a), Rounding::NearestEven, overflow);
    });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, OfFills) {
  run_trials(5, [](auto& random) {
    Trial trial(random, E::I16, E::I16);
    const bool counts = random() % 2;
    (counts ? count_from : duplicate)("Fill", trial.coverage, trial.arguments[0], immediate<int16_t>(7));
    trial.predict([&](auto lane, auto, auto, auto) { return counts ? 7 + lane : 7; });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, OfSelections) {
  run_trials(6, [](auto& random) {
    const E type = pick(random, {E::F16, E::F32});
    const SelectMode mode = pick(random, {SelectMode::SameBitsEachRepeat, SelectMode::TwoTensors});
    Trial trial(random, type, type);
    const AscendC::LocalTensor<uint8_t> bits(AscendC::TPosition::VECCALC, 3 * kArenaBytes, 512);
    uint8_t* bytes = LocalTensors::pointer(bits);
    std::generate_n(bytes, 512, std::ref(random));
    const Region region = bits.region();
    select("Select", mode, trial.coverage, trial.arguments[0], &region, trial.arguments[1],
           trial.arguments[2]);
    trial.predict([&](uint64_t lane, auto, auto a, auto b) {
      if (mode == SelectMode::SameBitsEachRepeat) lane %= trial.lanes();
      return bytes[lane / 8] >> lane % 8 & 1 ? a : b;
    });
    EXPECT_TRUE(trial.came_true());
  });
}

TEST(Repeats, OfComparisons) {
  run_trials(7, [](auto& random) {
    const E type = pick(random, {E::F16, E::F32});
    const Trial trial(random, type, type);
    if (kIsA2 && trial.coverage.form == Coverage::Form::Count && trial.count() % trial.lanes()) return;
    const Region& bits = trial.arguments[0].region;
    compare("Compare", Comparison::Less, trial.coverage, &bits, trial.arguments[1], trial.arguments[2]);
    for (uint64_t lane = 0; lane < trial.count(); ++lane) {
      const bool is_less = value_of(type, trial.at(1, lane)) < value_of(type, trial.at(2, lane));
      ASSERT_EQ(std::to_integer<int>(bits.data[lane / 8]) >> lane % 8 & 1,
                is_less && (kIsA2 || trial.is_active(lane)))
          << "lane " << lane;
    }
  });
}

}  // namespace
}  // namespace belay::testing
