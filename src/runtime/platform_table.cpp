#include "belay/runtime/platform_table.h"

#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

#include "runtime/platform.h"
#include "runtime/status.h"

namespace belay {
namespace {

using Section = std::map<std::string, std::string, std::less<>>;
using Sections = std::map<std::string, Section, std::less<>>;

Sections describe(const Chip& chip) {
  using std::to_string;
  const auto size_of = [&](Space space) { return to_string(chip.bytes_in(space)); };
  std::string short_name = chip.family;
  short_name.front() = 'A';
  if (short_name.back() == 'b') short_name.back() = 'B';
  return {
      {"version",
       {{"SoC_version", chip.name},
        {"Short_SoC_version", short_name},
        {"NpuArch", to_string(static_cast<int>(chip.arch))}}},
      {"SoCInfo",
       {{"ai_core_cnt", to_string(chip.cube_cores)},
        {"cube_core_cnt", to_string(chip.cube_cores)},
        {"vector_core_cnt", to_string(chip.vector_cores)},
        {"core_type_list", "CubeCore,VectorCore"},
        {"memory_size", to_string(global_memory_bytes(chip))},
        {"l2_size", to_string(l2_cache_bytes(chip))}}},
      {"AICoreSpec",
       {{"ub_size", size_of(Space::UB)},
        {"l1_size", size_of(Space::L1)},
        {"l0_a_size", size_of(Space::L0A)},
        {"l0_b_size", size_of(Space::L0B)},
        {"l0_c_size", size_of(Space::L0C)},
        {"bt_size", size_of(Space::BiasTable)},
        {"fb0_size", size_of(Space::FixpipeBuffer)},
        {"ubblock_size", to_string(kBlockBytes)},
        {"vector_reg_width", to_string(chip.arch == Arch::Dav3510 ? kRepeatBytes : 0)},
        {"cube_m_size", "16"},
        {"cube_n_size", "16"},
        {"cube_k_size", "16"}}},
      // Guesses, in bytes a cycle.
      {"AICoreMemoryRates", {{"l2_rate", "110"}, {"ddr_rate", "32"}}},
  };
}

const Sections& description_of(const Chip& chip) {
  static std::mutex mutex;
  static auto* const known = new std::map<const Chip*, Sections>;
  const std::lock_guard lock(mutex);
  Sections& sections = (*known)[&chip];
  if (sections.empty()) sections = describe(chip);
  return sections;
}

const char* look_up(const Sections& sections, std::string_view name, std::string_view key) {
  const auto section = sections.find(name);
  if (section == sections.end()) return nullptr;
  const auto entry = section->second.find(key);
  return entry != section->second.end() ? entry->second.c_str() : nullptr;
}

}  // namespace

struct PlatformTable::Contents {
  const Chip* chip = nullptr;
  Sections set;

  static const Sections& real(const Contents* contents) {
    return description_of(contents != nullptr && contents->chip != nullptr ? *contents->chip
                                                                           : current_chip());
  }
};

PlatformTable::Contents& PlatformTable::contents() {
  if (!contents_) contents_ = std::make_shared<Contents>();
  return *contents_;
}

bool PlatformTable::use_chip(const char* name) {
  return status_of("platform", [&] { contents().chip = &find_chip(non_null(name, "the chip's name")); }) == 0;
}

void PlatformTable::set(const char* section, const char* key, const char* value) {
  contents().set[section][key] = value;
}

bool PlatformTable::is_set(const char* section, const char* key) const {
  return contents_ && look_up(contents_->set, section, key) != nullptr;
}

const char* PlatformTable::find(const char* section, const char* key) const {
  return look_up(is_set(section, key) ? contents_->set : Contents::real(contents_.get()), section, key);
}

uint64_t PlatformTable::number(const char* section, const char* key) const {
  const char* text = find(section, key);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
}

bool PlatformTable::visit(const char* section, Visitor visitor, void* context) const {
  Section merged;
  const Sections* faked = contents_ ? &contents_->set : nullptr;
  for (const Sections* layer : {faked, &Contents::real(contents_.get())}) {
    if (layer != nullptr && layer->contains(section)) merged.merge(Section(layer->at(section)));
  }
  for (const auto& [key, value] : merged) visitor(context, key.c_str(), value.c_str());
  return !merged.empty();
}

}  // namespace belay
