// Kernels as users write them for the 950, each against its arithmetic as a plain vectorised loop.

#include <fmt/format.h>

#include <algorithm>

#include "device/global_memory.h"
#include "kernel_operator.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

using namespace AscendC;
using namespace AscendC::Reg;

constexpr uint32_t kTile = 4096;
constexpr uint32_t kBlocks = 8;
constexpr uint32_t kLanes = GetVecLen() / sizeof(float);

struct Xdivy {
  using T = float;
  static constexpr const char* kName = "xdivy fp32";

  static T plain(T x, T y) { return x == 0 ? 0 : x / y; }

  __simd_vf__ static void tile(T* z, T* x, T* y, uint32_t count) {
    RegTensor<float> a, b, zero;
    MaskReg is_zero;
    Duplicate(zero, 0);
    for (uint16_t i = 0, times = count / kLanes; i < times; ++i) {
      MaskReg mask = UpdateMask<float>(count);
      LoadAlign(a, x + i * kLanes);
      LoadAlign(b, y + i * kLanes);
      Compare<float, CMPMODE::EQ>(is_zero, a, zero, mask);
      Div(a, a, b, mask);
      Select(a, zero, a, is_zero);
      StoreAlign(z + i * kLanes, a, mask);
    }
  }
};

// A polynomial in x, times y, computed as float.
struct Polynomial {
  using T = half;
  static constexpr const char* kName = "polynomial fp16";
  static constexpr float kTerms[] = {0.02f, -0.3f, 0.4f, 0.1f, -0.7f, 1.5f};
  static constexpr CastTrait kCast = {RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                      RoundMode::CAST_RINT};

  static T plain(T x, T y) {
    float sum = 1;
    for (const float term : kTerms) sum = sum * static_cast<float>(x) + term;
    return static_cast<T>(sum * static_cast<float>(y));
  }

  __simd_vf__ static void tile(T* z, T* x, T* y, uint32_t count) {
    RegTensor<half> narrow;
    RegTensor<float> wide, sum;
    for (uint16_t i = 0, times = count / kLanes; i < times; ++i) {
      MaskReg mask = UpdateMask<float>(count);
      LoadAlign<half, LoadDist::DIST_UNPACK_B16>(narrow, x + i * kLanes);
      Reg::Cast<float, half, kCast>(wide, narrow, mask);
      Duplicate(sum, 1);
      for (const float term : kTerms) {
        Mul(sum, sum, wide, mask);
        Adds(sum, sum, term, mask);
      }
      LoadAlign<half, LoadDist::DIST_UNPACK_B16>(narrow, y + i * kLanes);
      Reg::Cast<float, half, kCast>(wide, narrow, mask);
      Mul(sum, sum, wide, mask);
      Reg::Cast<half, float, kCast>(narrow, sum, mask);
      StoreAlign<half, StoreDist::DIST_PACK_B32>(z + i * kLanes, narrow, mask);
    }
  }
};

template <class Work, class T = typename Work::T>
void kernel(T* z, T* x, T* y, uint32_t count) {
  const uint32_t share = count / GetBlockNum(), first = GetBlockIdx() * share;
  GlobalTensor<T> xGm, yGm, zGm;
  xGm.SetGlobalBuffer(x + first);
  yGm.SetGlobalBuffer(y + first);
  zGm.SetGlobalBuffer(z + first);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xQueue, yQueue;
  TQue<TPosition::VECOUT, 1> zQueue;
  pipe.InitBuffer(xQueue, 2, kTile * sizeof(T));
  pipe.InitBuffer(yQueue, 2, kTile * sizeof(T));
  pipe.InitBuffer(zQueue, 2, kTile * sizeof(T));
  const auto copy_in = [](auto& queue, const GlobalTensor<T>& from) {
    const LocalTensor<T> tile = queue.template AllocTensor<T>();
    DataCopy(tile, from, kTile);
    queue.EnQue(tile);
    return queue.template DeQue<T>();
  };
  const auto address = [](const LocalTensor<T>& tile) { return reinterpret_cast<T*>(tile.GetPhyAddr()); };
  for (uint32_t done = 0; done < share; done += kTile) {
    LocalTensor<T> a = copy_in(xQueue, xGm[done]), b = copy_in(yQueue, yGm[done]),
                   c = zQueue.AllocTensor<T>();
    asc_vf_call<Work::tile>(address(c), address(a), address(b), kTile);
    zQueue.EnQue(c);
    xQueue.FreeTensor(a);
    yQueue.FreeTensor(b);
    c = zQueue.DeQue<T>();
    DataCopy(zGm[done], c, kTile);
    zQueue.FreeTensor(c);
  }
}

template <class Work, class T = typename Work::T>
void plain_loop(T* z, const T* x, const T* y, size_t count) {
#pragma clang loop vectorize(assume_safety)
  for (size_t i = 0; i < count; ++i) z[i] = Work::plain(x[i], y[i]);
}

// The least that a tile's results cost if they go through a buffer, as they must: a vector function has ended
// before the kernel says where they belong.
template <class Work, class T = typename Work::T>
void plain_loop_through_buffers(T* z, const T* x, const T* y, size_t count) {
  alignas(64) static T buffers[2][kTile];
  for (size_t done = 0; done < count; done += kTile) {
    T* const buffer = buffers[done / kTile % 2];
    plain_loop<Work>(buffer, x + done, y + done, kTile);
    std::copy_n(buffer, kTile, z + done);
  }
}

template <class Work, class T = typename Work::T>
void measure(uint32_t count) {
  const auto filled = [&](T value) {
    auto* const data = reinterpret_cast<T*>(allocate_global(count * sizeof(T), 0, 0));
    return std::fill_n(data, count, value), data;
  };
  T *const x = filled(0.5), *const y = filled(3), *const z = filled(0);
  const auto plain = [&] { plain_loop<Work>(z, x, y, count); };
  const auto on_device = [&](bool check) {
    return [&, check] {
      launch({.blocks = kBlocks, .check = check, .threads = 1}, [&] { kernel<Work>(z, x, y, count); });
    };
  };
  const std::string label = fmt::format("RegBase {}, {}M", Work::kName, count >> 20);
  compare(label + ", against a plain loop", plain, on_device(false));
  compare(
      label + ", against that loop with buffered results",
      [&] { plain_loop_through_buffers<Work>(z, x, y, count); }, on_device(false));
  compare(label + ", checks on against off", on_device(false), on_device(true));
  for (const T* data : {x, y, z}) free_global(data, Reuse::AtOnce);
}

const Suite suite([] {
  for (const uint32_t count : {1 << 20, 16 << 20}) {
    measure<Xdivy>(count);
    measure<Polynomial>(count);
  }
});

}  // namespace
}  // namespace belay::bench
