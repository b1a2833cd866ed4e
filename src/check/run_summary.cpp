#include "check/run_summary.h"

#include <cstdio>
#include <cstdlib>

#include "check/suppressions.h"
#include "support/settings.h"

namespace belay {

RunSummary::RunSummary() {
  if (const auto file = environment_variable("BELAY_SUPPRESSIONS")) Suppressions::load(*file);
  if (const auto file = environment_variable("BELAY_REPORT")) {
    file_ = output_path(*file);
    write_file(*file_, Report().to_json());
    unsetenv("BELAY_REPORT");
  }
  setenv(RunFolder::kVariable, storage_.path().c_str(), 1);
}

int RunSummary::finish(int status) {
  const Report report = folder_.gather();
  std::fprintf(stderr, "belay: %s\n", report.summary().c_str());
  if (file_) write_file(*file_, report.to_json());
  if (outer_) {
    outer_->add(report.counts);
    outer_->store(report.findings);
  }
  return status == 0 && report.count(Severity::Error) > 0 ? kErrorExitStatus : status;
}

}  // namespace belay
