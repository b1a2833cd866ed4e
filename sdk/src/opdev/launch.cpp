#include "belay/operator/aclnn_launch.h"

#include "belay/operator/log.h"
#include "logged.h"
#include "operator/host_functions.h"
#include "operator/log_capture.h"

namespace belay {
namespace {

using Kind = Attribute::Kind;

// Callers pass whichever number they have at hand.
Attribute as_kind(const Attribute& given, Kind kind) {
  const Kind own = given.kind();
  if (own == kind || (own != Kind::Bool && own != Kind::Int && own != Kind::Float)) return given;
  const float value = own == Kind::Float
                          ? *given.as<float>()
                          : static_cast<float>(own == Kind::Int ? *given.as<int64_t>() : *given.as<bool>());
  if (kind == Kind::Bool) return Attribute(value != 0);
  if (kind == Kind::Int) return Attribute(static_cast<int64_t>(value));
  return kind == Kind::Float ? Attribute(value) : given;
}

OperatorCall call_of(const OperatorType& type, const Launch& launch,
                     FunctionRef<const TensorView&(const aclTensor&)> view) {
  const auto side = [&](const std::vector<LaunchPort>& ports) {
    CallTensors all;
    for (const LaunchPort& port : ports) {
      all.counts.push_back(port.tensors.size());
      for (const aclTensor* tensor : port.tensors) all.tensors.push_back(view(required(tensor, "a tensor")));
    }
    return all;
  };
  OperatorCall call{side(launch.inputs), side(launch.outputs), launch.attributes};
  const std::vector<AttributeDefinition>& defined = type.definition().attributes;
  for (size_t i = 0; i < std::min(defined.size(), call.attributes.size()); ++i)
    call.attributes[i] = as_kind(call.attributes[i], defined[i].value.kind());
  return call;
}

}  // namespace

// Errors are printed at once: a function that does not check for null crashes soon after one.
FirstPhase::FirstPhase(const char* api) : log_(std::make_unique<LogCapture>(api)) {}

FirstPhase::~FirstPhase() {
  if (!log_->errors.empty())
    last_failure() = {kInvalidParameter, fmt::format("{}: it reported{}", log_->printed_as, log_->errors),
                      true};
}

aclnnStatus logged_status(FunctionRef<void()> body) {
  try {
    body();
    return ACLNN_SUCCESS;
  } catch (const std::exception& error) {
    log_message(LogLevel::Error, "aclnn", "%s", error.what());
    const auto* numbered = dynamic_cast<const StatusError*>(&error);
    return static_cast<aclnnStatus>(numbered ? numbered->status() : kInvalidParameter);
  }
}

aclnnStatus logged_step(aclOpExecutor* executor, FunctionRef<void(aclOpExecutor&)> body) {
  const aclnnStatus status = logged_status([&] { body(required(executor, "executor")); });
  if (status != ACLNN_SUCCESS && executor != nullptr) executor->lacks_a_step = true;
  return status;
}

aclnnStatus add_launch(aclOpExecutor* executor, const char* type, const Launch& launch) {
  return logged_step(executor, [&](aclOpExecutor& steps) {
    const OperatorType& found = find_own_operator(type);
    steps.add(found, call_of(found, launch, [&](const aclTensor& one) -> auto& { return steps.use(one); }));
  });
}

aclnnStatus infer_launch(const char* type, const Launch& launch) {
  return logged_status([&] {
    const OperatorType& found = find_own_operator(type);
    OperatorCall call = call_of(found, launch, [](const aclTensor& one) -> auto& { return one.view; });
    infer_shapes_alone(found.target(), call);
    auto inferred = call.outputs.tensors.begin();
    for (const LaunchPort& port : launch.outputs) {
      for (const aclTensor* output : port.tensors) output->set_shapes(inferred++->shape);
    }
  });
}

aclnnStatus refuse_launch(aclOpExecutor* executor, const char* type, const char* unit) {
  return logged_step(executor, [&](aclOpExecutor&) {
    throw StatusError(kNoKernel, "for these arguments {} runs on {}, which Belay does not have", type, unit);
  });
}

}  // namespace belay
