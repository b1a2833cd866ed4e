#include "instructions/simt/argument_watch.h"

#include <cstring>

namespace belay::simt {

void ArgumentWatch::before(Core& core, std::initializer_list<const volatile void*> arguments) {
  tensors_.clear();
  copies_.clear();
  for (const volatile void* argument : arguments) {
    auto* const address = static_cast<std::byte*>(const_cast<void*>(argument));
    const std::optional<Extent> tensor = core.exposed_around(address);
    if (!tensor ||
        std::ranges::any_of(tensors_, [&](const Tensor& known) { return known.extent.contains(*tensor); }))
      continue;
    tensors_.push_back({*tensor, address, copies_.size()});
    copies_.insert(copies_.end(), tensor->begin, tensor->end);
  }
}

void ArgumentWatch::after(const Call& call) {
  const auto tell = [&](Access access, std::byte* address, const Footprint& footprint) {
    Operand touched = operand("an argument", access, local_region(call, Space::UB, address), footprint, 1);
    announce({call, Pipe::V, 0, &touched, 1});
  };
  for (const Tensor& tensor : tensors_) {
    std::vector<int64_t> changed;
    for (uint64_t offset = 0; offset + kBlockBytes <= tensor.extent.size(); offset += kBlockBytes) {
      if (std::memcmp(tensor.extent.begin + offset, &copies_[tensor.copy + offset], kBlockBytes) != 0)
        changed.push_back(offset);
    }
    if (changed.empty()) {
      tell(Access::Read, tensor.argument, Footprint::dense(1));
    } else if (const uint64_t bytes = changed.size() * kBlockBytes;
               changed.back() + kBlockBytes == changed.front() + int64_t(bytes)) {
      tell(Access::Write, tensor.extent.begin + changed.front(), Footprint::dense(bytes));
    } else {
      tell(Access::Write, tensor.extent.begin,
           Footprint::indexed(kBlockBytes, changed.data(), changed.size()));
    }
  }
}

}  // namespace belay::simt
