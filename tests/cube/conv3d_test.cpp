// The Conv3d package's planner and kernel, against the definition of a convolution in fp64.

#include <array>

#include "../../ops/conv3d/op_host/conv3d_plan.h"
#include "../../ops/conv3d/op_kernel/conv3d_kernel.h"
#include "matrices.h"
#include "numerics/tiled_layout.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using Conv3d::Axis;
using Shape = std::array<int64_t, 5>;

struct Geometry {
  int64_t batch, inputs, outputs;
  Axis d, h, w;  // Input, window, stride, pad and dilation.
  bool has_bias = true;

  Shape x() const { return {batch, inputs, d.input, h.input, w.input}; }
  Shape filter() const { return {outputs, inputs, d.window, h.window, w.window}; }
  Shape y() const { return {batch, outputs, OutputLength(d), OutputLength(h), OutputLength(w)}; }
};

int64_t count_of(const Shape& shape) { return shape[0] * shape[1] * shape[2] * shape[3] * shape[4]; }

Shape place_of(int64_t index, const Shape& shape) {
  Shape place;
  for (int axis = 4; axis >= 0; index /= shape[axis--]) place[axis] = index % shape[axis];
  return place;
}

template <class T>
double sum_under_window(const Geometry& g, const std::vector<T>& x, const std::vector<T>& filter,
                        const Shape& output) {
  const auto locate = [](const Axis& axis, int64_t position, int64_t tap) {
    const int64_t at = position * axis.stride - axis.pad + tap * axis.dilation;
    return at < axis.input ? at : -1;
  };
  const int64_t taps = g.d.window * g.h.window * g.w.window, volume = g.d.input * g.h.input * g.w.input;
  double sum = 0;
  for (int64_t tap = 0; tap < taps; ++tap) {
    const Shape in_window = place_of(tap, g.filter());
    const int64_t d = locate(g.d, output[2], in_window[2]), h = locate(g.h, output[3], in_window[3]),
                  w = locate(g.w, output[4], in_window[4]);
    for (int64_t c = 0; std::min({d, h, w}) >= 0 && c < g.inputs; ++c) {
      sum +=
          static_cast<double>(x[(output[0] * g.inputs + c) * volume + (d * g.h.input + h) * g.w.input + w]) *
          static_cast<double>(filter[(output[1] * g.inputs + c) * taps + tap]);
    }
  }
  return sum;
}

template <class T>
std::vector<uint8_t> packed(TiledFormat format, const Shape& shape, const std::vector<T>& values) {
  const TiledLayout layout(format, shape, sizeof(T));
  std::vector<uint8_t> storage(layout.storage_bytes());
  layout.pack(values.data(), storage.data());
  return storage;
}

template <class T, class Bias>
void check(const Geometry& g) {
  const auto x = whole_numbers<T>(count_of(g.x()), 1), filter = whole_numbers<T>(count_of(g.filter()), 2);
  auto bias = whole_numbers<Bias>(g.outputs, 3, 100);
  auto stored_x = packed(TiledFormat::NDC1HWC0, g.x(), x);
  auto stored_filter = packed(TiledFormat::FractalZ3D, g.filter(), filter);
  std::vector<T> y(count_of(g.y()));
  for (size_t i = 0; i < y.size(); ++i) {
    const Shape place = place_of(i, g.y());
    y[i] = static_cast<T>(
        static_cast<float>(sum_under_window(g, x, filter, place) + (g.has_bias ? bias[place[1]] : 0)));
  }
  const auto expected = packed(TiledFormat::NDC1HWC0, g.y(), y);

  Conv3d::Tiling tiling{g.batch, (g.inputs + 15) / 16, g.outputs, g.d, g.h, g.w};
  Plan(tiling);
  std::vector<uint8_t> stored_y(expected.size(), 0xff);
  auto* const stored_bias = g.has_bias ? reinterpret_cast<uint8_t*>(bias.data()) : nullptr;
  run_kernel({.blocks = 3, .auto_sync = false}, [&] {
    Conv3d::Kernel<T, Bias>(tiling, stored_x.data(), stored_filter.data(), stored_bias, stored_y.data())
        .Process();
  });
  EXPECT_TRUE(stored_y == expected);
}

Geometry random_geometry(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto axis = [&](int64_t spare) {
    Axis axis{0, between(1, 4), between(1, 3), between(0, 3), between(1, 3)};
    axis.input = std::max<int64_t>(1, Reach(axis, 1, axis.window) - 2 * axis.pad) + between(0, spare);
    return axis;
  };
  return {between(1, 2), between(1, 40), between(1, 40), axis(2), axis(12), axis(20), seed % 3 > 0};
}

TEST(Conv3dTest, MatchesTheDefinitionOnRandomGeometries) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    (seed % 2 ? check<half, half> : check<bfloat16_t, float>)(random_geometry(seed));
  }
}

TEST(Conv3dTest, GoesBeyondTheMemoriesAndTheFieldsOfTheInstructions) {
  constexpr Axis kPoint{1, 1, 1, 0, 1}, kThree{3, 3, 1, 1, 1};
  const Geometry geometries[] = {
      {1, 1, 1, kPoint, kPoint, kPoint},
      {1, 300, 150, kPoint, kThree, kThree},
      {1, 70, 3, kPoint, {200, 3, 9, 1, 1}, {200, 3, 9, 1, 1}},
      {1, 2, 3, kPoint, kThree, {700, 3, 1, 1, 1}},
      {1, 2, 3, kPoint, {2, 2, 1, 0, 1}, {70000, 2, 30000, 0, 1}},
      {1, 20, 3, kPoint, kThree, {700, 3, 100, 300, 300}},
      {1, 2, 3, kPoint, {70, 70, 1, 0, 1}, {72, 70, 1, 0, 1}},
      {1, 2, 3, {2, 1, 1, 2, 1}, kThree, kThree},
  };
  for (const Geometry& geometry : geometries) {
    SCOPED_TRACE(&geometry - geometries);
    check<half, half>(geometry);
  }
}

}  // namespace
}  // namespace belay::testing
