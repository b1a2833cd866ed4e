#pragma once

#include "check/run_folder.h"
#include "support/files.h"

namespace belay {

// Gathers what is found in every process that this one goes on to start, however deep.
class RunSummary {
 public:
  // Reads BELAY_REPORT and BELAY_SUPPRESSIONS, and throws an Error at once if either is unusable.
  RunSummary();

  // Prints the summary and writes the report. Returns the status to end with, given the command's.
  int finish(int status);

 private:
  std::optional<RunFolder> outer_ = RunFolder::inherited();
  std::optional<std::filesystem::path> file_;
  TemporaryFolder storage_;
  RunFolder folder_{storage_.path()};
};

}  // namespace belay
