#include "check/run_folder.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <set>

#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

std::shared_ptr<Report::Counts> map_counts(const std::filesystem::path& file) {
  constexpr size_t kBytes = sizeof(Report::Counts);
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* mapped = descriptor >= 0 && ftruncate(descriptor, kBytes) == 0
                     ? mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
  const int failure = errno;
  close(descriptor);
  if (mapped == MAP_FAILED) throw Error("cannot map {}: {}", file.string(), std::strerror(failure));
  return {static_cast<Report::Counts*>(mapped), [](void* counts) { munmap(counts, kBytes); }};
}

}  // namespace

std::optional<RunFolder> RunFolder::inherited() {
  const auto folder = environment_variable(kVariable);
  if (!folder || access(folder->c_str(), W_OK) != 0) return std::nullopt;
  return RunFolder(*folder);
}

// Process ids come round again, and the time also puts the files in order.
RunFolder::RunFolder(std::filesystem::path folder)
    : folder_(std::move(folder)),
      own_file_(folder_ / fmt::format("{:020}-{}.json",
                                      std::chrono::steady_clock::now().time_since_epoch().count(), getpid())),
      counts_(map_counts(folder_ / "counts")) {}

void RunFolder::add(const Report::Counts& counts) {
  std::atomic_ref(counts_->launches) += counts.launches;
  std::atomic_ref(counts_->checked_launches) += counts.checked_launches;
  std::atomic_ref(counts_->suppressed) += counts.suppressed;
}

void RunFolder::store(const std::vector<Finding>& findings) const {
  write_file(own_file_, Report{{}, findings}.to_json());
}

Report RunFolder::gather() const {
  Report all{*counts_};
  const std::filesystem::directory_iterator listing(folder_);
  for (const auto& file : std::set<std::filesystem::path>(begin(listing), end(listing))) {
    if (file.extension() != ".json") continue;
    for (const Finding& finding : Report::from_json(read_file(file)).findings) all.add(finding);
  }
  return all;
}

}  // namespace belay
