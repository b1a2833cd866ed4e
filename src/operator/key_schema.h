#pragma once

#include <optional>
#include <string>

#include "belay/operator/template_key.h"

namespace belay {

// What a kernel's source declares of its template's parameters.
struct KeySchema {
  KeyFields declaration;
  std::vector<KeyFields> selections;
};

// One instance of the template.
struct KernelInstance {
  std::string arguments;                // "1, float"
  std::optional<uint64_t> kernel_type;  // An ASCENDC_TPL_* number.
};

// Throws an Error if the key stands for no instance that is selected.
KernelInstance decode_key(const KeySchema& schema, uint64_t key);

// The key of the first instance that is selected.
uint64_t first_key(const KeySchema& schema);

}  // namespace belay
