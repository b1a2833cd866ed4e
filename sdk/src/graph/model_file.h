#pragma once

// The .om files of Belay's atc: a line of JSON, and then the bytes of the constants, one after another.

#include "framework_model.h"

namespace belay {

struct ModelFile {
  std::string chip;
  FrameworkModel model;  // Its constants point into the file's bytes.
};

// Throws a StatusError that says what is wrong with the file.
ModelFile parse_model_file(std::string_view bytes);

}  // namespace belay
