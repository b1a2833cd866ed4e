#include <gtest/gtest.h>

#include <random>

#include "check/suppressions.h"
#include "support/error.h"

namespace belay {
namespace {

const Finding kRace{Rule::CoreRace,
                    Severity::Error,
                    {"/src/op/add.asc", 41},
                    "a \"race\"",
                    {{{"/src/op/copy.h", 7}, "the write"}},
                    "Advice.",
                    "add",
                    "core 3",
                    8,
                    20};

std::string file_with(const std::string& entry) {
  return R"({"version": 1, "suppressions": [)" + entry + "]}";
}

std::string entry_for(const std::string& rule, const std::string& place) {
  return fmt::format(R"({{"rule": "{}", "place": "{}", "reason": "known"}})", rule, place);
}

std::string refusal_of(const std::string& text) {
  try {
    Suppressions::parse(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Suppressions, MatchTheEndOfEitherPlace) {
  const std::pair<const char*, bool> places[] = {
      {"add.asc:41", true}, {"./op/add.asc", true}, {"/src/*", true}, {"copy.h:7", true},
      {"add.asc:7", false}, {"dd.asc", false},      {"op", false}};
  for (const auto& [place, covers] : places) {
    EXPECT_EQ(Suppressions::parse(file_with(entry_for("core-race", place))).cover(kRace), covers) << place;
  }
  EXPECT_FALSE(Suppressions::parse(file_with(entry_for("pipe-race", "add.asc"))).cover(kRace));
}

TEST(Suppressions, SayWhatIsWrongWithAFile) {
  const std::pair<std::string, const char*> files[] = {
      {"{\n\"version\": 1,,", "line 2"},
      {"[]", "version"},
      {R"({"version": 2, "suppressions": []})", "version"},
      {R"({"version": 1})", "suppressions"},
      {file_with("3"), "suppression 1: it needs a \"rule\""},
      {file_with(R"({"rule": "core-race", "place": "a.asc"})"), "reason"},
      {file_with(entry_for("race", "a.asc")), "the rules are out-of-bounds"},
      {file_with(entry_for("deadlock", "a.asc")), "cannot be suppressed"},
      {file_with(entry_for("core-race", "a.asc:x")), "FILE:LINE"}};
  for (const auto& [text, cause] : files) EXPECT_NE(refusal_of(text).find(cause), std::string::npos) << text;
}

TEST(Report, SurvivesJson) {
  const Report report = Report::from_json(Report{{3, 2, 1}, {kRace}}.to_json());
  EXPECT_EQ(report.summary(), "2 kernels checked, 1 run without checks: 1 error, 0 warnings, 1 suppressed");
  EXPECT_EQ(report.findings.at(0).text(),
            "/src/op/add.asc:41: error: [core-race] a \"race\"\n/src/op/copy.h:7: note: the write\n"
            "  kernel add, core 3 (and 7 more), 20 times. Advice.\n");
}

TEST(Formats, DamagedFilesAreReadOrRefusedWithAnError) {
  std::mt19937 random(3);
  const auto damaged = [&](std::string text) {
    constexpr std::string_view kAlphabet = "{}[]\":,0-9e\\*/\xff";
    text.replace(random() % text.size(), random() % 3, random() % 2, kAlphabet[random() % kAlphabet.size()]);
    return text;
  };
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    refused += !refusal_of(damaged(file_with(entry_for("core-race", "add.asc:41")))).empty();
    try {
      Report::from_json(damaged(Report{{}, {kRace}}.to_json()));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace belay
