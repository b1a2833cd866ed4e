#pragma once

// What is known of an operator before any call. OpDef, IMPL_OP and REG_OP are ways of filling these in.

#include <map>
#include <memory>
#include <vector>

#include "belay/operator/attribute.h"
#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"

namespace gert {
class InferDataTypeContext;
class InferShapeContext;
class InferShapeRangeContext;
class KernelContext;
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace belay {

struct OperatorCall;

enum class Presence : uint8_t { Required, Optional, Dynamic };

struct PortDefinition {
  // How the generated aclnn function takes it.
  enum class Passing : uint8_t { Tensor, Scalar, ScalarList };

  ge::AscendString name;
  Presence presence = Presence::Required;
  // Position i in the lists of all ports is one supported combination, unless a list is free: then each of
  // its members goes with every combination.
  std::vector<ge::DataType> dtypes;
  std::vector<ge::Format> formats;
  bool dtypes_are_free = false;
  bool formats_are_free = false;
  // Names of the inputs from which it takes these, if any.
  ge::AscendString dtype_from;
  ge::AscendString format_from;
  ge::AscendString shape_from;

  Passing passing = Passing::Tensor;
  ge::DataType scalar_dtype = ge::DT_UNDEFINED;  // What a scalar is converted to,
  ge::AscendString scalar_dtype_from;            // or the input whose dtype says so.
  bool value_is_needed = false;                  // Inference or tiling reads its elements.
  bool shape_is_computed = false;                // Only the kernel knows the output's shape.
  std::vector<double> initial_values;            // One, or one for each combination.
  uint32_t version = 0;                          // The first aclnn function that has it.
};

struct AttributeDefinition {
  ge::AscendString name;
  bool required = true;
  Attribute value;  // The default. Its kind is the attribute's.
  uint32_t version = 0;
};

// What differs for one family of chips.
struct UnitDefinition {
  ge::AscendString unit;  // "ascend910b"
  std::vector<PortDefinition> inputs;
  std::vector<PortDefinition> outputs;
  std::map<ge::AscendString, ge::AscendString> settings;
};

// Computes the outputs on the host in place of tiling and kernel. It runs in stream order, is given tensors
// as the caller laid them out, strides and all, and throws to fail.
using FusedFunction = void (*)(const OperatorCall& call);
// Whether the FusedFunction takes this call. It runs when the call is prepared, and throws to refuse it.
using FusedCondition = bool (*)(const OperatorCall& call);

struct OperatorFunctions {
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*infer_shape_range)(gert::InferShapeRangeContext*) = nullptr;
  ge::graphStatus (*infer_datatype)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  size_t max_tiling_data_size = 0;
  // One of the two fills in what `make_compile_info` returns.
  ge::graphStatus (*tiling_parse)(gert::TilingParseContext*) = nullptr;
  ge::graphStatus (*untyped_tiling_parse)(gert::KernelContext*) = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;
  uint64_t needed_inputs = 0;     // Bit i: inference or tiling reads the elements of port i.
  uint64_t computed_outputs = 0;  // Bit i: only the kernel knows the shape of port i.
  std::vector<Attribute> private_attributes;
  FusedFunction fused = nullptr;
  FusedCondition fuses = nullptr;
};

struct OperatorDefinition {
  ge::AscendString type;
  std::vector<PortDefinition> inputs;
  std::vector<PortDefinition> outputs;
  std::vector<AttributeDefinition> attributes;
  std::vector<UnitDefinition> units;
  OperatorFunctions functions;
  bool runs_on_empty_outputs = false;
  bool strict_formats = false;  // Otherwise NCHW and the other plain layouts count as ND.
};

// In each of these, `type` is a string literal: its address tells which library, and so which package,
// speaks.
bool register_definition(const char* type, OperatorDefinition (*define)(const char* type));
bool register_unit(const char* type, UnitDefinition (*define)());
// A fresh record to fill in. All that a package has for one type are merged.
OperatorFunctions& register_functions(const char* type);
// What `belay package bundle` made of a package's kernel sources.
bool register_kernel_bundle(const char* bytes, size_t size);

}  // namespace belay
