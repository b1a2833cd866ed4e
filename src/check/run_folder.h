#pragma once

#include <filesystem>
#include <optional>

#include "check/report.h"

namespace belay {

// Where the processes under one `belay run` leave their results. Nothing waits for a process's exit to be
// written, as workers are often killed or skip their exit handlers.
class RunFolder {
 public:
  static constexpr const char* kVariable = "BELAY_RUN_FOLDER";

  // The folder of the `belay run` that started this process, if it is still running.
  static std::optional<RunFolder> inherited();
  explicit RunFolder(std::filesystem::path folder);

  void add(const Report::Counts& counts);
  // Replaces this process's findings.
  void store(const std::vector<Finding>& findings) const;
  Report gather() const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path own_file_;
  std::shared_ptr<Report::Counts> counts_;  // Mapped by every process.
};

}  // namespace belay
