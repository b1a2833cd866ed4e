// Time per node should not grow with a graph: each row does 10,000 nodes' work on both sides. Small graphs
// that are all alive at once take as much memory as the large one, which shows how much is owed to the
// caches.

#include <algorithm>
#include <deque>
#include <vector>

#include "belay/graph/compiled_graph.h"
#include "support/compare.h"

namespace belay::bench {
namespace {

constexpr uint32_t kNodes = 10'000;
constexpr uint32_t kSmallNodes = 100;

GraphDescription chain(uint32_t length) {
  GraphDescription graph{"chain", {{"Data", "x", {}, {{"y", undeclared()}}}}, {0}, {{length, 0}}};
  for (uint32_t i = 0; i < length; ++i) {
    graph.nodes.push_back({"Xdivy", "step", {{"x1", {i, 0}}, {"x2", {0, 0}}}, {{"y", undeclared()}}});
  }
  return graph;
}

void repeat_small(const std::function<void()>& work) {
  for (uint32_t done = 0; done < kNodes; done += kSmallNodes) work();
}

const Suite suite([] {
  std::vector<float> ones(1024, 1);
  const std::vector<TensorView> inputs = {dense_view(ones.data(), ge::DT_FLOAT, {std::ssize(ones)})};
  const auto compile_and_run = [&](uint32_t length) { CompiledGraph(chain(length)).run(inputs); };
  compare(
      "First run of a 10,000-node graph, against 100 graphs of 100 nodes",
      [&] { repeat_small([&] { compile_and_run(kSmallNodes); }); }, [&] { compile_and_run(kNodes); });
  compare(
      "The same, against 100 graphs that are alive at once",
      [&] {
        std::vector<GraphDescription> descriptions;
        repeat_small([&] { descriptions.push_back(chain(kSmallNodes)); });
        std::deque<CompiledGraph> graphs;
        for (GraphDescription& description : descriptions) graphs.emplace_back(std::move(description));
        for (CompiledGraph& graph : graphs) graph.run(inputs);
      },
      [&] { compile_and_run(kNodes); });

  CompiledGraph small(chain(kSmallNodes));
  CompiledGraph large(chain(kNodes));
  compare(
      "Later run of a 10,000-node graph, against 100 runs of 100 nodes",
      [&] { repeat_small([&] { small.run(inputs); }); }, [&] { large.run(inputs); });
  std::deque<CompiledGraph> many;
  repeat_small([&] { many.emplace_back(chain(kSmallNodes)); });
  compare(
      "The same, against one run of each of 100 graphs",
      [&] { std::ranges::for_each(many, [&](CompiledGraph& graph) { graph.run(inputs); }); },
      [&] { large.run(inputs); });
});

}  // namespace
}  // namespace belay::bench
