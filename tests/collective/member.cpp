// Run as two ranks, which find their job in the environment.

#include <gtest/gtest.h>

#include "array_ops.h"
#include "collective/collective.h"
#include "collective/job.h"
#include "ge/ge_api.h"
#include "hcom_ops.h"
#include "support/error.h"

namespace {

using belay::kWorldGroup;
using Values = std::vector<float>;

TEST(Job, GivesRemoteAccessToRegisteredBytesOnly) {
  const auto world = belay::find_group(kWorldGroup);
  const auto collective = [&] {
    return belay::Collective(world, world->next_tag(), belay::ElementType::U64);
  };
  const int rank = world->rank(), other = 1 - rank;
  fmt::print("rank {} on server {}\n", rank, belay::server_of(rank));
  static Values exposed(100'000, static_cast<float>(rank));
  const auto exposed_bytes = std::as_writable_bytes(std::span(exposed));
  uint64_t addresses[2];
  addresses[rank] =
      belay::remote_memory().expose(exposed_bytes.size(), [=](bool, auto access) { access(exposed_bytes); });
  collective().all_gather(&addresses[rank], addresses, belay::even_parts(2, 1));

  Values copy(exposed.size(), -1);
  const auto bytes = std::as_writable_bytes(std::span(copy));
  belay::remote_memory().read(other, addresses[other], bytes);
  EXPECT_EQ(copy, Values(copy.size(), static_cast<float>(other)));
  EXPECT_THROW(belay::remote_memory().write(other, addresses[other] + 4, bytes), belay::Error);
  collective().barrier();
}

TEST(CollectiveNodes, ExchangeTensorsBetweenGraphs) {
  const int rank = belay::find_group(kWorldGroup)->rank();
  const Values own = rank == 0 ? Values{1, 2} : Values{10, 20};
  const ge::TensorDesc pair(ge::Shape({2}));
  ge::GEInitialize(belay::GeOptions());
  ge::op::Data x("x");
  x.update_output_desc_y(pair);

  auto sum = ge::op::HcomAllReduce().set_input_x(x).set_attr_reduction("sum").set_attr_group(kWorldGroup);
  auto all = ge::op::HcomAllGather().set_input_x(x).set_attr_rank_size(2).set_attr_group(kWorldGroup);
  auto part = ge::op::HcomReduceScatter()
                  .set_input_x(all)
                  .set_attr_reduction("prod")
                  .set_attr_rank_size(2)
                  .set_attr_group(kWorldGroup);
  auto most =
      ge::op::HcomReduce().set_input_x(x).set_attr_reduction("max").set_attr_root_rank(0).set_attr_group(
          kWorldGroup);
  auto first = ge::op::HcomBroadcast()
                   .create_dynamic_input_x(1)
                   .create_dynamic_output_y(1)
                   .set_dynamic_input_x(0, x)
                   .set_attr_root_rank(0)
                   .set_attr_group(kWorldGroup);
  auto send =
      ge::op::HcomSend().set_input_x(x).set_attr_sr_tag(3).set_attr_dest_rank(1).set_attr_group(kWorldGroup);
  auto receive = ge::op::HcomReceive()
                     .set_attr_sr_tag(3)
                     .set_attr_src_rank(0)
                     .set_attr_shape({2})
                     .set_attr_dtype(ge::DT_FLOAT)
                     .set_attr_group(kWorldGroup);

  ge::Session session{belay::GeOptions()};
  uint32_t id = 0;
  const auto run = [&](const std::vector<ge::Operator>& ends) {
    ge::Graph graph("collectives");
    graph.SetInputs({x}).SetOutputs(ends);
    std::vector<ge::Tensor> outputs;
    EXPECT_EQ(session.AddGraph(++id, graph), ge::SUCCESS);
    EXPECT_EQ(session.RunGraph(id, {{pair, reinterpret_cast<const uint8_t*>(own.data()), 8}}, outputs),
              ge::SUCCESS);
    Values values;
    for (const ge::Tensor& output : outputs) {
      const auto* data = reinterpret_cast<const float*>(output.GetData());
      values.insert(values.end(), data, data + output.GetSize() / sizeof(float));
    }
    return values;
  };
  EXPECT_EQ(run({sum, all, most, first}), (Values{11, 22, 1, 2, 10, 20, 10, 20, 1, 2}));
  EXPECT_EQ(run({part}), (Values{own[0] * own[0], own[1] * own[1]}));
  EXPECT_EQ(rank == 0 ? run({send, x}) : run({receive}), (Values{1, 2}));
}

}  // namespace
