#include "cli/programs.h"

#include <csignal>
#include <cstring>
#include <future>
#include <nlohmann/json.hpp>

#include "collective/meeting.h"
#include "runtime/context.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

std::string rank_table(int size) {
  nlohmann::json devices;
  for (int rank = 0; rank < size; ++rank) {
    devices.push_back(
        {{"device_id", std::to_string(rank % device_count())}, {"rank_id", std::to_string(rank)}});
  }
  const nlohmann::json server = {{"server_id", "127.0.0.1"}, {"device", devices}};
  return nlohmann::json{{"status", "completed"},
                        {"version", "1.0"},
                        {"server_count", "1"},
                        {"server_list", nlohmann::json::array({server})}}
      .dump(2);
}

// Says nothing of the signals that come from the user's own terminal or pipeline.
std::optional<std::string> fatal_signal(int status) {
  const int signal = status - 128;
  if (signal <= 0 || signal > SIGSYS || signal == SIGINT || signal == SIGPIPE) return std::nullopt;
  return strsignal(signal);
}

Command as_rank(const Command& command, int rank) {
  Command ranked{"env", fmt::format("ASCEND_DEVICE_ID={}", rank % device_count())};
  for (const char* name : {"RANK_ID", "RANK", "LOCAL_RANK"})
    ranked.push_back(fmt::format("{}={}", name, rank));
  if (const auto name = environment_variable("BELAY_TRACE")) {
    std::filesystem::path file = *name;
    file.replace_extension(fmt::format("rank{}{}", rank, file.extension().string()));
    ranked.push_back("BELAY_TRACE=" + file.string());
  }
  // Through sh, because env would take a program whose path holds '=' for a variable.
  append(ranked, {"sh", "-c", R"(exec "$@")", "belay"});
  append(ranked, command);
  return ranked;
}

// Reports a failure at once: the other ranks may wait for this one until their timeout.
int run_rank(const Command& command, int rank) {
  const int status = run_attached(command);
  if (status != 0) {
    fmt::print(stderr, "belay: rank {} failed: {}\n", rank,
               fatal_signal(status).value_or(fmt::format("status {}", status)));
  }
  return status;
}

}  // namespace

int run_program(const Command& command) {
  const int status = run_attached(command);
  if (const auto signal = fatal_signal(status))
    fmt::print(stderr, "belay: the program was ended: {}\n", *signal);
  return status;
}

int run_ranks(const Command& command, int size) {
  if (size < 1 || size > kMaxRanks) throw Error("-n is {}, and must be from 1 to {}", size, kMaxRanks);
  const TemporaryFolder folder;
  const auto table = folder.path() / "ranks.json";
  write_file(table, rank_table(size));
  setenv("RANK_TABLE_FILE", table.c_str(), 1);
  setenv("JOB_ID", std::to_string(new_meeting().job).c_str(), 1);
  for (const char* name : {"RANK_SIZE", "WORLD_SIZE", "LOCAL_WORLD_SIZE"})
    setenv(name, std::to_string(size).c_str(), 1);
  setenv("MASTER_ADDR", "127.0.0.1", 1);
  setenv("MASTER_PORT", "29500", 0);

  std::vector<std::future<int>> ranks;
  ranks.reserve(size);
  for (int rank = 0; rank < size; ++rank)
    ranks.push_back(std::async(std::launch::async, run_rank, as_rank(command, rank), rank));
  int status = 0;
  for (auto& rank : ranks) {
    const int own = rank.get();
    if (status == 0) status = own;
  }
  return status;
}

}  // namespace belay
