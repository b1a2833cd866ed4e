// What checks cost. The baseline is the same kernel without them, so 0.67x is one and a half times the time.

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "kernel_operator.h"
#include "runtime/memory.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

using namespace AscendC;

constexpr uint32_t kCores = 48;

// Allocated by the runtime, so that bounds and unwritten bytes are checked as they are for users.
struct Arrays {
  explicit Arrays(uint64_t length) : length(length) {
    for (GlobalTensor<float>* tensor : {&x, &y, &z}) {
      tensor->SetGlobalBuffer(reinterpret_cast<float*>(allocate_device(0, length * sizeof(float))));
      std::fill_n(tensor->GetPhyAddr(0), length, 1.0f);
    }
  }
  Arrays(const Arrays&) = delete;
  ~Arrays() {
    for (const GlobalTensor<float>* tensor : {&x, &y, &z}) free_device(tensor->GetPhyAddr(), Reuse::AtOnce);
  }

  uint64_t length;
  GlobalTensor<float> x, y, z;
};

using Tile = LocalTensor<float>;
using Compute = void (*)(const Tile& z, const Tile& x, const Tile& y, uint32_t length);

// Cores take tiles in turn, which scatters each one's accesses over the whole of every array.
void pipeline(const Arrays& arrays, uint32_t length, Compute compute) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> x_queue, y_queue;
  TQue<TPosition::VECOUT, 1> z_queue;
  pipe.InitBuffer(x_queue, 2, length * sizeof(float));
  pipe.InitBuffer(y_queue, 2, length * sizeof(float));
  pipe.InitBuffer(z_queue, 2, length * sizeof(float));
  for (uint64_t at = GetBlockIdx() * length; at < arrays.length; at += GetBlockNum() * length) {
    Tile x = x_queue.AllocTensor<float>(), y = y_queue.AllocTensor<float>(), z = z_queue.AllocTensor<float>();
    DataCopy(x, arrays.x[at], length);
    DataCopy(y, arrays.y[at], length);
    x_queue.EnQue(x);
    y_queue.EnQue(y);
    x = x_queue.DeQue<float>();
    y = y_queue.DeQue<float>();
    compute(z, x, y, length);
    z_queue.EnQue(z);
    x_queue.FreeTensor(x);
    y_queue.FreeTensor(y);
    z = z_queue.DeQue<float>();
    DataCopy(arrays.z[at], z, length);
    z_queue.FreeTensor(z);
  }
}

void add_whole(const Tile& z, const Tile& x, const Tile& y, uint32_t length) { Add(z, x, y, length); }

void add_rows(const Tile& z, const Tile& x, const Tile& y, uint32_t length) {
  for (uint32_t at = 0; at < length; at += 32) Add(z[at], x[at], y[at], 32);
}

void add_masked_columns(const Tile& z, const Tile& x, const Tile& y, uint32_t length) {
  const BinaryRepeatParams rows{1, 1, 1, 8, 8, 8};
  for (uint32_t at : {0, 32}) Add(z[at], x[at], y[at], uint64_t{32}, length / 64, rows);
}

void add_scalars(const Tile& z, const Tile& x, const Tile& y, uint32_t length) {
  for (uint32_t i = 0; i < length; ++i) z.SetValue(i, x.GetValue(i) + y.GetValue(i));
}

void look_up_scalars(const Tile& z, const Tile& x, const Tile&, uint32_t length) {
  for (uint32_t i = 0; i < length; ++i) z.SetValue(i, x.GetValue(i * 2654435761U >> 21));
}

void scale_rows_by_scalars(const Tile& z, const Tile& x, const Tile& y, uint32_t length) {
  for (uint32_t at = 0; at < length; at += 32) Muls(z[at], x[at], y.GetValue(at), 32);
}

void compare_checks(const std::string& label, const std::function<void()>& kernel) {
  compare(label, [&] { launch({kCores, false}, kernel); }, [&] { launch({kCores, true}, kernel); });
}

void compare_pipeline(const std::string& label, const Arrays& arrays, uint32_t tile_bytes, Compute compute) {
  compare_checks(label, [&] { pipeline(arrays, tile_bytes / sizeof(float), compute); });
}

void measure_cost() {
  const Arrays arrays(1 << 20);
  for (const uint32_t bytes : {256, 8 << 10, 32 << 10}) {
    compare_pipeline(fmt::format("add, 1M floats, tiles of {} bytes", bytes), arrays, bytes, add_whole);
  }
  compare_pipeline("an instruction for each row of 128 bytes", arrays, 8 << 10, add_rows);
  compare_pipeline("masked and strided", arrays, 8 << 10, add_masked_columns);
  compare_pipeline("GetValue and SetValue in UB", arrays, 8 << 10, add_scalars);
  compare_pipeline("GetValue at random in UB", arrays, 8 << 10, look_up_scalars);
  compare_pipeline("GetValue between instructions", arrays, 8 << 10, scale_rows_by_scalars);
  compare_checks("GetValue and SetValue in global memory", [&] {
    constexpr uint64_t kShare = 1 << 14;
    for (uint64_t i = GetBlockIdx() * kShare; i < (GetBlockIdx() + 1) * kShare; ++i) {
      arrays.z.SetValue(i, arrays.x.GetValue(i) + arrays.y.GetValue(i));
    }
  });
  compare_checks("exchange through global memory, with barriers", [&] {
    constexpr uint32_t kLength = 256;
    const Tile tile(TPosition::VECCALC, 0, kLength);
    for (int round = 0; round < 50; ++round) {
      DataCopy(tile, arrays.z[(GetBlockIdx() + 1) % kCores * kLength], kLength);
      SyncAll();
      DataCopy(arrays.z[GetBlockIdx() * kLength], tile, kLength);
      SyncAll();
    }
  });
}

// Here the baseline is ten small runs with checks, so 1.0x means that time grows in proportion.
void measure_scaling() {
  const Arrays arrays(1 << 18);
  const auto run = [&](int launches, int passes) {
    for (int i = 0; i < launches; ++i) {
      launch({kCores, true}, [&] {
        for (int pass = 0; pass < passes; ++pass) {
          pipeline(arrays, 64, add_whole);
          PipeBarrier<PIPE_MTE3>();
        }
      });
    }
  };
  compare(
      "ten times the instructions in a launch, against ten launches", [&] { run(10, 1); },
      [&] { run(1, 10); });
}

void measure_memory() {
  if (!is_selected("peak memory")) return;
  const Arrays arrays(1 << 26);
  launch({kCores, true}, [&] { pipeline(arrays, 256, add_whole); });
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  const double tensors = 3.0 * double(arrays.length * sizeof(float)) / 1e6,
               peak = double(usage.ru_maxrss) * 1024 / 1e6;
  fmt::print("| peak memory with checks, against the tensors' | {:.0f} MB | {:.0f} MB | |\n", tensors, peak);
}

const Suite cost(measure_cost), scaling(measure_scaling), memory(measure_memory);

}  // namespace
}  // namespace belay::bench
