#include "parser_plugins.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "ge_node.h"
#include "operator/packages.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

std::mutex plugins_mutex;

// Never destroyed: the libraries whose functions it holds may go first.
std::deque<ParserPlugin>& plugins() {
  static auto& all = *new std::deque<ParserPlugin>;
  return all;
}

}  // namespace

void load_parser_plugins(domi::FrameworkType framework) {
  for (const PackageId& package : search_packages().order) {
    const fs::path folder = package / "framework" / (framework == domi::ONNX ? "onnx" : "tensorflow");
    std::error_code absent;
    for (const fs::path& library : fs::directory_iterator(folder, absent)) {
      if (library.extension() == ".so") load_library(library);
    }
  }
}

const ParserPlugin* find_parser_plugin(domi::FrameworkType framework, const char* origin_type) {
  const std::lock_guard lock(plugins_mutex);
  const auto found = std::ranges::find_if(plugins(), [&](const ParserPlugin& plugin) {
    return plugin.framework == framework &&
           std::ranges::count(plugin.origin_types, ge::AscendString(origin_type)) != 0;
  });
  return found != plugins().end() ? &*found : nullptr;
}

}  // namespace belay

namespace domi {

OpReceiver::OpReceiver(const OpRegistrationData& data) {
  const std::lock_guard lock(belay::plugins_mutex);
  belay::plugins().push_back(data.plugin_);
}

Status AutoMappingByOpFn(const ge::Operator& op_src, ge::Operator& op) {
  if (op_src.IsEmpty()) return FAILED;
  for (const auto& [name, value] : op_src.node()->attributes) op.SetAttr(name, value);
  return SUCCESS;
}

Status AutoMappingByOpFnDynamic(const ge::Operator& op_src, ge::Operator& op,
                                const std::vector<DynamicInputOutputInfo>& dynamic_name_attr_value) {
  for (const DynamicInputOutputInfo& dynamic : dynamic_name_attr_value) {
    if (dynamic.type == kInvalid) return FAILED;
    const std::string port(dynamic.port_name, dynamic.port_name_len);
    const std::string attribute(dynamic.attr_name, dynamic.attr_name_len);
    int64_t count = 0;
    if (std::vector<int64_t> members; op_src.GetAttr(attribute, members) == ge::GRAPH_SUCCESS) {
      count = std::ssize(members);
    } else if (op_src.GetAttr(attribute, count) != ge::GRAPH_SUCCESS || count < 0) {
      return FAILED;
    }
    dynamic.type == kInput ? op.DynamicInputRegister(port, count) : op.DynamicOutputRegister(port, count);
  }
  return AutoMappingByOpFn(op_src, op);
}

}  // namespace domi
