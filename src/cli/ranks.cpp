#include "cli/ranks.h"

#include <future>
#include <nlohmann/json.hpp>

#include "collective/meeting.h"
#include "runtime/context.h"
#include "support/files.h"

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

}  // namespace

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
  for (int rank = 0; rank < size; ++rank) {
    // Through sh, because env would take a program whose path holds '=' for a variable.
    Command ranked{"env", fmt::format("ASCEND_DEVICE_ID={}", rank % device_count())};
    for (const char* name : {"RANK_ID", "RANK", "LOCAL_RANK"})
      ranked.push_back(fmt::format("{}={}", name, rank));
    append(ranked, {"sh", "-c", R"(exec "$0" "$@")"});
    append(ranked, command);
    ranks.push_back(std::async(std::launch::async, run_attached, ranked));
  }
  int status = 0;
  for (auto& rank : ranks) {
    const int own = rank.get();
    if (status == 0) status = own;
  }
  return status;
}

}  // namespace belay
