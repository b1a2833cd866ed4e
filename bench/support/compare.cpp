#include "support/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace belay::bench {
namespace {

constexpr int kTurns = 9;
constexpr double kTurnSeconds = 0.01;

std::string filter;

std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}

// Seconds for each run. The first run of a turn warms the caches and is not counted.
double time_turn(const std::function<void()>& work) {
  work();
  const auto start = std::chrono::steady_clock::now();
  for (int runs = 1;; ++runs) {
    work();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed.count() >= kTurnSeconds) return elapsed.count() / runs;
  }
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

Suite::Suite(void (*run)()) { suites().push_back(run); }

bool is_selected(const std::string& label) { return label.find(filter) != std::string::npos; }

void compare(const std::string& label, const std::function<void()>& baseline,
             const std::function<void()>& belay) {
  if (!is_selected(label)) return;
  std::vector<double> theirs, ours;
  for (int turn = 0; turn < kTurns; ++turn) {
    theirs.push_back(time_turn(baseline));
    ours.push_back(time_turn(belay));
  }
  fmt::print("| {} | {:.1f} µs | {:.1f} µs | {:.2f}x |\n", label, median(theirs) * 1e6, median(ours) * 1e6,
             median(theirs) / median(ours));
  std::fflush(stdout);
}

}  // namespace belay::bench

int main(int argc, char** argv) {
  if (argc > 1) belay::bench::filter = argv[1];
  for (const auto run : belay::bench::suites()) run();
}
