#pragma once

// Calls a package's operators for another process, which thereby outlives their crashes and endless loops.
//
// A message is a line of JSON, then the bytes of the tensors that it lists, in order. A tensor is
// {"dtype", "shape"}, and "inputs" and "outputs" hold a list of tensors for each port. The first message out
// describes the operators. After it, each request gets one reply:
//
//   {"operator", "inputs", "outputs", "attributes", "run"}   Outputs have no bytes, nor has a mere tiling.
//   {"outputs", "launched"} | {"key", "blocks"} | {"refused": TEXT} | {"failed": TEXT, "kind"}

#include <filesystem>

namespace belay {

// Serves on standard input and output until the input ends. What operators print goes to standard error.
void serve_calls(const std::filesystem::path& tree);

}  // namespace belay
