#include "operator/combinations.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "belay/operator/data_type.h"
#include "op_common/log/log.h"
#include "operator/formats.h"
#include "operator/names.h"

namespace belay {
namespace {

using Tensors = std::span<const TensorView>;

template <class Visit>
void for_all_ports(const Target& target, const OperatorCall& call, const Visit& visit) {
  for_each_port(target.inputs, call.inputs, visit);
  for_each_port(target.outputs, call.outputs, visit);
}

// A list that is too short repeats its last member.
template <class T>
T member_at(const std::vector<T>& list, size_t combination, T if_empty) {
  return list.empty() ? if_empty : list[std::min(combination, list.size() - 1)];
}

template <class T>
bool allows(const std::vector<T>& list, bool is_free, size_t combination, T value) {
  return is_free ? std::ranges::count(list, value) != 0 : member_at(list, combination, value) == value;
}

enum class Formats { Exact, PlainAreAlike };

bool fits(const PortDefinition& port, const TensorView& tensor, size_t combination, Formats formats) {
  if (tensor.dtype == ge::DT_UNDEFINED) return true;
  if (!allows(port.dtypes, port.dtypes_are_free, combination, tensor.dtype)) return false;
  return tensor.format == ge::FORMAT_ALL ||
         allows(port.formats, port.formats_are_free, combination, primary_format(tensor.format)) ||
         (formats == Formats::PlainAreAlike && is_plain(tensor.format) &&
          is_plain(member_at(port.formats, combination, ge::FORMAT_ND)));
}

void check_side(const Target& target, const OperatorCall& call, const char* noun,
                const std::vector<PortDefinition>& ports, const CallTensors& side) {
  size_t total = 0;
  for (size_t i = 0; i < ports.size(); ++i) {
    const uint32_t count = side.count_at(i);
    if (count == 0 && ports[i].presence == Presence::Required) {
      throw StatusError(kNullParameter, "{}: the {} {} is missing", subject_of(target, call), noun,
                        ports[i].name);
    }
    if (count > 1 && ports[i].presence != Presence::Dynamic) {
      throw Error("{}: the {} {} takes one tensor, not {}", subject_of(target, call), noun, ports[i].name,
                  count);
    }
    total += count;
  }
  if (total != side.tensors.size()) {
    throw Error("{} has {} {}s, and was given {}", subject_of(target, call), ports.size(), noun,
                side.tensors.size());
  }
}

std::string format_suffix(ge::Format format) {
  return format == ge::FORMAT_ND || format == ge::FORMAT_ALL
             ? ""
             : fmt::format(" in {}", ge::GetFormatName(format));
}

}  // namespace

std::string subject_of(const Target& target, const OperatorCall& call) {
  return call.name ? fmt::format("{} node '{}'", target.definition.type, call.name)
                   : target.definition.type.GetString();
}

void check_counts(const Target& target, const OperatorCall& call) {
  check_side(target, call, "input", target.inputs, call.inputs);
  check_side(target, call, "output", target.outputs, call.outputs);
  const std::vector<AttributeDefinition>& attributes = target.definition.attributes;
  for (size_t i = 0; i < attributes.size(); ++i) {
    const Attribute::Kind given =
        i < call.attributes.size() ? call.attributes[i].kind() : Attribute::Kind::None;
    if (given == Attribute::Kind::None && attributes[i].required) {
      throw StatusError(kNullParameter, "{}: the attribute {} is missing", subject_of(target, call),
                        attributes[i].name);
    }
    if (given != Attribute::Kind::None && given != attributes[i].value.kind()) {
      throw Error("{}: the attribute {} is of kind {}, not {}", subject_of(target, call), attributes[i].name,
                  name_of(attributes[i].value.kind()), name_of(given));
    }
  }
}

size_t match_combination(const Target& target, const OperatorCall& call) {
  for (const Formats formats : {Formats::Exact, Formats::PlainAreAlike}) {
    if (formats != Formats::Exact && target.definition.strict_formats) break;
    for (size_t combination = 0; combination < target.combinations; ++combination) {
      bool all_fit = true;
      for_all_ports(target, call, [&](const PortDefinition& port, Tensors tensors) {
        all_fit = all_fit && (tensors.empty() || fits(port, tensors.front(), combination, formats));
      });
      if (all_fit) return combination;
    }
  }
  std::string allowed;
  for (size_t combination = 0; combination < target.combinations; ++combination) {
    allowed += "\n  " + describe(target, signature_at(target, combination));
  }
  for_all_ports(target, {}, [&](const PortDefinition& port, Tensors) {
    if (!port.dtypes_are_free) return;
    allowed += fmt::format("\n  where {} may be any of", port.name);
    for (const ge::DataType dtype : port.dtypes) allowed += fmt::format(" {}", name_of(dtype));
  });
  throw Error("{} does not take {}. It takes:{}", subject_of(target, call), describe_tensors(target, call),
              allowed);
}

Signature signature_at(const Target& target, size_t combination, const OperatorCall& call) {
  Signature signature;
  signature.reserve(target.inputs.size() + target.outputs.size());
  for_all_ports(target, call, [&](const PortDefinition& port, Tensors tensors) {
    auto& [dtype, format] = signature.emplace_back(member_at(port.dtypes, combination, ge::DT_FLOAT),
                                                   member_at(port.formats, combination, ge::FORMAT_ND));
    if (tensors.empty() || tensors.front().dtype == ge::DT_UNDEFINED) return;
    dtype = tensors.front().dtype;
    const ge::Format given = primary_format(tensors.front().format);
    if (given != ge::FORMAT_ALL && allows(port.formats, port.formats_are_free, combination, given))
      format = given;
  });
  return signature;
}

std::string describe(const Target& target, const Signature& signature) {
  std::vector<std::string> parts;
  for_all_ports(target, {}, [&](const PortDefinition& port, Tensors) {
    const auto [dtype, format] = signature[parts.size()];
    parts.push_back(fmt::format("{} {}{}", port.name, name_of(dtype), format_suffix(format)));
  });
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string describe_tensors(const Target& target, const OperatorCall& call) {
  std::vector<std::string> parts;
  for_all_ports(target, call, [&](const PortDefinition& port, Tensors tensors) {
    for (const TensorView& tensor : tensors) {
      if (tensor.dtype == ge::DT_UNDEFINED) continue;
      parts.push_back(fmt::format("{} {}{}{}", port.name, name_of(tensor.dtype),
                                  Ops::Base::ToString(tensor.shape), format_suffix(tensor.format)));
    }
  });
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace belay
