#pragma once

// REG_OP(Add).INPUT(x, ...).OUTPUT(y, ...).OP_END_FACTORY_REG(Add) defines the class ge::op::Add.
//
// Each macro ends in the middle of a member's initialiser, which declares a port when a node is made. The dot
// before the next macro continues that expression, and the macro then finishes it.

#include "graph/graph.h"
#include "graph/operator_factory.h"
#include "graph/tensor_type.h"
#include "register/op_impl_registry.h"

namespace belay {

// Adds to a node's prototype. A port's dtypes are a TensorType, or a symbol that DATATYPE explains.
class Declaration {
 public:
  explicit Declaration(ge::Operator& op) : op_(op) {}

  Declaration& input(const char* name, Presence presence, const ge::TensorType& dtypes);
  Declaration& input(const char* name, Presence presence, const char* symbol);
  template <class Dtypes>
  Declaration& output(const char* name, Presence presence, const Dtypes&) {
    return output(name, presence);
  }
  Declaration& output(const char* name, Presence presence);
  Declaration& symbol(const char* name, const ge::TensorType& dtypes);

  template <class T>
  Declaration& attribute(const char* name, bool required, const T& value) {
    op_.SetAttr(name, value);
    return adopt_attribute(name, required);
  }

  bool done() const { return true; }

 private:
  // Makes the value just set the default.
  Declaration& adopt_attribute(const char* name, bool required);

  ge::Operator& op_;
};

// The name of one tensor of a dynamic port.
NameText instance_name(const char* port, uint32_t index);

using PrototypeFactory = ge::Operator (*)();
bool register_prototype(const char* type, PrototypeFactory factory);

}  // namespace belay

// clang-format off
#define BELAY_DECLARE(tag) private: bool tag##_declared_ = ::belay::Declaration(*this)

#define REG_OP(type)                                                                          \
  namespace op {                                                                              \
  class type : public ::ge::Operator {                                                        \
    using Self = type;                                                                        \
   public:                                                                                    \
    explicit type(const ::belay::NameText& name = "") : ::ge::Operator(name, #type) {}        \
    BELAY_DECLARE(type)

#define OP_END_FACTORY_REG(type)                                                              \
  done(); };                                                                                  \
  BELAY_REGISTRATION(const bool) = ::belay::register_prototype(#type, []() -> ::ge::Operator { return type(); }); \
  }

#define BELAY_SINGLE_INPUT(x, presence, ...)                                                  \
  done();                                                                                     \
 public:                                                                                      \
  static const char* name_in_##x() { return #x; }                                             \
  Self& set_input_##x(const ::ge::Operator& source, uint32_t index = 0) { SetInput(#x, source, index); return *this; } \
  Self& set_input_##x(const ::ge::Operator& source, const ::belay::NameText& output) { SetInput(#x, source, output); return *this; } \
  Self& set_input_##x##_by_name(const ::ge::Operator& source, const char* output) { return set_input_##x(source, output); } \
  ::ge::TensorDesc get_input_desc_##x() const { return GetInputDescByName(#x); }              \
  ::ge::graphStatus update_input_desc_##x(const ::ge::TensorDesc& desc) { return UpdateInputDesc(#x, desc); } \
  BELAY_DECLARE(input_##x).input(#x, ::belay::Presence::presence, __VA_ARGS__)

#define INPUT(x, ...) BELAY_SINGLE_INPUT(x, Required, __VA_ARGS__)
#define OPTIONAL_INPUT(x, ...) BELAY_SINGLE_INPUT(x, Optional, __VA_ARGS__)

#define DYNAMIC_INPUT(x, ...)                                                                 \
  done();                                                                                     \
 public:                                                                                      \
  Self& create_dynamic_input_##x(uint32_t count, bool = true) { DynamicInputRegister(#x, count); return *this; } \
  Self& create_dynamic_input_byindex_##x(uint32_t count, size_t) { return create_dynamic_input_##x(count); } \
  Self& set_dynamic_input_##x(uint32_t index, const ::ge::Operator& source) {                 \
    SetInput(::belay::instance_name(#x, index), source); return *this; }                      \
  Self& set_dynamic_input_##x(uint32_t index, const ::ge::Operator& source, const ::belay::NameText& output) { \
    SetInput(::belay::instance_name(#x, index), source, output); return *this; }              \
  ::ge::TensorDesc get_dynamic_input_desc_##x(uint32_t index) const { return GetInputDescByName(::belay::instance_name(#x, index)); } \
  ::ge::graphStatus update_dynamic_input_desc_##x(uint32_t index, const ::ge::TensorDesc& desc) { \
    return UpdateInputDesc(::belay::instance_name(#x, index), desc); }                        \
  BELAY_DECLARE(input_##x).input(#x, ::belay::Presence::Dynamic, __VA_ARGS__)

#define OUTPUT(y, ...)                                                                        \
  done();                                                                                     \
 public:                                                                                      \
  static const char* name_out_##y() { return #y; }                                            \
  ::ge::TensorDesc get_output_desc_##y() const { return GetOutputDescByName(#y); }            \
  ::ge::graphStatus update_output_desc_##y(const ::ge::TensorDesc& desc) { return UpdateOutputDesc(#y, desc); } \
  BELAY_DECLARE(output_##y).output(#y, ::belay::Presence::Required, __VA_ARGS__)

#define DYNAMIC_OUTPUT(y, ...)                                                                \
  done();                                                                                     \
 public:                                                                                      \
  Self& create_dynamic_output_##y(uint32_t count, bool = true) { DynamicOutputRegister(#y, count); return *this; } \
  ::ge::TensorDesc get_dynamic_output_desc_##y(uint32_t index) const { return GetOutputDescByName(::belay::instance_name(#y, index)); } \
  ::ge::graphStatus update_dynamic_output_desc_##y(uint32_t index, const ::ge::TensorDesc& desc) { \
    return UpdateOutputDesc(::belay::instance_name(#y, index), desc); }                       \
  BELAY_DECLARE(output_##y).output(#y, ::belay::Presence::Dynamic, __VA_ARGS__)

// The getter is a template so that it exists only where it is used: some kinds cannot be read back.
#define BELAY_ATTRIBUTE(name, Value, required, ...)                                           \
  done();                                                                                     \
 public:                                                                                      \
  static const char* name_attr_##name() { return #name; }                                     \
  Self& set_attr_##name(const Value& value) { SetAttr(#name, value); return *this; }          \
  template <class T = Value> T get_attr_##name() const { T value{}; GetAttr(#name, value); return value; } \
  BELAY_DECLARE(attribute_##name).attribute(#name, required, Value(__VA_ARGS__))

#define ATTR(name, Kind, ...) BELAY_ATTRIBUTE(name, Op##Kind, false, __VA_ARGS__)
#define REQUIRED_ATTR(name, Kind) BELAY_ATTRIBUTE(name, Op##Kind, true, )

#define DATATYPE(name, ...) symbol(#name, __VA_ARGS__)
// clang-format on
