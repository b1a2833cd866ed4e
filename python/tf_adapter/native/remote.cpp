// The one-sided operations. Each takes a table with rows of world rank, address and length in bytes.

#include <algorithm>

#include "kernel.h"
#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/framework/resource_var.h"
#include "tensorflow/core/framework/tensor_util.h"

namespace belay::tf_adapter {
namespace {

struct RemoteRow {
  uint64_t rank, address, bytes;
};

void use_world(Run& run) { run.group = find_group(kWorldGroup); }

std::span<const RemoteRow> remote_rows(const Run& run) {
  const int64_t count = run.input(0).NumElements() / 3;
  const std::span rows(reinterpret_cast<const RemoteRow*>(run.numbers(0, 3 * count).data()), count);
  for (const RemoteRow& row : rows) run.group->checked_rank("a remote rank", static_cast<int64_t>(row.rank));
  return rows;
}

std::span<std::byte> memory_of(const tf::Tensor& tensor) {
  return {static_cast<std::byte*>(tensor.data()), tensor.TotalBytes()};
}

// The bytes of each row's place in a local tensor, from the element offsets at input 2.
std::vector<std::span<std::byte>> places_in(const Run& run, const tf::Tensor& local,
                                            std::span<const RemoteRow> rows) {
  const auto offsets = run.numbers(2, std::ssize(rows));
  std::vector<std::span<std::byte>> places;
  for (size_t i = 0; i < rows.size(); ++i) {
    const uint64_t start = offsets[i] * tf::DataTypeSize(local.dtype());
    if (start + rows[i].bytes > local.TotalBytes())
      throw Error("row {} reaches past the local tensor's {} elements", i, local.NumElements());
    places.push_back(memory_of(local).subspan(start, rows[i].bytes));
  }
  return places;
}

std::shared_ptr<tf::Var> variable_at(const Run& run, int index) {
  tf::Var* variable = nullptr;
  Run::check(tf::LookupResource(&run.context, tf::HandleFromInput(&run.context, index), &variable));
  std::shared_ptr<tf::Var> held(variable, [](tf::Var* each) { each->Unref(); });
  if (!tf::DataTypeCanUseMemcpy(held->tensor()->dtype())) throw Error("the variable does not hold numbers");
  return held;
}

// Values that were read from a variable share its memory until it is written.
void lend(tf::Var& variable, bool writes, FunctionRef<void(std::span<std::byte>)> access) {
  const tf::mutex_lock lock(*variable.mu());
  if (writes && !variable.tensor()->RefCountIsOne())
    *variable.tensor() = tf::tensor::DeepCopy(*variable.tensor());
  access(memory_of(*variable.tensor()));
}

void expose_variable(Run& run) {
  const auto variable = variable_at(run, 0);
  run.output(0, {}).scalar<uint64_t>()() =
      remote_memory().expose(variable->tensor()->TotalBytes(),
                             [variable](bool writes, auto access) { lend(*variable, writes, access); });
}

void remote_read(Run& run) {
  const auto rows = remote_rows(run);
  const uint64_t bytes = rows.empty() ? 0 : rows[0].bytes,
                 element = tf::DataTypeSize(run.kernel.output_type(0));
  if (bytes % element != 0 ||
      !std::ranges::all_of(rows, [&](const RemoteRow& row) { return row.bytes == bytes; })) {
    throw Error("all rows must have one length, a whole number of elements");
  }
  const auto output =
      memory_of(run.output(0, Run::shape_of({std::ssize(rows), static_cast<int64_t>(bytes / element)})));
  for (size_t i = 0; i < rows.size(); ++i)
    remote_memory().read(rows[i].rank, rows[i].address, output.subspan(i * bytes, bytes));
}

void remote_ref_read(Run& run) {
  const auto rows = remote_rows(run);
  const auto variable = variable_at(run, 1);
  // Read first: the variable may itself be what another rank, or this one, is reading.
  std::vector<std::vector<std::byte>> values;
  for (const RemoteRow& row : rows) {
    if (row.bytes > variable->tensor()->TotalBytes())
      throw Error("a row of {} bytes is larger than the variable", row.bytes);
    remote_memory().read(row.rank, row.address, values.emplace_back(row.bytes));
  }
  lend(*variable, true, [&](auto) {
    const auto places = places_in(run, *variable->tensor(), rows);
    for (size_t i = 0; i < rows.size(); ++i) std::ranges::copy(values[i], places[i].begin());
  });
}

void remote_write(Run& run) {
  const auto rows = remote_rows(run);
  if (rows.empty()) return;
  const auto local = memory_of(run.input(1));
  const uint64_t bytes = local.size() / rows.size();
  if (run.input(1).NumElements() % rows.size() != 0 || bytes == 0 || bytes > rows[0].bytes) {
    throw Error("{} elements do not make {} rows of 1 to {} bytes", run.input(1).NumElements(), rows.size(),
                rows[0].bytes);
  }
  for (size_t i = 0; i < rows.size(); ++i)
    remote_memory().write(rows[i].rank, rows[i].address, local.subspan(i * bytes, bytes));
}

void remote_scatter_write(Run& run) {
  const auto rows = remote_rows(run);
  const auto places = places_in(run, run.input(1), rows);
  for (size_t i = 0; i < rows.size(); ++i) remote_memory().write(rows[i].rank, rows[i].address, places[i]);
}

BELAY_KERNEL("BelayExposeVariable", expose_variable, use_world);
BELAY_KERNEL("HcomRemoteRead", remote_read, use_world);
BELAY_KERNEL("HcomRemoteRefRead", remote_ref_read, use_world);
BELAY_KERNEL("HcomRemoteWrite", remote_write, use_world);
BELAY_KERNEL("HcomRemoteScatterWrite", remote_scatter_write, use_world);

}  // namespace
}  // namespace belay::tf_adapter
