#include "collective/exchange.h"

#include "support/error.h"

namespace belay {
namespace {

struct Progress {
  int world_peer;
  std::shared_ptr<Delivery> delivery;
  std::optional<Message> answer;
};

std::string disagreement(const Group& group, const Trade& trade, const Message& answer) {
  if (answer.label != trade.label) {
    return fmt::format("rank {} is in {}, but rank {} is in {}", group.rank(), describe(trade.label),
                       trade.peer, describe(answer.label));
  }
  if (answer.data.size() == trade.expected_bytes) return {};
  const uint64_t element = bytes_of(trade.label.type);
  return fmt::format("in {}, rank {} expects {} elements from rank {}, which sends {}", describe(trade.label),
                     group.rank(), trade.expected_bytes / element, trade.peer, answer.data.size() / element);
}

}  // namespace

void exchange(Group& group, std::span<const Trade> trades, FunctionRef<void(std::span<const Bytes>)> use) {
  if (trades.empty()) return;
  Transport& transport = group.transport();
  std::vector<Progress> states;
  states.reserve(trades.size());
  for (const Trade& trade : trades) {
    Progress& state = states.emplace_back(Progress{group.world_rank(trade.peer)});
    if (trade.peer == group.rank()) {
      state.answer = {state.world_peer, trade.label, trade.offer};
    } else {
      state.delivery = transport.send(state.world_peer, trade.tag, trade.label, trade.offer);
    }
  }
  transport.wait(trades[0].label, group.timeout(), [&](std::vector<int>& awaited) {
    for (size_t i = 0; i < trades.size(); ++i) {
      Progress& state = states[i];
      if (!state.answer) state.answer = transport.take(state.world_peer, trades[i].tag);
      if (!state.answer) awaited.push_back(state.world_peer);
    }
  });

  std::string problem;
  std::vector<Bytes> offers;
  offers.reserve(trades.size());
  for (size_t i = 0; i < trades.size(); ++i) {
    if (problem.empty()) problem = disagreement(group, trades[i], *states[i].answer);
    offers.push_back(states[i].answer->data);
  }
  if (problem.empty()) use(offers);

  // Even after a disagreement: the peers must be let go, and be done with this rank's memory.
  for (Progress& state : states) state.answer.reset();
  transport.wait(trades[0].label, group.timeout(), [&](std::vector<int>& awaited) {
    for (const Progress& state : states) {
      if (state.delivery && !state.delivery->done) awaited.push_back(state.world_peer);
    }
  });
  if (!problem.empty()) throw Error("{}", problem);
}

}  // namespace belay
