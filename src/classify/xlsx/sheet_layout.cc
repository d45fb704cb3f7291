#include "classify/xlsx/sheet_layout.h"

#include "base/text.h"

namespace limno::classify::xlsx {
namespace {

constexpr const char* kPath = "sheet_path";
constexpr const char* kSuffix = "sheet_suffix";
constexpr const char* kHeaderRow = "header_row";
constexpr const char* kFirstRow = "first_row";
constexpr const char* kFirstNote = "first_note";
constexpr const char* kColumns = "columns";

}  // namespace

SheetLayout SheetLayout::Of(const Classification& file) {
  const Parameters& settings = file.reading.settings;
  const auto row = [&](const char* name) { return ParseNumber<std::uint64_t>(ValueOf(settings, name)).value_or(0); };
  SheetLayout layout{.path = std::string(ValueOf(settings, kPath)),
                     .suffix = std::string(ValueOf(settings, kSuffix)),
                     .header_row = row(kHeaderRow),
                     .first_row = row(kFirstRow),
                     .first_note = row(kFirstNote)};
  for (const std::string_view column : Split(ValueOf(settings, kColumns), ',')) {
    layout.columns.push_back(ParseNumber<std::uint32_t>(column).value_or(0));
  }
  return layout;
}

Parameters SheetLayout::ToSettings() const {
  std::vector<std::string> numbers;
  for (const std::uint32_t column : columns) numbers.push_back(std::to_string(column));
  return {{kPath, path},
          {kSuffix, suffix},
          {kHeaderRow, std::to_string(header_row)},
          {kFirstRow, std::to_string(first_row)},
          {kFirstNote, std::to_string(first_note)},
          {kColumns, Join(numbers, ",")}};
}

std::string_view StoredName(std::string_view name, const Classification& file) {
  const std::string_view suffix = ValueOf(file.reading.settings, kSuffix);
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

}  // namespace limno::classify::xlsx
