// An expression graph as a type.
#pragma once

#include "op_common/atvoss/util/vec.h"

namespace belay::dag {

template <class Operation, class... Arguments>
struct Node {
  using Type = typename Operation::ResultType;
  static constexpr Kind kKind = Kind::Node;
  static constexpr Role kRole = Operation::kRole;
  static constexpr bool kIsCustom = !kIsKnown<Operation>;
};

template <class Operation, class... Arguments>
struct Bound {
  using Type = Node<Operation, Arguments...>;
};
// Graphs that serve several dtypes often cast to the type that they have.
template <class T, int mode, class Argument>
struct Bound<Ops::Base::Vec::Cast<T, T, mode>, Argument> {
  using Type = Argument;
};

// An input that is marked as a scalar has one element, however it enters.
template <class T, class Stored, uint64_t index>
struct Bound<Ops::Base::Vec::CopyIn<T>, Leaf<Kind::ScalarInput, Stored, index>> {
  using Type = Node<Ops::Base::Vec::Duplicate<T>, Leaf<Kind::ScalarInput, T, index>>;
};

// Adds to `Seen` whatever `Next` leads to, leaves too: each once, and after all that it needs.
template <class Seen, class... Next>
struct Visit {
  using Type = Seen;
};
template <class Seen, class Item>
struct Finish;
template <class... Seen, class Item>
struct Finish<List<Seen...>, Item> {
  using Type = List<Seen..., Item>;
};
template <class Seen, class Operation, class... Arguments>
struct FinishNode : Finish<typename Visit<Seen, Arguments...>::Type, Node<Operation, Arguments...>> {};

template <class Seen, class Item>
struct Enter : Finish<Seen, Item> {};
template <class Seen, class Operation, class... Arguments>
struct Enter<Seen, Node<Operation, Arguments...>> : FinishNode<Seen, Operation, Arguments...> {};

template <class... Seen, class First, class... Rest>
struct Visit<List<Seen...>, First, Rest...>
    : Visit<typename std::conditional_t<is_one_of<First, Seen...>, Visit<List<Seen...>>,
                                        Enter<List<Seen...>, First>>::Type,
            Rest...> {};

template <class Item>
constexpr uint32_t element_bytes() {
  if constexpr (Item::kKind == Kind::Node)
    return Item::kRole == Role::Store ? 0 : sizeof(typename Item::Type);
  return 0;
}

template <class Item>
constexpr bool is_reduction() {
  if constexpr (Item::kKind == Kind::Node) return Item::kRole == Role::Reduce;
  return false;
}

template <Kind kind, class Item>
constexpr uint32_t port_bit() {
  if constexpr (Item::kKind == kind) return 1u << Item::kNumber;
  return 0;
}

template <class Sorted>
struct Graph;

// Every node has a buffer of its own.
template <class... Item>
struct Graph<List<Item...>> {
  using Items = List<Item...>;

  // Bit i: the graph reads input i as a tensor, or writes output i.
  static constexpr uint32_t kInputs = (port_bit<Kind::Input, Item>() | ...);
  static constexpr uint32_t kOutputs = (port_bit<Kind::Output, Item>() | ...);

  // Whether the library can run it as one loop, with no tiles in UB.
  static constexpr bool kIsFusible = !(Item::kIsCustom || ...) && (is_reduction<Item>() + ...) <= 1;

  static constexpr uint32_t kElementBytes = (element_bytes<Item>() + ...);
  // Of a tile. It fills whole registers in every type, because nodes load and store whole ones.
  static constexpr uint32_t kRoom =
      256 * (kElementBytes < kGraphBytes / 256 ? kGraphBytes / 256 / kElementBytes : 1);
  static_assert(kRoom * kElementBytes <= kLongGraphBytes, "the graph has too many nodes");

  template <class Wanted>
  static constexpr int16_t index_of() {
    int16_t index = 0;
    (void)((std::is_same_v<Item, Wanted> || (++index, false)) || ...);
    return index;
  }

  // Of the node's buffer, in bytes.
  template <class Wanted>
  static constexpr uint32_t offset_of() {
    uint32_t bytes = 0;
    (void)((std::is_same_v<Item, Wanted> || (bytes += element_bytes<Item>(), false)) || ...);
    return bytes * kRoom;
  }
};

template <class Outputs>
struct GraphOf;
template <class... Output>
struct GraphOf<List<Output...>> : Graph<typename Visit<List<>, Output...>::Type> {};

}  // namespace belay::dag

namespace Ops::Base {

template <class Operation, class... Arguments>
using Bind = typename belay::dag::Bound<Operation, Arguments...>::Type;

template <class... T>
using Elems = belay::dag::List<T...>;

// How hard to try to share buffers between nodes. Belay shares none.
enum class MemLevel { LEVEL_0, LEVEL_1, LEVEL_2 };
template <MemLevel level>
struct MemOptCfg {};

template <class Outputs, class ComputeOrder = void, class MemOpt = void>
using DAGSch = belay::dag::GraphOf<Outputs>;

}  // namespace Ops::Base
