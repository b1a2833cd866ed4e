#include "check/report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.h"

namespace belay {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

const char* name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string counted(uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool is_repeat(const Finding& a, const Finding& b) {
  if (a.rule != b.rule || a.severity != b.severity || a.place != b.place) return false;
  if (a.place.file.empty()) return a.message == b.message;
  return !is_race(a.rule) ||
         std::ranges::equal(a.notes, b.notes, {}, &Finding::Note::place, &Finding::Note::place);
}

Json json_of(const Finding& finding) {
  Json notes = Json::array();
  for (const auto& [place, message] : finding.notes) {
    notes.push_back({{"file", place.file}, {"line", place.line}, {"message", message}});
  }
  return {{"rule", name_of(finding.rule)}, {"severity", name_of(finding.severity)},
          {"file", finding.place.file},    {"line", finding.place.line},
          {"message", finding.message},    {"notes", notes},
          {"advice", finding.advice},      {"kernel", finding.kernel},
          {"core", finding.core},          {"cores", finding.cores},
          {"count", finding.count}};
}

Finding finding_of(const Json& json) {
  std::vector<Finding::Note> notes;
  for (const Json& note : json.at("notes"))
    notes.push_back({{note.at("file"), note.at("line")}, note.at("message")});
  return {.rule = rule_named(json.at("rule")),
          .severity = json.at("severity") == "error" ? Severity::Error : Severity::Warning,
          .place = {json.at("file"), json.at("line")},
          .message = json.at("message"),
          .notes = std::move(notes),
          .advice = json.at("advice"),
          .kernel = json.at("kernel"),
          .core = json.at("core"),
          .cores = json.at("cores"),
          .count = json.at("count")};
}

}  // namespace

Rule rule_named(const std::string& name) {
  std::vector<const char*> names;
  for (int rule = 0; rule <= static_cast<int>(Rule::Unsupported); ++rule) {
    if (name == names.emplace_back(name_of(Rule(rule)))) return Rule(rule);
  }
  throw Error("'{}' is not a rule; the rules are {}", name, fmt::join(names, ", "));
}

std::string Finding::text() const {
  const auto prefix = [](const SourceLocation& at) { return at.file.empty() ? "belay" : at.text(); };
  std::string text =
      fmt::format("{}: {}: [{}] {}\n", prefix(place), name_of(severity), name_of(rule), message);
  for (const Note& note : notes) text += fmt::format("{}: note: {}\n", prefix(note.place), note.message);
  text += fmt::format("  kernel {}, {}", kernel, core);
  if (cores > 1) text += fmt::format(" (and {} more)", cores - 1);
  if (count > cores) text += fmt::format(", {} times", count);
  return text + (advice.empty() ? "." : ". ") + advice + "\n";
}

bool Report::add(const Finding& finding) {
  const auto earlier =
      std::ranges::find_if(findings, [&](const Finding& f) { return is_repeat(f, finding); });
  if (earlier == findings.end()) {
    findings.push_back(finding);
    return true;
  }
  earlier->count += finding.count;
  earlier->cores = std::max(earlier->cores, finding.cores);
  return false;
}

size_t Report::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity);
}

std::string Report::summary() const {
  if (counts.launches == 0) return "no kernel ran";
  std::string text = counted(counts.checked_launches, "kernel") + " checked";
  if (const uint64_t unchecked = counts.launches - counts.checked_launches) {
    text += fmt::format(", {} run without checks", unchecked);
  }
  text += fmt::format(": {}, {}", counted(count(Severity::Error), "error"),
                      counted(count(Severity::Warning), "warning"));
  return counts.suppressed > 0 ? fmt::format("{}, {} suppressed", text, counts.suppressed) : text;
}

std::string Report::to_json() const {
  Json json{{"version", kVersion},
            {"kernels_run", counts.launches},
            {"kernels_checked", counts.checked_launches},
            {"errors", count(Severity::Error)},
            {"warnings", count(Severity::Warning)},
            {"suppressed", counts.suppressed},
            {"findings", Json::array()}};
  for (const Finding& finding : findings) json["findings"].push_back(json_of(finding));
  // File names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Report Report::from_json(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("version") != kVersion)
      throw Error("its version is {}, not {}", json["version"].dump(), kVersion);
    Report report{{json.at("kernels_run"), json.at("kernels_checked"), json.at("suppressed")}};
    for (const Json& finding : json.at("findings")) report.findings.push_back(finding_of(finding));
    return report;
  } catch (const Json::exception& error) {
    throw Error("{}", error.what());
  }
}

}  // namespace belay
