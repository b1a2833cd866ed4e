#pragma once

// Works out, from its layout alone, how to build a folder that has op_host/ and op_kernel/.

#include <filesystem>
#include <vector>

#include "belay/device/chip.h"

namespace belay {

struct SourceFolder {
  // Without a chip, it takes one that the OpDefs name: the default if they name that.
  SourceFolder(const std::filesystem::path& folder, const Chip* wanted,
               const std::vector<std::filesystem::path>& more_includes);

  // The file of an operator's kernel. Throws an Error if there is none.
  std::filesystem::path kernel_file(const std::string& stem, const std::string& entry,
                                    const Chip& target) const;

  // A repository of operators installs each op_kernel/ as a folder named after its operator, side by side,
  // and its kernels include each other that way. Mimics it in `scratch`, and returns folders to search.
  std::vector<std::filesystem::path> link_sibling_kernels(const std::filesystem::path& scratch) const;

  // Whether one of `include_folders` is the repository's, and neither the operator's nor the user's.
  bool is_shared(const std::filesystem::path& folder) const;

  std::filesystem::path root;
  std::filesystem::path repository;  // The folder above that has common/, if there is one.
  const Chip* chip = nullptr;
  bool is_for_one_chip = false;  // It was asked for, or the sources differ by architecture.
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::filesystem::path> host_sources;
};

}  // namespace belay
