#pragma once

#include <set>
#include <string_view>

#include "compiler/rewrite.h"
#include "operator/key_schema.h"

namespace belay {

// What a kernel's source says about how it is to be compiled.
struct Survey {
  std::vector<KernelDefinition> kernels;
  std::optional<KeySchema> schema;
  std::string tiling_struct;  // From REGISTER_TILING_DEFAULT.
  // From TILING_KEY_IS. Empty if the source names none, or any that is not a plain number.
  std::set<uint64_t> keys;
};

// Reads the preprocessor's output for a source in which the macros named above are not defined. Throws an
// Error that quotes a template declaration that it cannot follow.
Survey survey_source(std::string_view preprocessed);

}  // namespace belay
