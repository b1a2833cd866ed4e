#include "operator/survey.h"

#include <cstdlib>
#include <map>

#include "graph/c_types.h"
#include "support/error.h"

namespace belay {
namespace {

using Kind = KeyField::Kind;

std::optional<uint64_t> value_of_word(std::string_view word) {
#define BELAY_TYPE(name, number, bits, type) {"C_DT_" #name, number},
#define BELAY_FORMAT(name) {"C_FORMAT_" #name, C_FORMAT_##name},
  static const std::map<std::string_view, uint64_t> kNamed = {
      {"false", 0}, {"true", 1}, BELAY_DATA_TYPES(BELAY_TYPE) BELAY_FORMATS(BELAY_FORMAT)};
#undef BELAY_TYPE
#undef BELAY_FORMAT
  if (const auto named = kNamed.find(word); named != kNamed.end()) return named->second;
  if (word.empty() || word[0] < '0' || word[0] > '9') return std::nullopt;
  const std::string digits(word.starts_with("0b") ? word.substr(2) : word);
  return std::strtoull(digits.c_str(), nullptr, word.starts_with("0b") ? 2 : 0);
}

// As in the vendor's toolkit, which also reads them as text, values are literals once macros are expanded.
// Sums and brackets are allowed too.
std::optional<uint64_t> evaluate(const Tokens& tokens, TokenRange range) {
  std::optional<uint64_t> sum;
  for (size_t at = range.first; at < range.last; ++at) {
    const std::string_view word = tokens.text(at);
    if (word == "(" || word == ")" || word == "+") continue;
    const std::optional<uint64_t> value = value_of_word(word);
    if (!value) return std::nullopt;
    sum = sum.value_or(0) + *value;
  }
  return sum;
}

// Of the macro whose name is at `at`, without the empty one that a trailing comma makes.
std::vector<TokenRange> arguments_of(const Tokens& tokens, size_t at) {
  if (tokens.text(at + 1) != "(") return {};
  std::vector<TokenRange> arguments =
      split_at_commas(tokens, at + 1, tokens.closing(at + 1), Angles::Compare);
  std::erase_if(arguments, [](TokenRange range) { return range.first >= range.last; });
  return arguments;
}

// Reads one ASCENDC_TPL_*_DECL or ASCENDC_TPL_*_SEL as the host's macros would.
KeyField read_field(const Tokens& tokens, TokenRange range) {
  const std::string_view macro = tokens.text(range.first);
  const auto is = [macro](std::string_view part) { return macro.find(part) != std::string_view::npos; };
  if (is("_TILING_STRUCT_") || is("_DETERMINISTIC_")) return {"", Kind::Remark, 0, {}};

  const std::vector<TokenRange> arguments = arguments_of(tokens, range.first);
  const bool is_named = macro != "ASCENDC_TPL_KERNEL_TYPE_SEL";
  const bool has_width = macro == "ASCENDC_TPL_UINT_DECL";
  if (!macro.starts_with("ASCENDC_TPL_") || arguments.size() < size_t{1} + is_named + has_width) {
    throw Error("cannot read the template parameter '{}'", tokens.spelling(range.first, range.last));
  }
  std::vector<KeyValue> values;
  for (size_t i = is_named; i < arguments.size(); ++i) {
    const std::optional<uint64_t> value = evaluate(tokens, arguments[i]);
    if (!value) {
      throw Error("'{}' in {} must be a number, or a macro that stands for one",
                  tokens.spelling(arguments[i].first, arguments[i].last), macro);
    }
    values.emplace_back(*value);
  }
  const auto bits = static_cast<unsigned>(has_width ? values.front().value : is("_BOOL_") ? 1 : 8);
  if (has_width) values.erase(values.begin());
  const Kind kind = is("_UINT_")          ? Kind::Listed
                    : is("_DATATYPE_")    ? Kind::Type
                    : is("_KERNEL_TYPE_") ? Kind::KernelType
                                          : Kind::Number;
  return {is_named ? std::string(tokens.text(arguments[0].first)).c_str() : "kernel_type", kind, bits,
          values};
}

// The vendor's toolkit picks the fields out of the text, so operators get away with losing a comma.
KeyFields read_fields(const Tokens& tokens, size_t at, size_t skipped) {
  KeyFields fields;
  const std::vector<TokenRange> arguments = arguments_of(tokens, at);
  for (size_t i = skipped; i < arguments.size(); ++i) {
    for (size_t field = arguments[i].first; field < arguments[i].last; field = tokens.closing(field + 1) + 1)
      fields.push_back(read_field(tokens, {field, arguments[i].last}));
  }
  return fields;
}

}  // namespace

Survey survey_source(std::string_view preprocessed) {
  const Tokens tokens(preprocessed);
  Survey survey{Rewriter({}, {}).kernels_in(tokens)};
  bool keys_are_plain = true;
  std::vector<KeyFields> selections;  // They may come before the declaration.
  for (size_t at = 0; at < tokens.end(); ++at) {
    const std::string_view word = tokens.text(at);
    if (word == "ASCENDC_TPL_ARGS_DECL") {
      // A source may borrow another operator's headers. Its own declaration comes last.
      if (survey.schema) selections.clear();
      survey.schema = KeySchema{read_fields(tokens, at, 1)};
    } else if (word == "ASCENDC_TPL_ARGS_SEL") {
      selections.push_back(read_fields(tokens, at, 0));
    } else if (word == "REGISTER_TILING_DEFAULT" && survey.tiling_struct.empty() &&
               tokens.text(at + 1) == "(") {
      survey.tiling_struct = tokens.spelling(at + 2, tokens.closing(at + 1));
    } else if (word == "TILING_KEY_IS") {
      const std::optional<uint64_t> key = evaluate(tokens, {at + 1, tokens.closing(at + 1)});
      keys_are_plain &= key.has_value();
      if (key) survey.keys.insert(*key);
    }
  }
  if (survey.schema) survey.schema->selections = std::move(selections);
  if (!keys_are_plain) survey.keys.clear();
  return survey;
}

}  // namespace belay
