#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "belay/device/kernel.h"
#include "belay/operator/executor.h"
#include "operator/kernel_bundle.h"
#include "platform/platform_infos_def.h"
#include "runtime/status.h"

namespace belay {

// Statuses as aclnn numbers them.
constexpr Status kNullParameter{161001};
constexpr Status kInvalidParameter{161002};
constexpr Status kInferenceFailed{561001};
constexpr Status kTilingFailed{561002};
constexpr Status kNoKernel{561003};

// The dtype and format of each port, inputs first. With a tiling key, it picks a variant of the kernel.
using Signature = std::vector<std::pair<ge::DataType, ge::Format>>;

// An operator as it is on one chip.
struct Target {
  const OperatorDefinition& definition;
  const PackageId& package;
  const Chip& chip;
  std::string unit;  // Empty if the package has nothing for the chip.
  std::vector<PortDefinition> inputs;
  std::vector<PortDefinition> outputs;
  std::string entry;  // The kernel's function, and its file's name.
  std::string stem;
  size_t combinations = 1;

  // These fill as calls need them.
  std::mutex mutex;
  fe::PlatFormInfos platform;
  std::shared_ptr<void> compile_info;
  std::map<std::pair<Signature, uint64_t>, Kernel> kernels;
};

class OperatorType {
 public:
  OperatorType(PackageId package, OperatorDefinition definition);

  const OperatorDefinition& definition() const { return definition_; }
  // The chip families that it has a kernel for.
  const std::vector<std::string>& units() const { return units_; }

  // For the current chip. If that has no kernel and the user chose no chip, for the first one that does.
  Target& target() const;
  std::unique_ptr<Target> make_target(const Chip& chip, const std::string& unit) const;

 private:
  struct Chosen {
    const Chip* current;
    std::unique_ptr<Target> target;
  };

  PackageId package_;
  OperatorDefinition definition_;
  std::vector<std::string> units_;

  mutable std::mutex mutex_;
  mutable std::deque<Chosen> chosen_;
  mutable std::atomic<const Chosen*> latest_ = nullptr;
};

// The chip that a unit's name stands for, or null if Belay has none.
const Chip* chip_of_unit(const std::string& unit);

// Like find_operator, but the package that holds the string literal `type` comes first.
const OperatorType& find_own_operator(const char* type);

// From the first package that is loaded and has any for the type.
std::optional<OperatorFunctions> find_functions(std::string_view type);

}  // namespace belay
