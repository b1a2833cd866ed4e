#pragma once

// Lets a test load an operator library and call its functions. A process has one set of operators, and every
// registry object shows it.

#include "register/op_impl_registry.h"

namespace gert {

class OppSoDesc {
 public:
  OppSoDesc(const std::vector<ge::AscendString>& so_paths, const ge::AscendString& package_name)
      : paths_(so_paths), name_(package_name) {}

  std::vector<ge::AscendString> GetSoPaths() const { return paths_; }
  ge::AscendString GetPackageName() const { return name_; }

 private:
  std::vector<ge::AscendString> paths_;
  ge::AscendString name_;
};

class OpImplSpaceRegistryV2 {
 public:
  ge::graphStatus AddSoToRegistry(const OppSoDesc& so_desc);
  // Null if no library that is loaded has functions for the type.
  const OpImplKernelRegistry::OpImplFunctionsV2* GetOpImpl(const char* op_type) const;
};

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance();

  std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const { return registry_; }
  ge::graphStatus SetSpaceRegistry(const std::shared_ptr<OpImplSpaceRegistryV2>& registry) {
    registry_ = registry;
    return ge::GRAPH_SUCCESS;
  }

 private:
  std::shared_ptr<OpImplSpaceRegistryV2> registry_ = std::make_shared<OpImplSpaceRegistryV2>();
};

}  // namespace gert
