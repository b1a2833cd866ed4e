#include "collective/cluster.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/settings.h"

namespace belay {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxTableBytes = 16 << 20;

// A value in the table, and the path to it.
struct Field {
  const Json& value;
  std::string path;

  bool has(const char* key) const { return value.is_object() && value.contains(key); }

  Field operator[](const char* key) const {
    const std::string inner = path.empty() ? key : fmt::format("{}.{}", path, key);
    if (!has(key)) throw Error("the rank table has no {}", inner);
    return {value[key], inner};
  }

  std::vector<Field> items() const {
    if (!value.is_array() || value.empty())
      throw Error("the rank table's {} must be a list that is not empty", path);
    std::vector<Field> all;
    for (size_t i = 0; i < value.size(); ++i) all.push_back({value[i], fmt::format("{}[{}]", path, i)});
    return all;
  }

  std::string text() const {
    if (!value.is_string() && !value.is_number())
      throw Error("the rank table's {} must be a string or a number", path);
    const std::string raw = value.is_string() ? value.get<std::string>() : value.dump();
    const size_t first = std::min(raw.find_first_not_of(' '), raw.size());
    return raw.substr(first, raw.find_last_not_of(' ') + 1 - first);
  }

  int number(int low, int high) const {
    const std::string digits = text();
    int parsed = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), parsed);
    if (error != std::errc() || end != digits.data() + digits.size() || parsed < low || parsed > high) {
      throw Error("the rank table's {} is '{}', and must be a whole number from {} to {}", path, digits, low,
                  high);
    }
    return parsed;
  }
};

std::optional<std::string> first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (auto value = environment_variable(name)) return value;
  }
  return std::nullopt;
}

int first_number(std::initializer_list<const char*> names, int fallback, int low) {
  const auto* name =
      std::ranges::find_if(names, [](const char* each) { return environment_variable(each).has_value(); });
  return name == names.end() ? fallback : static_cast<int>(number_variable(*name, 0, low, kMaxRanks));
}

uint64_t job_named(std::string_view name) {
  return stable_hash(name, stable_hash(environment_variable("JOB_ID").value_or("")));
}

}  // namespace

Cluster parse_rank_table(std::string_view text) {
  Json json;
  try {
    // The vendor's own examples carry comments.
    json = Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    throw Error("the rank table is not JSON: {}", error.what());
  }
  const Field table{json, ""};
  if (table.has("status") && table["status"].text() != "completed") {
    throw Error("the rank table's status is '{}', and must be 'completed'", table["status"].text());
  }
  const std::vector<Field> servers = table["server_list"].items();
  if (table.has("server_count") && table["server_count"].number(1, kMaxRanks) != std::ssize(servers)) {
    throw Error("the rank table's server_count is {}, but server_list has {}", table["server_count"].text(),
                servers.size());
  }

  size_t size = 0;
  for (const Field& server : servers) size += server["device"].items().size();
  if (size > kMaxRanks) throw Error("the rank table has {} ranks, and a job may have {}", size, kMaxRanks);
  Cluster cluster{{}, std::vector<int>(size, -1)};
  for (int server = 0; server < std::ssize(servers); ++server) {
    for (const Field& device : servers[server]["device"].items()) {
      const int rank = device["rank_id"].number(0, static_cast<int>(size) - 1);
      if (cluster.server_of_rank[rank] >= 0)
        throw Error("the rank table's {} repeats rank {}", device["rank_id"].path, rank);
      cluster.server_of_rank[rank] = server;
    }
  }
  // From the meaning alone, so that differently saved copies of a table meet.
  cluster.meeting.job = job_named(Json(cluster.server_of_rank).dump());
  if (servers.size() > 1) {
    const Field& root = servers[cluster.server_of_rank[0]];
    cluster.meeting.host = root[root.has("host_ip") ? "host_ip" : "server_id"].text();
    cluster.meeting.port = base_port();
  }
  return cluster;
}

Cluster read_rank_table(const std::string& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (error) throw Error("cannot read the rank table {}: {}", path, error.message());
  if (bytes > kMaxTableBytes) throw Error("the rank table {} is over {} MiB", path, kMaxTableBytes >> 20);
  std::ifstream file(path);
  return parse_rank_table(std::string(std::istreambuf_iterator<char>(file), {}));
}

Membership membership_from_environment() {
  const int rank = first_number({"RANK_ID", "RANK", "OMPI_COMM_WORLD_RANK"}, 0, 0);
  if (const auto path = environment_variable("RANK_TABLE_FILE")) return {read_rank_table(*path), rank};

  if (environment_variable("CM_CHIEF_IP"))
    throw Error("start-up by the CM_* variables is not supported: use a rank table");
  const int size = first_number({"RANK_SIZE", "WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"}, 1, 1);
  const int per_host = first_number({"LOCAL_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"}, size, 1);
  Cluster cluster{size == 1
                      ? new_meeting()
                      : Meeting{job_named(first_variable({"PMIX_NAMESPACE", "MASTER_PORT"}).value_or(""))}};
  for (int each = 0; each < size; ++each) cluster.server_of_rank.push_back(each / per_host);
  if (per_host < size) {
    const auto host = environment_variable("MASTER_ADDR");
    if (!host) throw Error("the job spans hosts: set MASTER_ADDR to rank 0's address");
    cluster.meeting.host = *host;
    cluster.meeting.port = base_port();
  }
  return {cluster, rank};
}

}  // namespace belay
