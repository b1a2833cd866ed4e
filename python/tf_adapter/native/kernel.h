#pragma once

#include "collective/collective.h"
#include "collective/job.h"
#include "support/error.h"
#include "tensorflow/core/framework/op_kernel.h"

namespace belay::tf_adapter {

namespace tf = tensorflow;

// Marks the collectives of a graph that has several, which TensorFlow may run in any order. They pair up by
// node name; all others by the order of the program.
constexpr const char* kPairsByName = "_belay_pairs_by_name";

// One run of an operation, with errors as exceptions.
struct Run {
  const tf::OpKernel& kernel;
  tf::OpKernelContext& context;
  std::shared_ptr<Group> group;
  uint64_t tag = 0;

  static void check(const absl::Status& status) {
    if (!status.ok()) throw Error("{}", std::string(status.message()));
  }

  template <class T>
  T attribute(const char* name) const {
    T value{};
    check(tf::GetNodeAttr(kernel.def(), name, &value));
    return value;
  }
  int rank_attribute(const char* name) const { return group->checked_rank(name, attribute<int64_t>(name)); }

  const tf::Tensor& input(int index) const { return context.input(index); }
  tf::Tensor& output(int index, const tf::TensorShape& shape) const {
    tf::Tensor* tensor = nullptr;
    check(context.allocate_output(index, shape, &tensor));
    return *tensor;
  }
  // Checks what TensorShape's constructor would abort on.
  static tf::TensorShape shape_of(std::initializer_list<int64_t> extents) {
    tf::TensorShape shape;
    check(tf::TensorShape::BuildTensorShape(extents, &shape));
    return shape;
  }

  // The values of an int64 or uint64 input, which must have `count` of them and none negative.
  std::span<const uint64_t> numbers(int index, int64_t count) const {
    const std::span values(static_cast<const uint64_t*>(input(index).data()), input(index).NumElements());
    if (std::ssize(values) != count)
      throw Error("input {} has {} values, and must have {}", index, values.size(), count);
    for (const uint64_t value : values) {
      if (value >> 56 != 0)
        throw Error("input {} holds {}, which is no size or place", index, static_cast<int64_t>(value));
    }
    return values;
  }
};

// Runs `step`, and makes what it throws the status of a kernel's construction or run.
template <class Context, class Step>
bool attempt(Context& context, const Step& step) {
  try {
    step();
    return true;
  } catch (const std::exception& error) {
    context.SetStatus(absl::InvalidArgumentError(error.what()));
    return false;
  }
}

// Does each run's work on a thread of its own: a rank that waits must hold none of TensorFlow's.
template <void (*work)(Run&), void (*prepare)(Run&)>
class Kernel : public tf::AsyncOpKernel {
 public:
  using AsyncOpKernel::AsyncOpKernel;

  void ComputeAsync(tf::OpKernelContext* context, DoneCallback done) override {
    Run run{*this, *context};
    if (!attempt(*context, [&] { prepare(run); })) return done();
    context->env()->SchedClosure([run, done]() mutable {
      attempt(run.context, [&] { work(run); });
      done();
    });
  }
};

#define BELAY_KERNEL(name, work, prepare) \
  REGISTER_KERNEL_BUILDER(Name(name).Device(tf::DEVICE_CPU), Kernel<work, prepare>)

}  // namespace belay::tf_adapter
