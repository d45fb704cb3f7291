#include "classify/csv/column_names.h"

#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "classify/text/encodings.h"

namespace limno::classify::csv {
namespace {

constexpr std::size_t kLongestName = 255;

std::string Tidy(const std::string& label) {
  std::string text = AsUtf8(label);
  for (const std::string_view invisible : {"\u00A0", "\uFEFF", "\u200B"}) {
    if (text.contains(invisible)) text = ReplaceAll(text, invisible, " ");
  }
  std::string name;
  for (const char c : text) {
    const bool is_space = static_cast<unsigned char>(c) <= ' ' || c == '\x7F';
    if (!is_space || !name.ends_with(' ')) name += is_space ? ' ' : ToLower(c);
  }
  return std::string(Trim(Truncate(Trim(name), kLongestName)));
}

}  // namespace

std::vector<std::string> ColumnNames(std::span<const std::string> labels, std::size_t count) {
  std::vector<std::string> names(count);
  // Names that the file spells out come first, so that a made-up one never takes their place.
  std::unordered_set<std::string> taken;
  std::vector<std::size_t> unsettled;
  for (std::size_t i = 0; i < count; ++i) {
    if (i < labels.size()) names[i] = Tidy(labels[i]);
    if (names[i].empty() || !taken.insert(names[i]).second) unsettled.push_back(i);
  }
  std::unordered_map<std::string, std::size_t> last_number;
  for (const std::size_t i : unsettled) {
    constexpr std::size_t kLongestSuffix = 7;
    if (names[i].empty()) names[i] = "col" + std::to_string(i);
    const std::string stem(Truncate(names[i], kLongestName - kLongestSuffix));
    std::size_t& number = last_number.try_emplace(stem, 1).first->second;
    while (!taken.insert(names[i]).second) names[i] = stem + '_' + std::to_string(++number);
  }
  return names;
}

}  // namespace limno::classify::csv
