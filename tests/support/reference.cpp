#include "support/reference.h"

#include <algorithm>
#include <cmath>

namespace belay::testing {
namespace {

template <class T>
T relu(T a) {
  return a <= 0 ? 0 : a;
}

template <class T>
T on_floats(Op op, T a, T b, T c) {
  const bool a_is_larger = a > b || (a == b && std::signbit(b));
  switch (op) {
    case Op::Abs:
      return std::abs(a);
    case Op::Neg:
      return -a;
    case Op::Relu:
      return relu(a);
    case Op::Exp:
      return std::exp(a);
    case Op::Log:
      return std::log(a);
    case Op::Sqrt:
      return std::sqrt(a);
    case Op::Rsqrt:
      return 1 / std::sqrt(a);
    case Op::Reciprocal:
      return 1 / a;
    case Op::Add:
      return a + b;
    case Op::Sub:
      return a - b;
    case Op::Mul:
      return a * b;
    case Op::Div:
      return a / b;
    case Op::Max:
      return std::isunordered(a, b) ? NAN : a_is_larger ? a : b;
    case Op::Min:
      return std::isunordered(a, b) ? NAN : a_is_larger ? b : a;
    case Op::LeakyRelu:
      return std::signbit(a) ? a * b : a;
    case Op::AddRelu:
      return relu(a + b);
    case Op::SubRelu:
      return relu(a - b);
    case Op::AbsSub:
      return std::abs(a - b);
    case Op::ExpSub:
      return std::exp(a - b);
    case Op::MulAdd:
      return std::fma(a, b, c);
    default:
      return relu(std::fma(a, b, c));
  }
}

uint64_t on_integers(Op op, ElementType type, uint64_t x, uint64_t y, uint64_t z) {
  using Wide = __int128;
  const unsigned bits = bits_of(type);
  const auto wide = [&](uint64_t code) {
    return static_cast<Wide>(value_of(type, code << (64 - bits) >> (64 - bits)));
  };
  const Wide a = wide(x), b = wide(y);
  const auto shifted = [&](uint64_t distance) { return a >> std::min<uint64_t>(distance, bits); };
  switch (op) {
    case Op::Abs:
      return a < 0 ? -a : a;
    case Op::Neg:
      return -a;
    case Op::Relu:
      return relu(a);
    case Op::Reciprocal:
      return a == 0 ? -1 : 1 / a;
    case Op::Add:
      return x + y;
    case Op::Sub:
      return x - y;
    case Op::Mul:
      return x * y;
    case Op::Div:
      return b == 0 ? -1 : a / b;
    case Op::Max:
      return std::max(a, b);
    case Op::Min:
      return std::min(a, b);
    case Op::ShiftLeft:
      return y < bits ? x << y : 0;
    case Op::ShiftRight:
      return shifted(y);
    case Op::ShiftRightRounded:
      return shifted(y) + (y ? shifted(y - 1) & 1 : 0);
    case Op::MulHigh:
      return static_cast<unsigned __int128>(a) * b >> bits;
    case Op::AddRelu:
      return relu(wide(x + y));
    case Op::SubRelu:
      return relu(wide(x - y));
    case Op::MulAdd:
      return x * y + z;
    default:
      return relu(wide(x * y + z));
  }
}

}  // namespace

uint64_t reference(Op op, ElementType type, uint64_t a, uint64_t b, uint64_t c, Overflow overflow) {
  if (is_bitwise(op)) return op == Op::Not ? ~a : op == Op::And ? a & b : op == Op::Or ? a | b : a ^ b;
  const Exact x = value_of(type, a), y = value_of(type, b), z = value_of(type, c);
  const auto code = [&](Exact value) { return code_of(type, value, Rounding::NearestEven, overflow); };
  if (type == ElementType::F64) return code(on_floats<double>(op, x, y, z));
  if (is_float(type)) return code(on_floats<float>(op, x, y, z));
  const bool can_saturate = op == Op::Abs || op == Op::Neg || op == Op::Add || op == Op::Sub || op == Op::Mul;
  if (can_saturate && overflow != Overflow::Natural) return code(on_floats(op, x, y, z));
  return on_integers(op, type, a, b, c);
}

bool reference(Comparison comparison, Exact a, Exact b) {
  const bool results[] = {(a < b), (a > b), a == b, a <= b, a >= b, a != b, std::islessgreater(a, b)};
  return results[static_cast<int>(comparison)];
}

unsigned tolerance_of(Op op, ElementType type) {
  if (op != Op::Exp && op != Op::Log && op != Op::ExpSub) return 0;
  return bits_of(type) == 16 ? 1 : 2;
}

}  // namespace belay::testing
