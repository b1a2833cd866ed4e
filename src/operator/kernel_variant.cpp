#include "operator/kernel_variant.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "ascendc/host_api/tiling/template_argument.h"
#include "belay/operator/data_type.h"
#include "compiler/compile.h"
#include "compiler/generated_source.h"
#include "compiler/kernel_library.h"
#include "compiler/options.h"
#include "compiler/toolkit.h"
#include "operator/combinations.h"
#include "operator/names.h"
#include "operator/survey.h"

namespace belay {
namespace {

// The macros by which a kernel knows its ports. They are numbers, because kernels test them with #if.
std::string port_macros(const Target& target, const Signature& signature) {
  std::string text;
#define BELAY_TYPE(name, number, bits, type) "#define DT_" #name " " #number "\n"
  text += BELAY_DATA_TYPES(BELAY_TYPE);
#undef BELAY_TYPE
  for (uint32_t format = 0; format < ge::FORMAT_END; ++format) {
    text += fmt::format("#define FORMAT_{} {}\n", ge::GetFormatName(ge::Format{format}), format);
  }
  auto next = signature.begin();
  for (const auto* side : {&target.inputs, &target.outputs}) {
    for (const PortDefinition& port : *side) {
      const auto [dtype, format] = *next++;
      text +=
          fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_{3}\n",
                      upper_case(identifier("port name", port.name)), kernel_type_name(dtype), name_of(dtype),
                      ge::GetFormatName(format));
    }
  }
  return text;
}

std::string scalar_type_name(ScalarField type) {
  if (type.kind == ScalarField::Bool) return "bool";
  if (type.kind == ScalarField::Float) return type.bytes == sizeof(float) ? "float" : "double";
  return fmt::format("{}int{}_t", type.kind == ScalarField::Unsigned ? "u" : "", 8 * type.bytes);
}

// Turns the host's BEGIN_TILING_DATA_DEF classes into the plain structs that a kernel uses.
class TilingStructs {
 public:
  TilingStructs(const Target& target, uint64_t key) {
    const TilingRecords records = registered_tiling_records(target.package);
    for (const auto& [name, make] : records) pending_.insert(make()->record_name());

    const std::string type = target.definition.type.GetString();
    for (const auto& [name, make] : records) {
      if (name != type && !name.starts_with(type + "_")) continue;
      const std::unique_ptr<TilingRecord> record = make();
      add(*record);
      if (name == type || (default_name.empty() && name == fmt::format("{}_{}", type, key)))
        default_name = record->record_name();
    }
  }

  std::string text;
  std::string default_name;

 private:
  void add(const TilingRecord& record) {
    // A nested record that nobody registered is one of the toolkit's, which the kernel has already.
    if (pending_.erase(record.record_name()) == 0) return;
    std::string members;
    bool follows_record = false;
    for (const TilingRecord::Field& field : record.record_fields()) {
      const TilingRecord* nested = record.nested_record(field);
      if (nested) add(*nested);
      members += fmt::format("  {}{} {}{}{{}};\n", nested || follows_record ? "alignas(8) " : "",
                             nested ? nested->record_name() : scalar_type_name(field.type), field.name,
                             field.count ? fmt::format("[{}]", field.count) : "");
      follows_record = nested != nullptr;
    }
    text += fmt::format("struct alignas(8) {} {{\n{}}};\n", record.record_name(), members);
  }

