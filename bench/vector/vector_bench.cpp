// Each family of elementwise instructions, and each way of covering lanes, on a tile that is already in UB.
// The baseline is a plain loop over the same memory, vectorised by the compiler.

#include <algorithm>
#include <cmath>

#include "kernel_operator.h"
#include "support/compare.h"
#include "support/launch.h"

using namespace AscendC;

namespace belay::bench {
namespace {

constexpr int kCount = 2048;
constexpr int kRepeats = kCount / 64;

template <class T>
struct Tile : LocalTensor<T> {
  explicit Tile(uint32_t slot) : LocalTensor<T>(TPosition::VECCALC, slot * 33 * 1024, 2 * kCount) {
    for (int i = 0; i < 2 * kCount; ++i) data[i] = static_cast<T>(1 + i % 7);
  }

  T* data = reinterpret_cast<T*>(this->GetPhyAddr());
};

template <class To, class From, class Plain, class Instruction>
void time_one(const char* label, Plain plain, Instruction instruction, int count = kCount) {
  launch({}, [&] {
    const Tile<To> dst(0);
    const Tile<From> a(1), b(2);
    // A thousand runs, so that the table's microseconds are nanoseconds for one.
    const auto thousand = [](auto work) {
      return [work] {
        for (int run = 0; run < 1000; ++run) {
          work();
          asm volatile("" ::: "memory");
        }
      };
    };
    const auto loop = [&] {
      To* __restrict result = dst.data;
      const From *x = a.data, *y = b.data;
      for (int i = 0, end = count; i < end; ++i) plain(result, x, y, i);
    };
    compare(std::string("1000 x ") + label, thousand(loop), thousand([&] { instruction(dst, a, b); }));
  });
}

#define TIME(label, To, From, plain, instruction, ...)                                                    \
  time_one<To, From>(                                                                                     \
      label, [](To* d, [[maybe_unused]] const From* a, [[maybe_unused]] const From* b, int i) { plain; }, \
      [](const LocalTensor<To>& d, [[maybe_unused]] const LocalTensor<From>& a,                           \
         [[maybe_unused]] const LocalTensor<From>& b) { instruction; },                                   \
      ##__VA_ARGS__)

constexpr RoundMode kRint = RoundMode::CAST_RINT;

const Suite families([] {
  TIME("Add float", float, float, d[i] = a[i] + b[i], Add(d, a, b, kCount));
  TIME("Add half", half, half, d[i] = a[i] + b[i], Add(d, a, b, kCount));
  TIME("Mul int32", int32_t, int32_t, d[i] = a[i] * b[i], Mul(d, a, b, kCount));
  TIME("Div int32", int32_t, int32_t, d[i] = a[i] / b[i], Div(d, a, b, kCount));
  TIME("Muls float", float, float, d[i] = a[i] * 3, Muls(d, a, 3.0f, kCount));
  TIME("Max float", float, float, d[i] = std::max(a[i], b[i]), Max(d, a, b, kCount));
  TIME("Exp float", float, float, d[i] = std::exp(a[i]), Exp(d, a, kCount));
  TIME("Ln float", float, float, d[i] = std::log(a[i]), Ln(d, a, kCount));
  TIME("And int16", int16_t, int16_t, d[i] = a[i] & b[i], And(d, a, b, kCount));
  TIME("ShiftRight int32", int32_t, int32_t, d[i] = a[i] >> 3, ShiftRight(d, a, 3, kCount));
  TIME("MulAddDst half to float", float, half, d[i] += float(a[i]) * float(b[i]), MulAddDst(d, a, b, kCount));
  TIME("Cast half to float", float, half, d[i] = a[i], Cast(d, a, RoundMode::CAST_NONE, kCount));
  TIME("Cast float to half", half, float, d[i] = a[i], Cast(d, a, kRint, kCount));
  TIME("Cast float to half, away", half, float, d[i] = a[i], Cast(d, a, RoundMode::CAST_ROUND, kCount));
  TIME("Cast float to bfloat16", bfloat16_t, float, d[i] = a[i], Cast(d, a, kRint, kCount));
  TIME("Cast float to int32", int32_t, float, d[i] = __builtin_rintf(a[i]), Cast(d, a, kRint, kCount));
  TIME("Cast half to int8", int8_t, half, d[i] = __builtin_rintf(a[i]), Cast(d, a, kRint, kCount));
  TIME("Cast float to fp8", fp8_e4m3fn_t, float, d[i] = a[i], Cast(d, a, kRint, kCount));
  TIME("Compare float", uint8_t, float, d[i] = a[i] < b[i], Compare(d, a, b, CMPMODE::LT, kCount));
  TIME("Select float", float, float, d[i] = b[i] > 3 ? a[i] : 0,
       Select(d, b.ReinterpretCast<uint8_t>(), a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount));
  TIME("Duplicate float", float, float, d[i] = 3, Duplicate(d, 3.0f, kCount));
  TIME("CreateVecIndex int32", int32_t, int32_t, d[i] = i + 3, CreateVecIndex(d, 3, kCount));
});

const uint64_t kEvenLanes[] = {0x5555555555555555, 0};

const Suite forms([] {
  TIME("Add of 64 floats", float, float, d[i] = a[i] + b[i], Add(d, a, b, 64), 64);
  TIME("Add of 13 floats", float, float, d[i] = a[i] + b[i], Add(d, a, b, 13), 13);
  TIME("Add, dense repeats", float, float, d[i] = a[i] + b[i], Add(d, a, b, 64, kRepeats, {}));
  TIME("Add, rows with gaps", float, float, d[i] = a[i] + b[i],
       Add(d, a, b, 64, kRepeats, {1, 1, 1, 16, 16, 16}));
  TIME("Add, a block for each row", float, float, d[i] = a[i] + b[i],
       Add(d, a, b, 64, kRepeats, {1, 1, 0, 8, 8, 1}));
  TIME("Add, accumulating rows", float, float, d[i] = a[i] + b[i],
       Add(d, a, d, 64, kRepeats, {1, 1, 1, 0, 8, 0}));
  TIME("Add, 50 leading lanes", float, float, d[i] = a[i] + b[i], Add(d, a, b, 50, kRepeats, {}));
  TIME("Add, even lanes", float, float, d[i] = a[i] + b[i], Add(d, a, b, kEvenLanes, kRepeats, {}));
});

}  // namespace
}  // namespace belay::bench
