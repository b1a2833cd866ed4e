#include "collective/rank_table.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"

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
    const size_t first = raw.find_first_not_of(' ');
    if (first == std::string::npos) throw Error("the rank table's {} is empty", path);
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

// A rank as the table lists it.
struct Entry {
  Field device;
  int server;
};

void check_count(const Field& table, const char* count, const char* list) {
  const size_t items = table[list].items().size();
  if (table.has(count) && table[count].number(1, 1 << 16) != static_cast<int>(items))
    throw Error("the rank table's {} is {}, but {} has {}", count, table[count].text(), list, items);
}

// Version 1 lists servers, each with its devices.
std::vector<Entry> entries_by_server(const Field& table) {
  check_count(table, "server_count", "server_list");
  std::vector<Entry> entries;
  for (int number = 0; const Field& server : table["server_list"].items()) {
    for (const Field& device : server["device"].items()) entries.push_back({device, number});
    ++number;
  }
  return entries;
}

// Version 2 lists ranks. Those of one server share the lowest layer of the network.
std::vector<Entry> entries_by_rank(const Field& table) {
  check_count(table, "rank_count", "rank_list");
  std::vector<Entry> entries;
  std::map<std::string, int> servers;
  for (const Field& device : table["rank_list"].items()) {
    const std::string server = device["level_list"].items()[0]["net_instance_id"].text();
    entries.push_back({device, servers.try_emplace(server, servers.size()).first->second});
  }
  return entries;
}

std::string host_of(const Field& table, const Entry& entry) {
  if (!table.has("rank_list")) {
    const Field server = table["server_list"].items()[entry.server];
    return server[server.has("host_ip") ? "host_ip" : "server_id"].text();
  }
  // The highest layer reaches furthest.
  const std::vector<Field> layers = entry.device["level_list"].items();
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    for (const Field& address : (*layer)["rank_addr_list"].items()) {
      if (address["addr_type"].text().starts_with("IP")) return address["addr"].text();
    }
  }
  throw Error("the rank table's {} has no IP address, at which other hosts would find rank 0",
              entry.device["level_list"].path);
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
  const std::vector<Entry> entries =
      table.has("rank_list") ? entries_by_rank(table) : entries_by_server(table);
  const int size = static_cast<int>(entries.size());
  if (size > kMaxRanks) throw Error("the rank table has {} ranks, and a job may have {}", size, kMaxRanks);
  const bool spans_hosts = std::ranges::any_of(entries, [](const Entry& entry) { return entry.server > 0; });

  Cluster cluster{{}, std::vector<int>(size, -1)};
  for (const Entry& entry : entries) {
    const Field& device = entry.device;
    const int rank = device["rank_id"].number(0, size - 1);
    if (cluster.server_of_rank[rank] >= 0)
      throw Error("the rank table's {} repeats rank {}", device["rank_id"].path, rank);
    cluster.server_of_rank[rank] = entry.server;
    if (rank != 0 || !spans_hosts) continue;
    cluster.meeting.host = host_of(table, entry);
    cluster.meeting.port = device.has("host_port") ? device["host_port"].number(1, 65535) : base_port();
  }
  // From the meaning alone, so that differently saved copies of a table meet.
  cluster.meeting.job = job_named(Json(cluster.server_of_rank).dump());
  return cluster;
}

Cluster read_rank_table(const std::string& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (error) throw Error("cannot read the rank table {}: {}", path, error.message());
  if (bytes > kMaxTableBytes) throw Error("the rank table {} is over {} MiB", path, kMaxTableBytes >> 20);
  return parse_rank_table(read_file(path));
}

}  // namespace belay
