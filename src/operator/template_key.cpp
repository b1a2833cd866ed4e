#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "ascendc/host_api/tiling/template_argument.h"
#include "belay/operator/data_type.h"
#include "belay/operator/log.h"
#include "operator/key_schema.h"
#include "support/error.h"

namespace belay {
namespace {

using Kind = KeyField::Kind;
using Values = std::vector<uint64_t>;

// Far more than any template has. It keeps a mistyped range from filling the memory.
constexpr size_t kMaxValues = 1 << 20;

// `list` is a mode; unless that is "list", a count of ranges and their ends; and then single values.
Values expand(std::span<const uint64_t> list) {
  if (list.empty()) return {};
  Values values;
  size_t next = 1;
  if (list[0] != ASCENDC_TPL_UI_LIST && list.size() > 1) {
    for (next = 2; next / 2 <= list[1] && next + 1 < list.size(); next += 2) {
      for (uint64_t value = list[next]; value <= list[next + 1] && values.size() < kMaxValues; ++value) {
        values.push_back(value);
      }
    }
  }
  values.insert(values.end(), list.begin() + next, list.end());
  return values;
}

bool allows(const KeyField& field, uint64_t value) { return std::ranges::count(field.values, value) != 0; }

const KeyField* field_named(const KeyFields& fields, const ge::AscendString& name) {
  const auto field = std::ranges::find(fields, name, &KeyField::name);
  return field == fields.end() ? nullptr : &*field;
}

std::string describe(const KeyFields& declaration, const Values& arguments) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < arguments.size(); ++i) {
    parts.push_back(fmt::format("{} = {}", declaration[i].name.GetString(), arguments[i]));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

const KeyFields& selection_of(const KeyFields& declaration, const std::vector<KeyFields>& selections,
                              const Values& arguments) {
  const auto takes_all = [&](const KeyFields& selection) {
    for (size_t i = 0; i < declaration.size(); ++i) {
      const KeyField* field = field_named(selection, declaration[i].name);
      if (field != nullptr && !allows(*field, arguments[i])) return false;
    }
    return true;
  };
  const auto selection = std::ranges::find_if(selections, takes_all);
  if (selection == selections.end())
    throw Error("ASCENDC_TPL_SEL does not select {}", describe(declaration, arguments));
  return *selection;
}

uint64_t pack(const KeyFields& declaration, const Values& arguments) {
  uint64_t key = 0;
  unsigned shift = 0;
  for (size_t i = 0; i < declaration.size(); ++i) {
    const KeyField& field = declaration[i];
    const auto found = std::ranges::find(field.values, arguments[i]);
    const bool is_listed = field.kind == Kind::Listed;
    if (is_listed && found == field.values.end()) {
      throw Error("{} is {}, but is declared as one of {}", field.name.GetString(), arguments[i],
                  field.values);
    }
    const uint64_t code = is_listed ? found - field.values.begin() : arguments[i];
    if (shift + field.bits > 64 || static_cast<unsigned>(std::bit_width(code)) > field.bits) {
      throw Error("{} = {} does not fit its {} bits of the tiling key", field.name.GetString(), arguments[i],
                  field.bits);
    }
    if (code != 0) key |= code << shift;
    shift += field.bits;
  }
  return key;
}

Values unpack(const KeyFields& declaration, uint64_t key) {
  Values arguments;
  for (const KeyField& field : declaration) {
    const uint64_t rest = field.bits < 64 ? key >> field.bits : 0;
    const uint64_t code = field.bits < 64 ? key - (rest << field.bits) : key;
    if (field.kind == Kind::Listed && code >= field.values.size()) {
      throw Error("it asks for value number {} of {}, which has {}", code, field.name.GetString(),
                  field.values.size());
    }
    arguments.push_back(field.kind == Kind::Listed ? field.values[code] : code);
    key = rest;
  }
  if (key != 0) throw Error("it has more bits than ASCENDC_TPL_ARGS_DECL declares");
  return arguments;
}

}  // namespace

KeyField::KeyField(const char* name, Kind kind, unsigned bits, const std::vector<KeyValue>& given)
    : name(name), kind(kind), bits(bits) {
  for (const KeyValue& value : given) values.push_back(value.value);
  if (kind == Kind::Listed) values = expand(values);
}

uint64_t encode_key(const KeyFields& declaration, std::initializer_list<KeyValue> arguments) {
  try {
    Values values;
    for (const KeyValue& argument : arguments) values.push_back(argument.value);
    if (values.size() != declaration.size()) {
      throw Error("{} arguments were given for {} parameters", values.size(), declaration.size());
    }
    return pack(declaration, values);
  } catch (const Error& error) {
    log_message(LogLevel::Error, "GET_TPL_TILING_KEY", "%s", error.what());
    return kInvalidKey;
  }
}

KernelInstance decode_key(const KeySchema& schema, uint64_t key) {
  const Values arguments = unpack(schema.declaration, key);
  KernelInstance instance;
  const KeyField* chosen =
      field_named(selection_of(schema.declaration, schema.selections, arguments), "kernel_type");
  if (chosen != nullptr && !chosen->values.empty()) instance.kernel_type = chosen->values.front();
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Kind kind = schema.declaration[i].kind;
    if (kind == Kind::KernelType) instance.kernel_type = arguments[i];
    if (i != 0) instance.arguments += ", ";
    instance.arguments += kind == Kind::Type ? kernel_type_name(static_cast<ge::DataType>(arguments[i]))
                                             : std::to_string(arguments[i]);
  }
  return instance;
}

uint64_t first_key(const KeySchema& schema) {
  if (schema.selections.empty()) throw Error("ASCENDC_TPL_SEL selects nothing");
  Values arguments;
  for (const KeyField& declared : schema.declaration) {
    const KeyField* selected = field_named(schema.selections.front(), declared.name);
    const Values& values = (selected ? *selected : declared).values;
    if (values.empty()) throw Error("the template parameter {} has no values", declared.name.GetString());
    arguments.push_back(values.front());
  }
  return pack(schema.declaration, arguments);
}

}  // namespace belay
