// What the three schedulers share: it runs a graph as one loop, or its nodes on one tile in UB.
#pragma once

#include "op_common/atvoss/util/dag.h"

namespace belay::dag {

// Whether the item is a reduction, or comes after one.
template <class Item>
inline constexpr bool kIsReduced = false;
template <class Operation, class... Arguments>
inline constexpr bool kIsReduced<Node<Operation, Arguments...>> =
    Operation::kRole == Role::Reduce || (kIsReduced<Arguments> || ...);

template <class Dag>
class Scheduler {
 public:
  template <class T, int index>
  void SetVar(T value) {
    static_assert(index < kMaxGraphScalars);
    scalars_[index] = raw_bits(value);
  }

 protected:
  // The part of the work that a pass over the nodes does.
  enum class Pass { Load, Compute, Fold, Finish, Store };

  void set_scalars(const uint64_t* scalars) { __builtin_memcpy(scalars_, scalars, sizeof scalars_); }

  // The outputs come last, but for `spare` addresses.
  template <class... Address>
  void attach(AscendC::TPipe* pipe, int spare, Address... addresses) {
    const Region all[] = {global_region(addresses)...};
    const int outputs = 32 - __builtin_clz(Dag::kOutputs), inputs = sizeof...(Address) - spare - outputs;
    for (int i = 0; i < inputs; ++i) ports_.inputs[i] = all[i];
    for (int i = 0; i < outputs; ++i) ports_.outputs[i] = all[inputs + i];
    pipe->InitBuffer(memory_, Dag::kRoom * Dag::kElementBytes);
  }

  // Runs this core's share of an elementwise graph.
  void map(const GraphAxes& space) {
    if (fuse(typename Dag::Items(), space, ports_, AscendC::GetBlockIdx(), AscendC::GetBlockNum())) return;
    const Share share =
        share_of(space, Dag::kRoom, kCopyAxes, AscendC::GetBlockIdx(), AscendC::GetBlockNum());
    for (int64_t first = share.first; first < share.end; first += columns_.count) {
      columns_ = tile_at(space, first, Dag::kRoom, kCopyAxes);
      run<Pass::Load>();
      run<Pass::Compute>();
      run<Pass::Store>();
    }
  }

  // Passes the graph and `where` to run_fused.
  template <class... Item, class... Where>
  bool fuse(List<Item...>, const Where&... where) {
    if constexpr (Dag::kIsFusible) {
      const GraphNode nodes[] = {describe(Item())...};
      AscendC::PipeBarrier<PIPE_ALL>();
      const bool is_done = run_fused("the expression graph", nodes, sizeof...(Item), where...);
      AscendC::PipeBarrier<PIPE_ALL>();
      return is_done;
    }
    return false;
  }

  template <Pass pass>
  void run() {
    run<pass>(typename Dag::Items());
    AscendC::PipeBarrier<PIPE_ALL>();
  }

