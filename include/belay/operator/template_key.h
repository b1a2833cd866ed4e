#pragma once

// Tiling keys that stand for the arguments of a kernel template.

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "graph/ascend_string.h"

namespace belay {

// Any integer or enumerator.
struct KeyValue {
  template <class T>
  KeyValue(T value) : value(static_cast<uint64_t>(value)) {}

  uint64_t value;
};

// One template parameter, and the values that a declaration or a selection allows it.
struct KeyField {
  enum class Kind : uint8_t {
    Listed,      // The key holds the value's position in the declaration.
    Number,      // The key holds the value.
    Type,        // The key holds a ge::DataType, and the template takes the type.
    KernelType,  // A Number that also chooses the cores.
    Remark,      // In a selection only; it is no parameter.
  };

  // A Listed field's `values` begin with an ASCENDC_TPL_UI_* mode.
  KeyField(const char* name, Kind kind, unsigned bits, const std::vector<KeyValue>& values);

  ge::AscendString name;
  Kind kind;
  unsigned bits;
  std::vector<uint64_t> values;
};

// The template's parameters, or one selection of their values that is compiled.
using KeyFields = std::vector<KeyField>;

constexpr uint64_t kInvalidKey = ~uint64_t{0};

// Logs an error and returns kInvalidKey unless `arguments` are as declared.
uint64_t encode_key(const KeyFields& declaration, std::initializer_list<KeyValue> arguments);

}  // namespace belay
