#include <sys/uio.h>

#include <cstring>

#include "kernel.h"

namespace belay::tf_adapter {
namespace {

ElementType element_type(tf::DataType type) {
  switch (type) {
    case tf::DT_HALF:
      return ElementType::F16;
    case tf::DT_BFLOAT16:
      return ElementType::BF16;
    case tf::DT_FLOAT:
      return ElementType::F32;
    case tf::DT_DOUBLE:
      return ElementType::F64;
    default:
      return integer_type(8 * tf::DataTypeSize(type), !tf::DataTypeIsUnsigned(type));
  }
}

void pair_collective(Run& run) {
  if (int64_t fusion = 0;
      tf::TryGetNodeAttr(run.kernel.def(), "fusion", &fusion) && (fusion < 0 || fusion > 2)) {
    throw Error("fusion is {}, and must be 0, 1 or 2", fusion);
  }
  run.group = find_group(run.attribute<std::string>("group"));
  run.tag = run.group->next_tag(tf::HasNodeAttr(run.kernel.def(), kPairsByName) ? run.kernel.name() : "");
}

template <bool sends>
void pair_transfer(Run& run) {
  run.group = find_group(run.attribute<std::string>("group"));
  const int self = run.group->rank(), peer = run.rank_attribute(sends ? "dest_rank" : "src_rank");
  run.tag = run.group->next_transfer_tag(sends ? self : peer, sends ? peer : self,
                                         run.attribute<int64_t>("sr_tag"));
}

Collective collective(const Run& run, tf::DataType type) { return {run.group, run.tag, element_type(type)}; }

Reduction reduction(const Run& run) { return reduction_named(run.attribute<std::string>("reduction")); }

// Passes all inputs through one operation, as `exchange(input, output, bytes)`.
void as_one(const Run& run, FunctionRef<void(const void*, void*, uint64_t)> exchange) {
  const int count = run.context.num_inputs();
  if (count == 1)
    return exchange(run.input(0).data(), run.output(0, run.input(0).shape()).data(),
                    run.input(0).TotalBytes());
  std::string packed;
  for (int i = 0; i < count; ++i) packed += run.input(i).tensor_data();
  exchange(packed.data(), packed.data(), packed.size());
  for (size_t i = 0, start = 0; i < static_cast<size_t>(count); start += run.input(i++).TotalBytes()) {
    packed.copy(static_cast<char*>(run.output(i, run.input(i).shape()).data()), run.input(i).TotalBytes(),
                start);
  }
}

void all_reduce(Run& run) {
  const tf::DataType type = run.input(0).dtype();
  as_one(run, [&](const void* input, void* output, uint64_t bytes) {
    collective(run, type).all_reduce(input, output, bytes / tf::DataTypeSize(type), reduction(run));
  });
}

void broadcast(Run& run) {
  for (const tf::DataType type : run.kernel.input_types()) {
    if (!tf::DataTypeCanUseMemcpy(type))
      throw Error("a tensor of {} cannot be broadcast", tf::DataTypeString(type));
  }
  const tf::DataType type = run.context.num_inputs() == 1 && tf::DataTypeSize(run.input(0).dtype()) <= 8
                                ? run.input(0).dtype()
                                : tf::DT_UINT8;
  as_one(run, [&](const void* input, void* output, uint64_t bytes) {
    collective(run, type).broadcast(input, output, bytes / tf::DataTypeSize(type),
                                    run.rank_attribute("root_rank"));
  });
}

// Ranks other than the root get their own input back.
void reduce(Run& run) {
  const tf::Tensor& input = run.input(0);
  const int root = run.rank_attribute("root_rank");
  if (root != run.group->rank()) run.context.set_output(0, input);
  void* output = root == run.group->rank() ? run.output(0, input.shape()).data() : nullptr;
  collective(run, input.dtype()).reduce(input.data(), output, input.NumElements(), reduction(run), root);
}

int64_t checked_rows(const Run& run) {
  if (run.attribute<int64_t>("rank_size") != run.group->size()) {
    throw Error("rank_size is {}, but the group has {} ranks", run.attribute<int64_t>("rank_size"),
                run.group->size());
  }
  if (run.input(0).dims() == 0) throw Error("the input is a scalar, and must have a first axis");
  return run.input(0).dim_size(0);
}

tf::Tensor& output_with_rows(const Run& run, int64_t rows) {
  tf::TensorShape shape = run.input(0).shape();
  Run::check(shape.SetDimWithStatus(0, rows));
  return run.output(0, shape);
}

void all_gather(Run& run) {
  const tf::Tensor& input = run.input(0);
  tf::Tensor& output = output_with_rows(run, checked_rows(run) * run.group->size());
  collective(run, input.dtype())
      .all_gather(input.data(), output.data(), even_parts(run.group->size(), input.NumElements()));
}

void reduce_scatter(Run& run) {
  const int64_t rows = checked_rows(run), ranks = run.group->size();
  if (rows % ranks != 0)
    throw Error("the first axis has {} rows, which {} ranks cannot share evenly", rows, ranks);
  tf::Tensor& output = output_with_rows(run, rows / ranks);
  collective(run, output.dtype())
      .reduce_scatter(run.input(0).data(), even_parts(ranks, output.NumElements()), output.data(),
                      reduction(run));
}

void transfer_tensor(const Run& run, bool sends, const tf::Tensor& tensor) {
  const Transfer item{
      sends,         run.rank_attribute(sends ? "dest_rank" : "src_rank"), run.tag,
      tensor.data(), static_cast<uint64_t>(tensor.NumElements()),          element_type(tensor.dtype())};
  transfer(*run.group, {&item, 1});
}

void send(Run& run) { transfer_tensor(run, true, run.input(0)); }
void receive(Run& run) {
  transfer_tensor(run, false, run.output(0, run.attribute<tf::TensorShape>("shape")));
}

// From the counts at input `first` and the displacements after them.
Parts parts_at(const Run& run, int first) {
  const int ranks = run.group->size();
  const auto counts = run.numbers(first, ranks), starts = run.numbers(first + 1, ranks);
  Parts parts;
  for (int rank = 0; rank < ranks; ++rank) parts.push_back({starts[rank], counts[rank]});
  return parts;
}

void trade_parts(const Run& run, const tf::Tensor& input, const Parts& sent, const Parts& received) {
  if (extent_of(sent) > static_cast<uint64_t>(input.NumElements())) {
    throw Error("the parts to send reach element {} of {}", extent_of(sent), input.NumElements());
  }
  tf::Tensor& output = run.output(0, Run::shape_of({static_cast<int64_t>(extent_of(received))}));
  // The displacements may leave gaps.
  std::fill_n(static_cast<char*>(output.data()), output.TotalBytes(), 0);
  collective(run, input.dtype()).all_to_all(input.data(), sent, output.data(), received);
}

void all_to_all_v(Run& run) { trade_parts(run, run.input(0), parts_at(run, 1), parts_at(run, 3)); }

void all_to_all_vc(Run& run) {
  const int ranks = run.group->size(), rank = run.rank_attribute("rank");
  if (rank != run.group->rank())
    throw Error("rank is {}, but this is rank {} of the group", rank, run.group->rank());
  const uint64_t* matrix = run.numbers(1, int64_t{ranks} * ranks).data();
  trade_parts(run, run.input(0), packed_parts(ranks, matrix + rank * ranks),
              packed_parts(ranks, matrix + rank, ranks));
}

void gather_all_to_all_v(Run& run) {
  const auto table = run.numbers(0, run.input(0).NumElements() / 2 * 2);
  const uint64_t element = tf::DataTypeSize(run.kernel.output_type(0));
  std::vector<uint64_t> counts;
  size_t row = 0;
  for (const uint64_t rows : run.numbers(1, run.group->size())) {
    if (rows > table.size() / 2 - row)
      throw Error("addrinfo_count_per_rank counts more than the {} rows of addrinfo", table.size() / 2);
    uint64_t& count = counts.emplace_back();
    for (const size_t end = row + rows; row < end; ++row) {
      if (table[2 * row + 1] % element != 0)
        throw Error("row {} of addrinfo is not a whole number of elements", row);
      count += table[2 * row + 1] / element;
    }
  }
  const Parts sent = packed_parts(run.group->size(), counts.data());
  tf::Tensor& gathered = run.output(1, Run::shape_of({static_cast<int64_t>(extent_of(sent))}));
  auto* next = static_cast<char*>(gathered.data());
  for (size_t i = 0; i < row; next += table[2 * i++ + 1]) {
    // Through the kernel, so that a wrong address is an error and not a crash.
    const iovec to{next, table[2 * i + 1]}, from{reinterpret_cast<void*>(table[2 * i]), to.iov_len};
    if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != static_cast<ssize_t>(to.iov_len)) {
      throw Error("row {} of addrinfo names memory that cannot be read", i);
    }
  }
  trade_parts(run, gathered, sent, parts_at(run, 2));
}

BELAY_KERNEL("HcomAllReduce", all_reduce, pair_collective);
BELAY_KERNEL("BelayFusedAllReduce", all_reduce, pair_collective);
BELAY_KERNEL("HcomBroadcast", broadcast, pair_collective);
BELAY_KERNEL("HcomReduce", reduce, pair_collective);
BELAY_KERNEL("HcomAllGather", all_gather, pair_collective);
BELAY_KERNEL("HcomReduceScatter", reduce_scatter, pair_collective);
BELAY_KERNEL("HcomAllToAllV", all_to_all_v, pair_collective);
BELAY_KERNEL("HcomAllToAllVC", all_to_all_vc, pair_collective);
BELAY_KERNEL("HcomGatherAllToAllV", gather_all_to_all_v, pair_collective);
BELAY_KERNEL("HcomSend", send, pair_transfer<true>);
BELAY_KERNEL("HcomReceive", receive, pair_transfer<false>);

}  // namespace
}  // namespace belay::tf_adapter
