#include "graph/custom_registry.h"

#include <mutex>

namespace belay {
namespace {

// The first to register a type keeps it, and packages are loaded in the order of their priority.
template <class Factory>
class Factories {
 public:
  bool add(const char* type, Factory factory) {
    const std::lock_guard lock(mutex_);
    return by_type_.emplace(type, factory).second;
  }

  Factory find(const ge::AscendString& type) {
    const std::lock_guard lock(mutex_);
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? found->second : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<ge::AscendString, Factory> by_type_;
};

template <class Factory>
Factories<Factory>& factories() {
  static auto& all = *new Factories<Factory>;
  return all;
}

}  // namespace

bool register_custom_operator(const char* type, CustomFactory factory) {
  return factories<CustomFactory>().add(type, factory);
}

bool register_prototype(const char* type, PrototypeFactory factory) {
  return factories<PrototypeFactory>().add(type, factory);
}

std::shared_ptr<ge::BaseCustomOp> make_custom_operator(const ge::AscendString& type) {
  const CustomFactory make = factories<CustomFactory>().find(type);
  return make ? make() : nullptr;
}

std::optional<OperatorDefinition> find_prototype(const ge::AscendString& type) {
  const PrototypeFactory make = factories<PrototypeFactory>().find(type);
  if (make == nullptr) return std::nullopt;
  return make().prototype();
}

}  // namespace belay
