#pragma once

// Works out, from its layout alone, how to build a folder that has op_host/ and op_kernel/, or op_api/.

#include <filesystem>
#include <vector>

#include "belay/device/chip.h"
#include "operator/packaging/header_search.h"

namespace belay {

struct HostSources {
  std::vector<std::filesystem::path> own;  // With those elsewhere that register something for its operators.
  // Those that the package may do without: its op_graph/, and what comes with the headers that it includes.
  std::vector<std::filesystem::path> related;
  // Code for all chips sometimes calls into these.
  std::vector<std::filesystem::path> for_other_chips;
};

// Hand-written aclnn functions.
struct ApiSources {
  std::vector<std::filesystem::path> own;
  std::vector<std::filesystem::path> related;  // Those of other operators, which they may call.
  std::vector<std::filesystem::path> headers;  // For their callers.
  std::set<std::filesystem::path> called;      // The folders of those other operators that launch a kernel.
};

class SourceFolder {
 public:
  // Without a chip, it takes one that the OpDefs name: the default if they name that.
  SourceFolder(const std::filesystem::path& folder, const Chip* wanted,
               const std::vector<std::filesystem::path>& more_includes);

  const std::filesystem::path& root() const { return root_; }
  // Null if no chip was asked for, and the sources serve all alike.
  const Chip* only_chip() const { return is_for_one_chip_ ? chip_ : nullptr; }
  const HostSources& host_sources() const { return host_sources_; }
  const ApiSources& api_sources() const { return api_sources_; }
  // It has no kernel: its aclnn functions call other operators.
  bool is_api_only() const;

  // The file of an operator's kernel. Throws an Error if there is none.
  std::filesystem::path kernel_file(const std::string& stem, const std::string& entry,
                                    const Chip& target) const;

  // Where to search for headers.
  const std::vector<std::filesystem::path>& host_folders() const { return host_folders_; }
  std::vector<std::filesystem::path> kernel_folders(const std::vector<std::filesystem::path>& kernels) const;

  // Whether one of those is the repository's, and neither the operator's nor the user's.
  bool is_shared(const std::filesystem::path& folder) const;

 private:
  void find_host_sources(HeaderSearch& search);
  void find_api_sources(HeaderSearch& search);

  std::filesystem::path root_;
  std::filesystem::path repository_;  // Empty if the folder stands alone.
  const Chip* chip_ = nullptr;
  bool is_for_one_chip_ = false;
  std::vector<std::filesystem::path> usual_folders_;
  std::vector<std::filesystem::path> host_folders_;
  HostSources host_sources_;
  ApiSources api_sources_;
};

}  // namespace belay
