#include "belay/operator/data_type.h"

#include <algorithm>
#include <array>
#include <optional>

#include "belay/numerics/numbers.h"
#include "support/error.h"

namespace belay {
namespace {

struct Row {
  const char* name = "DT_UNDEFINED";
  unsigned bits = 0;
  const char* kernel_type = "void";
  std::optional<ElementType> element;
};

template <class T>
constexpr std::optional<ElementType> kElement = element_type_of<T>;
template <>
constexpr std::optional<ElementType> kElement<void> = std::nullopt;

constexpr auto kRows = [] {
  std::array<Row, ge::DT_MAX> rows;
#define BELAY_ROW(name, number, bits, type) rows[number] = {"DT_" #name, bits, #type, kElement<type>};
  BELAY_DATA_TYPES(BELAY_ROW)
#undef BELAY_ROW
  return rows;
}();

const Row& row_of(ge::DataType type) { return kRows[type < ge::DT_MAX ? type : ge::DT_UNDEFINED]; }

}  // namespace

const char* name_of(ge::DataType type) { return row_of(type).name; }

unsigned bits_of(ge::DataType type) { return row_of(type).bits; }

ElementType element_type(ge::DataType type) {
  const Row& row = row_of(type);
  if (!row.element) throw Error("there is no arithmetic on {}", row.name);
  return *row.element;
}

ge::DataType data_type_of(ElementType type) {
  return static_cast<ge::DataType>(std::ranges::find(kRows, type, &Row::element) - kRows.begin());
}

const char* kernel_type_name(ge::DataType type) { return row_of(type).kernel_type; }

}  // namespace belay
