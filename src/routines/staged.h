#pragma once

// Lets a routine be written once, on plain matrices of one type, whatever its operands' types and forms.

#include <array>

#include "belay/numerics/rounding.h"
#include "belay/routines/rows.h"
#include "instructions/limits.h"

namespace belay {

struct RowsOperand {
  const char* role;
  Access access;
  Rows rows;
  Rounding rounding = Rounding::NearestEven;
  Overflow overflow = Overflow::Natural;
};

inline RowsOperand input(const char* role, const Rows& rows) { return {role, Access::Read, rows}; }
inline RowsOperand output(const char* role, const Rows& rows) { return {role, Access::Write, rows}; }
// How much of it the card's routine would use is not documented, so only its first block is claimed.
// It comes first among a routine's operands.
RowsOperand temporary(const Region& region);

// An operand as the routine sees it. A single column is always dense, and never shares memory with another.
struct View {
  std::byte* data = nullptr;  // Null if the operand is absent.
  uint64_t pitch_bytes = 0;

  explicit operator bool() const { return data != nullptr; }
  template <class T = float>
  T* row(uint64_t index = 0) const {
    return reinterpret_cast<T*>(data + index * pitch_bytes);
  }
  float& operator[](uint64_t index) const { return row()[index]; }
};

// The operands that are present, for an instruction. Returns how many.
unsigned describe(const Call& call, std::span<const RowsOperand> all, Operand* operands);

void view_in_place(std::span<const RowsOperand> all, Operands operands, View* views);

void run_staged(ElementType type, std::span<const RowsOperand> all, Operands operands, View* views,
                FunctionRef<void()> body);

// Issues a routine whose body takes one View of `type` for each operand. As with issue(), capture by value.
template <size_t N, class Body>
void issue_routine(const Call& call, ElementType type, RowsOperand (&&list)[N], const Body& body) {
  if (!is_vector_core(call)) return;
  Operand operands[N];
  const unsigned count = describe(call, list, operands);
  issue({call, Pipe::V, 0, operands, count}, [type, all = std::to_array(list), body](Operands present) {
    std::array<View, N> views;
    run_staged(type, all, present, views.data(), [&] { std::apply(body, views); });
  });
}

// The same for a body that takes its operands as they are in memory.
template <size_t N, class Body>
void issue_unstaged(const Call& call, RowsOperand (&&list)[N], const Body& body) {
  Operand operands[N];
  const unsigned count = describe(call, list, operands);
  issue({call, Pipe::V, 0, operands, count}, [all = std::to_array(list), body](Operands present) {
    std::array<View, N> views;
    view_in_place(all, present, views.data());
    std::apply(body, views);
  });
}

}  // namespace belay