  template <class T>
  void store(unsigned output, const AscendC::LocalTensor<T>& values) {
    AscendC::GlobalTensor<uint8_t> bytes;
    bytes.SetGlobalBuffer(reinterpret_cast<uint8_t*>(ports_.outputs[output].data));
    const AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(columns_.count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(bytes[columns_.first * sizeof(T)], values.template ReinterpretCast<uint8_t>(),
                         params);
  }

  // A node's buffer, or a scalar, as a T.
  template <class T, class Item>
  auto value_of() const {
    using Own = typename Item::Type;
    if constexpr (Item::kKind == Kind::Node) {
      constexpr uint32_t kCount = Dag::kRoom * sizeof(Own) / sizeof(T);
      return memory_.template GetWithOffset<T>(kCount, Dag::template offset_of<Item>());
    } else if constexpr (Item::kKind == Kind::Constant) {
      return static_cast<T>(constant_value<Own>(Item::kNumber));
    } else if constexpr (Item::kKind == Kind::Variable) {
      return static_cast<T>(from_raw_bits<Own>(scalars_[Item::kNumber]));
    } else {
      static_assert(Item::kKind == Kind::ScalarInput, "a tensor enters the graph through Vec::CopyIn");
      const void* first =
          scalar_address("Placeholder::In", ports_.inputs[Item::kNumber], sizeof(Own), Access::Read);
      return static_cast<T>(*static_cast<const Own*>(first));
    }
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> memory_;
  GraphPorts ports_;
  Tile columns_{};
  const Tile* rows_ = nullptr;  // Of a reduction.

 private:
  // Loads and stores move any type, and only its size matters.
  template <class T>
  static constexpr ElementType kCarrier =
      sizeof(T) == 16 ? ElementType::C128 : integer_type(8 * sizeof(T), false);

  template <Kind kind, class T, uint64_t number>
  GraphNode describe(Leaf<kind, T, number>) const {
    return {};
  }

  template <class Operation, class First, class... Rest>
  GraphNode describe(Node<Operation, First, Rest...> node) const {
    using T = typename Operation::ResultType;
    if constexpr (Operation::kRole == Role::Load) {
      return {GraphStep::Load, First::kNumber, kCarrier<T>};
    } else if constexpr (Operation::kRole == Role::Store) {
      return {GraphStep::Store, First::kNumber, kCarrier<T>, {describe_argument<T, Rest>(kCarrier<T>)...}};
    } else {
      return describe(node, typename Operation::SourceTypes());
    }
  }

  template <class Operation, class... Arguments, class... Source>
  GraphNode describe(Node<Operation, Arguments...>, List<Source...>) const {
    return {Operation::kStep,
            Operation::kCode,
            element_type_of<typename Operation::ResultType>,
            {describe_argument<Source, Arguments>(element_type_of<Source>)...}};
  }

  template <class T, class Item>
  GraphNode::Argument describe_argument(ElementType type) const {
    if constexpr (Item::kKind == Kind::Node) {
      return {type, Dag::template index_of<Item>(), 0};
    } else {
      return {type, GraphNode::Argument::kScalar, raw_bits(value_of<T, Item>())};
    }
  }

  template <Pass pass, class... Item>
  void run(List<Item...>) {
    (step<pass>(Item()), ...);
  }

  template <Pass pass, Kind kind, class T, uint64_t number>
  void step(Leaf<kind, T, number>) {}

  template <Pass pass, class Operation, class First, class... Rest>
  void step(Node<Operation, First, Rest...> node) {
    using Self = decltype(node);
    using T = typename Self::Type;
    constexpr Role role = Self::kRole;
    if constexpr (pass == Pass::Load && role == Role::Load) {
      load_tile("Vec::CopyIn", value_of<T, Self>().region(), ports_.inputs[First::kNumber], First::kNumber,
                sizeof(T), columns_, rows_);
    } else if constexpr (pass == Pass::Store && role == Role::Store) {
      store(First::kNumber, value_of<T, Rest...>());
    } else if constexpr (pass == Pass::Fold && role == Role::Reduce) {
      fold_rows("Vec::ReduceOp", Operation::kOp, element_type_of<T>, value_of<T, Self>().region(),
                value_of<T, First>().region(), rows_->count, columns_.count, rows_->first != 0);
    } else if constexpr (pass == (kIsReduced<Self> ? Pass::Finish : Pass::Compute) && role == Role::Compute) {
      compute(node, typename Operation::SourceTypes(), columns_.count * (rows_ ? rows_->count : 1));
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  template <class Operation, class... Arguments, class... Source>
  void compute(Node<Operation, Arguments...> node, List<Source...>, uint32_t count) {
    static_assert(sizeof...(Arguments) == sizeof...(Source), "Bind has the wrong number of arguments");
    // Operations take references.
    const auto construct = [&](auto... operands) { Operation(operands..., count); };
    construct(value_of<typename Operation::ResultType, decltype(node)>(), value_of<Source, Arguments>()...);
  }

  uint64_t scalars_[kMaxGraphScalars] = {};
};

}  // namespace belay::dag
