#pragma once

// Calls operators, for aclnn, graphs and frameworks alike:
//
//   static const OperatorType& add = find_operator("Add");
//   OperatorCall call{{{x1, x2}}, {{y}}};
//   submit_call(plan_call(add, call), std::move(call), stream);
//
// Everything here throws an exception whose message names the operator, the port and the values.

#include "belay/operator/call.h"
#include "belay/operator/definition.h"

namespace belay {

class OperatorType;
struct KernelPlan;

// Searches the libraries that the program links, ASCEND_CUSTOM_OPP_PATH, the installed vendors and the
// built-in operators, in that order. The result lasts as long as the process.
const OperatorType& find_operator(const char* type);
// Null instead of throwing.
const OperatorType* look_up_operator(const char* type);

const OperatorDefinition& definition_of(const OperatorType& type);

// True if inference or tiling reads elements of an input, which must then be ready before either is asked.
bool needs_values(const OperatorType& type);

// Gives the outputs their dtypes and dense shapes, and leaves their data alone. Without any outputs in
// `call`, it makes one for each port. Inputs may have unknown dimensions.
void infer_outputs(const OperatorType& type, OperatorCall& call);

// How to carry out a call. It serves every call with the same dtypes, shapes, strides and attributes.
struct CallPlan {
  const OperatorType* type = nullptr;  // Null for a copy that is no operator's.
  FusedFunction fused = nullptr;
  std::shared_ptr<const KernelPlan>
      kernel;  // With neither, the outputs are empty and there is nothing to do.
  uint64_t workspace_bytes = 0;
  bool reshapes_outputs = false;  // Running it sets shapes that only the kernel knows.
};

// Checks the call against the definition, runs the tiling function, and compiles the kernel's variant unless
// it is in the cache.
CallPlan plan_call(const OperatorType& type, const OperatorCall& call);

// Runs it now. Without a workspace it allocates one for the time.
void run_call(const CallPlan& plan, OperatorCall& call, void* workspace = nullptr);

// Queues it on an aclrtStream.
void submit_call(CallPlan plan, OperatorCall call, void* stream, void* workspace = nullptr);

// Gives an operator an implementation on the host, to be used in place of its kernel. BELAY_FUSE=0 in the
// environment turns all of them off.
inline bool register_fused(const char* type, FusedFunction fused, FusedCondition condition = nullptr) {
  OperatorFunctions& functions = register_functions(type);
  functions.fused = fused;
  functions.fuses = condition;
  return true;
}

}  // namespace belay
