#include "check/suppressions.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

using Json = nlohmann::json;

constexpr int kVersion = 1;

std::string text_field(const Json& entry, const char* key) {
  const auto value = entry.find(key);
  if (value == entry.end() || !value->is_string() || value->get_ref<const std::string&>().empty()) {
    throw Error("it needs a \"{}\", as text", key);
  }
  return *value;
}

Rule suppressible_rule(const std::string& name) {
  const Rule rule = rule_named(name);
  if (rule == Rule::Deadlock || rule == Rule::Capacity || rule == Rule::Trap || rule == Rule::Unsupported) {
    throw Error("{} cannot be suppressed, because the kernel cannot go on after it", name);
  }
  return rule;
}

std::pair<std::string, unsigned> split_place(const std::string& place) {
  const size_t colon = place.rfind(':');
  if (colon == std::string::npos) return {place, 0};
  unsigned line = 0;
  const char* last = place.data() + place.size();
  if (std::from_chars(place.data() + colon + 1, last, line).ptr != last || line == 0 || colon == 0) {
    throw Error("the place '{}' must be FILE or FILE:LINE", place);
  }
  return {place.substr(0, colon), line};
}

}  // namespace

Suppressions Suppressions::parse(const std::string& text) {
  Json json;
  try {
    json = Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    throw Error("{}", error.what());
  }
  if (!json.contains("version") || json["version"] != kVersion)
    throw Error("it needs \"version\": {}", kVersion);
  if (!json["suppressions"].is_array()) throw Error("it needs a list named \"suppressions\"");
  Suppressions all;
  for (const Json& entry : json["suppressions"]) {
    try {
      const Rule rule = suppressible_rule(text_field(entry, "rule"));
      const auto [file, line] = split_place(text_field(entry, "place"));
      text_field(entry, "reason");
      all.entries_.push_back({rule, std::filesystem::path(file).lexically_normal(), line});
    } catch (const Error& error) {
      throw Error("suppression {}: {}", all.entries_.size() + 1, error.what());
    }
  }
  return all;
}

Suppressions Suppressions::load(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  try {
    return parse(text);
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

bool Suppressions::Entry::matches(const SourceLocation& place) const {
  return (line == 0 || line == place.line) && (fnmatch(file.c_str(), place.file.c_str(), 0) == 0 ||
                                               fnmatch(("*/" + file).c_str(), place.file.c_str(), 0) == 0);
}

bool Suppressions::cover(const Finding& finding) const {
  const bool has_two_places = is_race(finding.rule) && !finding.notes.empty();
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.rule == finding.rule &&
           (entry.matches(finding.place) || (has_two_places && entry.matches(finding.notes.front().place)));
  });
}

}  // namespace belay