  std::set<std::string> pending_;
};

std::string kernel_type_name(uint64_t number) {
  switch (number) {
    case ASCENDC_TPL_AIV_ONLY:
    case ASCENDC_TPL_MIX_AIV_1_0:
      return "KERNEL_TYPE_AIV_ONLY";
    case ASCENDC_TPL_AIC_ONLY:
    case ASCENDC_TPL_MIX_AIC_1_0:
      return "KERNEL_TYPE_AIC_ONLY";
    case ASCENDC_TPL_MIX_AIC_1_1:
      return "KERNEL_TYPE_MIX_AIC_1_1";
    case ASCENDC_TPL_MIX_AIC_1_2:
      return "KERNEL_TYPE_MIX_AIC_1_2";
    default:
      throw Error("the kernel type {} is for chips that Belay does not have", number);
  }
}

// The request before its source has been surveyed.
KernelRequest basic_request(const Target& target, const Signature& signature) {
  const auto packed =
      find_kernel_source(target.package, target.definition.type.GetString(), target.stem, target.unit);
  if (!packed)
    throw Error("the package {} has no kernel file {}.cpp for {}", target.package.string(), target.stem,
                target.unit);
  const KernelSource source = unpack(*packed);

  KernelRequest request{source.file, identifier("kernel name", target.entry.c_str()), source.options};
  append(request.options, {arch_option(target.chip.arch), "-isystem", toolkit_root() / "include/op_common"});
  request.prelude =
      "#include \"kernel_operator.h\"\n#undef REGISTER_TILING_DEFAULT\n" + port_macros(target, signature);
  return request;
}

const KernelDefinition& entry_of(const KernelRequest& request, const Survey& survey) {
  std::string others;
  for (const KernelDefinition& kernel : survey.kernels) {
    if (kernel.name == request.entry) return kernel;
    others += " " + kernel.name;
  }
  throw Error("{} has no __global__ function {}. It has:{}", request.source.filename().string(),
              request.entry, others.empty() ? " none" : others);
}

void check_parameters(const Target& target, const KernelDefinition& entry) {
  const size_t expected = target.inputs.size() + target.outputs.size() + has_computed_shapes(target) + 2;
  if (entry.parameter_types.size() == expected) return;
  throw Error(
      "the kernel {} has {} parameters. It needs {}: one for each of {} inputs and {} outputs,{} the "
      "workspace and the tiling data",
      entry.name, entry.parameter_types.size(), expected, target.inputs.size(), target.outputs.size(),
      has_computed_shapes(target) ? " the computed shapes," : "");
}

// Without a key, it takes the first that the source has.
KernelRequest variant_request(const Target& target, const Signature& signature,
                              std::optional<uint64_t> wanted) {
  KernelRequest request = basic_request(target, signature);
  // The macros that the survey looks for are left undefined, so they stay in the text.
  const std::filesystem::path surveyed = generated_source(
      "#define BELAY_SURVEY\n" + request.prelude + "#undef TILING_KEY_IS\n" + include_line(request.source));
  const Survey survey = survey_source(preprocess(surveyed, parse_invocation(request.options).compile));
  const KernelDefinition& entry = entry_of(request, survey);
  request.entry = entry.scope + entry.name;
  check_parameters(target, entry);

  uint64_t key = wanted.value_or(survey.keys.empty() ? 0 : *survey.keys.begin());
  if (entry.is_template && survey.schema) {
    key = wanted ? *wanted : first_key(*survey.schema);
    const KernelInstance instance = decode_key(*survey.schema, key);
    request.entry += "<" + instance.arguments + ">";
    if (instance.kernel_type) request.kernel_type = kernel_type_name(*instance.kernel_type);
  } else if (!survey.keys.empty() && !survey.keys.contains(key)) {
    throw Error("its TILING_KEY_IS lines name only {}", fmt::join(survey.keys, ", "));
  }
  request.tiling_key = key;
  request.prelude += fmt::format("#define REGISTER_TILING_DEFAULT(...)\n#define TILING_KEY_VAR {}UL\n", key);

  std::string tiling_struct = survey.tiling_struct;
  if (tiling_struct.empty()) {
    const TilingStructs structs(target, key);
    if (!structs.text.empty()) {
      request.prelude += "#include \"kernel_tiling/kernel_tiling.h\"\n" + structs.text;
    }
    tiling_struct = structs.default_name;
  }
  if (!tiling_struct.empty()) request.prelude += "#define belay_tiling_data " + tiling_struct + "\n";
  return request;
}

}  // namespace

const Kernel& kernel_variant(Target& target, const Signature& signature, uint64_t key) {
  const std::lock_guard lock(target.mutex);
  std::pair variant(signature, key);
  if (const auto found = target.kernels.find(variant); found != target.kernels.end()) return found->second;
  try {
    Kernel kernel = load_kernel(compile_kernel(variant_request(target, signature, key)));
    kernel.name = target.entry.c_str();
    return target.kernels.emplace(std::move(variant), kernel).first->second;
  } catch (const Error& error) {
    throw StatusError(kNoKernel, "{} has no kernel for {} and tiling key {}: {}", target.definition.type,
                      describe(target, signature), key, error.what());
  }
}

void check_first_variant(const Target& target) {
  check_kernel(variant_request(target, signature_at(target, 0), std::nullopt));
}

bool has_computed_shapes(const Target& target) {
  return std::ranges::any_of(target.outputs, &PortDefinition::shape_is_computed);
}

}  // namespace belay
