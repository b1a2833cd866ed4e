#include "base/registry/op_impl_space_registry_v2.h"
#include "operator/packages.h"
#include "operator/target.h"

namespace gert {

ge::graphStatus OpImplSpaceRegistryV2::AddSoToRegistry(const OppSoDesc& so_desc) {
  const int status = belay::status_of(__func__, [&] {
    for (const ge::AscendString& path : so_desc.GetSoPaths()) belay::load_library(path.GetString());
  });
  return status == 0 ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

const belay::OperatorFunctions* OpImplSpaceRegistryV2::GetOpImpl(const char* op_type) const {
  std::optional<belay::OperatorFunctions> functions = belay::find_functions(op_type);
  if (!functions) return nullptr;
  static std::mutex mutex;
  static std::map<std::string, belay::OperatorFunctions> handed_out;
  const std::lock_guard lock(mutex);
  return &handed_out.try_emplace(op_type, std::move(*functions)).first->second;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance() {
  static DefaultOpImplSpaceRegistryV2 instance;
  return instance;
}

}  // namespace gert
