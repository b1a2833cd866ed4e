#pragma once

#include <cstdint>
#include <memory>

namespace belay {

// A chip as tiling functions see it: text values under a section and a key, such as "AICoreSpec" and
// "ub_size". What has not been set, as tests do to fake a chip, describes the real one. Copies share their
// values.
class PlatformTable {
 public:
  using Visitor = void (*)(void* context, const char* key, const char* value);

  // Describes the named chip from now on, and not the current one. False if there is no such chip.
  bool use_chip(const char* name);
  void set(const char* section, const char* key, const char* value);
  bool is_set(const char* section, const char* key) const;
  // Null if there is no such value.
  const char* find(const char* section, const char* key) const;
  // Zero if there is no such value.
  uint64_t number(const char* section, const char* key) const;
  // False if there is no such section.
  bool visit(const char* section, Visitor visitor, void* context) const;

 private:
  struct Contents;

  Contents& contents();

  std::shared_ptr<Contents> contents_;
};

}  // namespace belay
