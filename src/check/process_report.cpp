#include "check/process_report.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "check/run_folder.h"
#include "check/suppressions.h"
#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

std::vector<Finding> findings_of(const char* kernel, std::span<const LaunchFault> faults) {
  std::vector<const void*> sites;
  for (const LaunchFault& one : faults) {
    sites.push_back(one.fault.site);
    for (const Fault::Note& note : one.fault.notes) sites.push_back(note.site);
  }
  const std::vector<SourceLocation> places = locate(sites);
  auto place = places.begin();
  Report folded;
  for (const auto& [fault, core, cores, count] : faults) {
    Finding finding{fault.rule,   fault.severity, *place++, fault.message, {},
                    fault.advice, kernel,         core,     cores,         count};
    for (const Fault::Note& note : fault.notes) finding.notes.push_back({*place++, note.message});
    folded.add(finding);
  }
  return std::move(folded.findings);
}

class ProcessReport {
 public:
  ProcessReport() {
    if (const auto file = environment_variable("BELAY_SUPPRESSIONS"))
      suppressions_ = Suppressions::load(*file);
    if (const auto file = environment_variable("BELAY_REPORT"); file && !run_folder_)
      file_ = output_path(*file);
    if (file_) store();
  }

  std::string add_launch(const char* kernel, bool was_checked, std::span<const LaunchFault> faults) {
    const std::lock_guard lock(mutex_);
    Report::Counts counts{1, was_checked, 0};
    std::string errors;
    bool has_news = false;
    for (const Finding& finding : faults.empty() ? std::vector<Finding>() : findings_of(kernel, faults)) {
      if (suppressions_.cover(finding)) {
        counts.suppressed += suppressed_.add(finding);
        continue;
      }
      if (report_.add(finding)) {
        has_news = true;
        std::fputs(finding.text().c_str(), stderr);
      }
      if (finding.severity == Severity::Error) errors += finding.text();
    }
    report_.counts += counts;
    if (run_folder_) run_folder_->add(counts);
    if (has_news) store();
    return errors;
  }

  // Returns the status that the process should end with.
  int finish(int status) {
    if (getpid() != process_) return status;
    const std::lock_guard lock(mutex_);
    try {
      if (file_ || !report_.findings.empty()) store();
    } catch (const Error& error) {
      std::fprintf(stderr, "belay: %s\n", error.what());
      if (status == 0) status = EXIT_FAILURE;
    }
    if (report_.count(Severity::Error) == 0) return status;
    if (!run_folder_) std::fprintf(stderr, "belay: %s\n", report_.summary().c_str());
    return status == 0 ? kErrorExitStatus : status;
  }

 private:
  void store() const {
    if (run_folder_) run_folder_->store(report_.findings);
    if (file_) write_file(*file_, report_.to_json());
  }

  const pid_t process_ = getpid();
  std::optional<RunFolder> run_folder_ = RunFolder::inherited();
  std::optional<std::filesystem::path> file_;
  Suppressions suppressions_;
  std::mutex mutex_;
  Report report_;
  Report suppressed_;
};

std::atomic<ProcessReport*> started_report;

ProcessReport& process_report() {
  static auto* const report = started_report = new ProcessReport;
  return *report;
}

// Registered as the library loads, so that it runs after the streams have drained and after the program's
// own handlers. The C library lets a handler call exit: the remaining ones run, and the later status holds.
[[maybe_unused]] const int kExitHandler = on_exit(
    [](int status, void*) {
      ProcessReport* report = started_report;
      if (!report) return;
      if (const int wanted = report->finish(status & 0xff); wanted != (status & 0xff)) std::exit(wanted);
    },
    nullptr);

}  // namespace

void prepare_process_report() { process_report(); }

std::string report_launch(const char* kernel, bool was_checked, std::span<const LaunchFault> faults) {
  return process_report().add_launch(kernel, was_checked, faults);
}

}  // namespace belay
