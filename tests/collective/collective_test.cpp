#include "collective/collective.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>
#include <random>

#include "collective/rank_table.h"
#include "collective/remote_memory.h"
#include "support/error.h"

namespace belay {
namespace {

void run_threads(int size, const std::function<void(const std::shared_ptr<Group>&)>& body) {
  const Meeting meeting{new_meeting().job};
  std::vector<std::future<void>> ranks(size);
  for (int rank = 0; rank < size; ++rank) {
    ranks[rank] = std::async(std::launch::async,
                             [&, rank] { body(std::make_shared<Group>(join(meeting, rank, size))); });
  }
  for (auto& rank : ranks) rank.get();
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Collectives, PairByKeyWhateverOrderTheyRunIn) {
  run_threads(3, [](const auto& group) {
    std::vector<std::future<void>> running(6);
    for (int i = 0; i < 6; ++i) {
      const int key = (i + 2 * group->rank()) % 6;
      const Collective collective(group, group->next_tag(std::to_string(key)), ElementType::I32);
      running[i] = std::async(std::launch::async, [=] {
        std::vector<int32_t> values(1 + 5000 * key, key);
        collective.all_reduce(values.data(), values.data(), values.size(), Reduction::Sum);
        EXPECT_EQ(values, std::vector<int32_t>(values.size(), 3 * key));
      });
    }
    for (auto& each : running) each.get();
  });
}

TEST(Collectives, NameAPartOfTheWrongSize) {
  run_threads(2, [](const auto& group) {
    int32_t in[4] = {}, out[4];
    const Parts expected{{0, 1}, {1, group->rank() == 0 ? 2U : 1U}};
    EXPECT_EQ(error_of([&] {
                Collective(group, group->next_tag(), ElementType::I32)
                    .all_to_all(in, even_parts(2, 1), out, expected);
              }),
              group->rank() == 0
                  ? "in AllToAll of int32_t, rank 0 expects 2 elements from rank 1, which sends 1"
                  : "no error");
  });
}

TEST(RemoteMemory, ReachesRegisteredBytesOnly) {
  std::vector<int32_t> owned(3000);
  std::iota(owned.begin(), owned.end(), 0);
  std::atomic<uint64_t> address = 0;
  run_threads(2, [&](const auto& group) {
    const auto barrier = [&] { Collective(group, group->next_tag(), ElementType::U8).barrier(); };
    RemoteMemory memory(group);
    if (group->rank() == 1) {
      address = memory.expose(
          4000, [&](bool, auto access) { access(std::as_writable_bytes(std::span(&owned[1000], 1000))); });
    }
    barrier();
    if (group->rank() == 0) {
      std::vector<int32_t> copy(1000);
      const auto bytes = std::as_writable_bytes(std::span(copy));
      memory.read(1, address, bytes);
      EXPECT_EQ(copy[999], 1999);
      memory.write(1, address + 4, bytes.first(4));
      EXPECT_THROW(memory.read(1, address + 1, bytes), Error);
      EXPECT_THROW(memory.write(1, address - 4, bytes.first(8)), Error);
      EXPECT_THROW(memory.read(0, address, bytes), Error);
    }
    barrier();
  });
  EXPECT_EQ(owned[999], 999);
  EXPECT_EQ(owned[1001], 1000);
}

constexpr std::string_view kTable = R"({"status": "completed", "server_count": "2", "server_list": [
  {"server_id": "b", "device": [{"rank_id": 2}]},  // A comment.
  {"server_id": "a", "host_ip": "198.51.100.1", "device": [{"rank_id": "0"}, {"rank_id": " 1"}]}]})";

std::string table_with(std::string_view from, std::string_view to) {
  std::string text(kTable);
  return text.replace(text.find(from), from.size(), to);
}

TEST(RankTable, TakesNumbersOrStringsAndAByteOrderMark) {
  const Cluster cluster = parse_rank_table("\xef\xbb\xbf" + table_with("\n", "\r\n"));
  EXPECT_EQ(cluster.server_of_rank, (std::vector{1, 1, 0}));
  EXPECT_EQ(cluster.meeting.host, "198.51.100.1");
  EXPECT_EQ(cluster.meeting.job, parse_rank_table(kTable).meeting.job);
}

constexpr std::string_view kSecondVersion = R"({"version": "2.0", "rank_count": 3, "rank_list": [
  {"rank_id": 1, "level_list": [{"net_instance_id": "pod1"}]},
  {"rank_id": 0, "host_port": 20001, "level_list": [
    {"net_instance_id": "pod0", "rank_addr_list": [{"addr_type": "IPV4", "addr": "198.51.100.9"}]},
    {"net_instance_id": "all", "rank_addr_list": [{"addr_type": "EID", "addr": "00df"},
                                                  {"addr_type": "IPV4", "addr": "198.51.100.1"}]}]},
  {"rank_id": 2, "level_list": [{"net_instance_id": "pod1"}]}]})";

TEST(RankTable, OfTheSecondVersionListsRanks) {
  const Cluster cluster = parse_rank_table(kSecondVersion);
  EXPECT_EQ(cluster.server_of_rank, (std::vector{1, 0, 0}));
  EXPECT_EQ(cluster.meeting.host, "198.51.100.1");
  EXPECT_EQ(cluster.meeting.port, 20001);
}

TEST(RankTable, NamesTheFieldAtFault) {
  const auto refusal = [](std::string_view from, std::string_view to) {
    return error_of([&] { parse_rank_table(table_with(from, to)); });
  };
  EXPECT_EQ(
      refusal("2}", "3}"),
      "the rank table's server_list[0].device[0].rank_id is '3', and must be a whole number from 0 to 2");
  EXPECT_EQ(refusal("2}", "1}"), "the rank table's server_list[1].device[1].rank_id repeats rank 1");
  EXPECT_EQ(refusal("device", "devices"), "the rank table has no server_list[0].device");
  EXPECT_EQ(refusal("198.51.100.1", ""), "the rank table's server_list[1].host_ip is empty");
  EXPECT_EQ(refusal("\"2\"", "3"), "the rank table's server_count is 3, but server_list has 2");
}

TEST(RankTable, IsReadWholeOrRefusedHoweverItIsDamaged) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(trial % 2 == 0 ? kTable : kSecondVersion);
    text.replace(random() % text.size(), random() % 4, 1, "\"[]{}:,0-9e\xff"[random() % 12]);
    try {
      for (const int server : parse_rank_table(text).server_of_rank) EXPECT_GE(server, 0) << text;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find("rank table"), std::string::npos);
    }
  }
}

}  // namespace
}  // namespace belay
