#include "classify/csv/totals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>
#include <vector>

#include "base/text.h"
#include "classify/text/numbers.h"

namespace limno::classify::csv {
namespace {

using enum TotalLabel;

struct Label {
  std::string_view text;
  TotalLabel kind;
};

constexpr auto kLabels = std::to_array<Label>({
    {"total", kPossible},   {"totals", kPossible},         {"subtotal", kPossible},  {"totale", kPossible},
    {"totaal", kPossible},  {"totalt", kPossible},         {"toplam", kPossible},    {"summe", kPossible},
    {"gesamt", kPossible},  {"Итого", kPossible},          {"Всего", kPossible},     {"合計", kPossible},
    {"合计", kPossible},    {"grand total", kSure},        {"total general", kSure}, {"total général", kSure},
    {"total geral", kSure}, {"totale complessivo", kSure}, {"eindtotaal", kSure},    {"gesamtergebnis", kSure},
    {"gesamtsumme", kSure}, {"Общий итог", kSure},         {"総計", kSure},          {"总计", kSure},
});

static_assert(std::ranges::all_of(kLabels, MayBeTotalLabel, &Label::text));

// However its digits are grouped, and whichever its decimal sign is.
std::optional<double> ValueOf(const Cell& cell) {
  const std::string_view text = Trim(cell.text);
  const std::optional<NumberText> number = ReadNumber(text);
  if (!number || number->exponent) return std::nullopt;
  double digits = 0;
  for (const char digit : text | std::views::filter(IsDigit)) digits = digits * 10 + (digit - '0');
  return (text.starts_with('-') ? -digits : digits) / std::pow(10, number->scale);
}

struct Sum {
  double value = 0;
  double largest = 0;
  std::size_t addends = 0;
};

}  // namespace

TotalLabel ReadTotalLabel(std::string_view cell) {
  cell = Trim(cell);
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const auto* found =
      std::ranges::find_if(kLabels, [&](const Label& label) { return EqualsIgnoringCase(cell, label.text); });
  return found == kLabels.end() ? kNone : found->kind;
}

bool SumsUp(const Record& record, std::string_view above, const Syntax& syntax, std::size_t least_addends) {
  constexpr double kRounding = 1e-4;
  std::vector<Sum> sums(record.cells.size());
  Scanner scanner({above, true}, syntax);
  for (Record row; scanner.Next(row);) {
    for (auto [sum, cell] : std::views::zip(sums, row.cells)) {
      const double addend = ValueOf(cell).value_or(0);
      if (addend != 0) sum = {sum.value + addend, std::max(sum.largest, std::abs(addend)), sum.addends + 1};
    }
  }
  return std::ranges::any_of(std::views::zip(sums, record.cells), [&](const auto& column) {
    const auto& [sum, cell] = column;
    // Where signs cancel, the sum may be an ordinary value by chance.
    return sum.addends >= least_addends && std::abs(sum.value) > sum.largest &&
           std::abs(ValueOf(cell).value_or(0) - sum.value) <= kRounding * std::abs(sum.value);
  });
}

}  // namespace limno::classify::csv
