#include "classify/csv/shape.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "classify/text/numbers.h"
#include "classify/text/value_type.h"

namespace limno::classify::csv {
namespace {

bool IsMadeOf(std::string_view text, bool (*is_plain)(char), std::string_view others) {
  return std::ranges::all_of(text, [&](char c) { return is_plain(c) || others.contains(c); });
}

// $5, -£5, (5), <5, 5% and 5 €.
bool IsAdornedNumber(std::string_view text) {
  static constexpr auto kAdornments =
      std::to_array<std::string_view>({"(", ")", "-", "<", ">", "=", "$", "£", "€", "¥", "\xA3", "\x80", "%", " "});
  for (const std::string_view adornment : kAdornments) {
    if (text.starts_with(adornment)) text.remove_prefix(adornment.size());
    if (text.ends_with(adornment)) text.remove_suffix(adornment.size());
  }
  return ReadNumber(text).has_value();
}

bool IsTimeOfDay(std::string_view text) {
  if (text.size() > 2 && ToLower(text.back()) == 'm') text = Trim(text.substr(0, text.size() - 2));
  const std::size_t colon = text.find(':');
  if (colon > 2 || !AllDigits(text.substr(0, colon))) return false;
  text.remove_prefix(colon + 1);
  if (text.size() < 2 || !AllDigits(text.substr(0, 2))) return false;
  text.remove_prefix(2);
  return text.empty() || (text.size() >= 3 && text[0] == ':' && AllDigits(text.substr(1, 2)) &&
                          !text.substr(3).starts_with(':') && IsMadeOf(text, IsDigit, ":.+-Z"));
}

bool IsAddress(std::string_view text) {
  if (std::ranges::any_of(text, [](char c) { return IsSpace(c) || c == ',' || c == ';' || c == '|' || c == '"'; })) {
    return false;
  }
  if (const std::size_t end = text.find("://"); end != std::string_view::npos) {
    return IsMadeOf(text.substr(0, end), IsLetter, "3");
  }
  if (const std::size_t at = text.find('@'); at != std::string_view::npos) {
    return at > 0 && text.substr(at).contains('.') && !text.contains(':');
  }
  const bool is_hardware = text.size() == 17 && text[2] == ':' && text[14] == ':';
  return text.starts_with("www.") || ((is_hardware || text.contains("::")) && IsMadeOf(text, IsHexDigit, ":") &&
                                      text.find("::") == text.rfind("::"));
}

}  // namespace

Shape ShapeOf(std::string_view cell) {
  constexpr std::size_t kLongestValue = 2000;
  cell = Trim(cell);
  if (cell.empty()) return Shape::kEmpty;
  if (cell.size() > kLongestValue) return Shape::kText;
  if (ReadNumber(cell)) return Shape::kNumber;
  if (std::ranges::any_of(cell, IsDigit)) {
    if (ReadDate(cell)) return Shape::kMoment;
    if (!IsLetter(cell.front())) {
      if (IsTimeOfDay(cell)) return Shape::kMoment;
      if (IsAdornedNumber(cell)) return Shape::kNumber;
      if (IsMadeOf(cell, IsDigit, "-+/.:() TZ")) return Shape::kDigits;
    }
  } else if (IsNullSpelling(cell)) {
    return Shape::kNull;
  } else if (EqualsIgnoringCase(cell, "true") || EqualsIgnoringCase(cell, "false")) {
    return Shape::kBoolean;
  }
  return IsAddress(cell) ? Shape::kAddress : Shape::kText;
}

}  // namespace limno::classify::csv
