#pragma once

#include <cstdint>
#include <string>

#include "belay/numerics/element_type.h"

namespace belay {

enum class Operation : uint8_t {
  Barrier,
  Broadcast,
  Reduce,
  AllReduce,
  ReduceScatter,
  Scatter,
  AllGather,
  AllToAll,
  Transfer,
  RemoteAccess
};

// In the vendor's order.
enum class Reduction : uint8_t { Sum, Product, Max, Min, None };

// From "sum", "prod", "max" or "min".
Reduction reduction_named(std::string_view name);

// What a rank believes that it is doing. It travels with every message, and both ends must agree on it.
struct Label {
  static constexpr uint64_t kUneven = ~uint64_t{0};

  Operation operation;
  ElementType type = ElementType::U8;
  Reduction reduction = Reduction::None;
  int32_t root = -1;
  uint64_t count = kUneven;

  bool operator==(const Label&) const = default;
};

// "AllReduce (sum) of 8 float"
std::string describe(const Label& label);

}  // namespace belay
