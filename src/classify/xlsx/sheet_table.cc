#include "classify/xlsx/sheet_table.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"
#include "classify/csv/column_names.h"
#include "classify/text/value_type.h"

namespace limno::classify::xlsx {
namespace {

// The header is looked for among this many rows, and at most this many are taken for notes.
constexpr std::size_t kOpeningRows = 20;
constexpr std::size_t kMaxNotes = 20;

// Years or dates in order, as above the columns of a time series.
bool ArePeriods(std::span<const std::string_view> labels) {
  const auto is_year = [](std::string_view label) { return label.size() == 4 && label >= "1900" && label <= "2100"; };
  const auto is_period = [&](std::string_view label) { return AllDigits(label) ? is_year(label) : IsIsoDate(label); };
  const bool are_in_order = std::ranges::is_sorted(labels) || std::ranges::is_sorted(labels, std::greater());
  return labels.size() >= 2 && are_in_order && std::ranges::all_of(labels, is_period);
}

std::vector<std::string_view> ValuesOtherThanText(const SheetRow& row) {
  std::vector<std::string_view> values;
  for (const Cell& cell : row.cells) {
    if (!cell.is_text) values.emplace_back(cell.text);
  }
  return values;
}

// `rows` starts with the one in question.
bool IsHeader(std::span<const SheetRow> rows) {
  const std::vector<std::string_view> values = ValuesOtherThanText(rows.front());
  return values.empty() || (ArePeriods(values) && rows.size() > 1 && !ArePeriods(ValuesOtherThanText(rows[1])));
}

bool IsLoneText(const SheetRow& row) { return row.cells.size() == 1 && row.cells.front().is_text; }

struct Start {
  std::size_t titles = 0;
  bool has_header = false;
};

// Titles are narrow rows above a header, or lone texts above the first row of data.
Start FindStart(std::span<const SheetRow> rows) {
  const auto width = [](const SheetRow& row) { return row.cells.size(); };
  const std::size_t widest = width(*std::ranges::max_element(rows, {}, width));
  const auto is_wide = [&](const SheetRow& row) { return 2 * width(row) > widest; };
  const auto above = static_cast<std::size_t>(std::ranges::find_if(rows, is_wide) - rows.begin());
  if (IsHeader(rows.subspan(above))) return {.titles = above, .has_header = true};
  if (above == 0) return {};

  // A header may leave many columns without a name.
  const SheetRow& last = rows[above - 1];
  const bool names_second_column = last.cells.front().column > rows[above].cells.front().column;
  const bool is_narrow_header = IsHeader(rows.subspan(above - 1)) && (width(last) > 1 || names_second_column);
  if (is_narrow_header) return {.titles = above - 1, .has_header = true};
  return {.titles = static_cast<std::size_t>(std::ranges::find_if_not(rows, IsLoneText) - rows.begin())};
}

class TableTyper {
 public:
  void AddHeader(const SheetRow& row) {
    table_.layout.header_row = last_row_ = row.number;
    for (const Cell& cell : row.cells) columns_[cell.column].label = cell.text;
  }

  // Notes are lone texts from an empty row to the end of the sheet, so such rows wait for what follows them.
  void AddRow(SheetRow row) {
    const bool follows_gap = table_.rows > 0 && row.number > last_row_ + 1;
    const bool may_be_note = columns_.size() > 1 && IsLoneText(row) && (follows_gap || !waiting_.empty());
    last_row_ = row.number;
    waiting_.push_back(std::move(row));
    if (may_be_note && waiting_.size() <= kMaxNotes) return;
    for (const SheetRow& data : waiting_) AddData(data);
    waiting_.clear();
  }

  SheetTable Finish() && {
    if (!waiting_.empty()) table_.layout.first_note = waiting_.front().number;
    std::vector<std::string> labels;
    for (const auto& [index, column] : columns_) labels.push_back(column.label);
    const std::vector<std::string> names = csv::ColumnNames(labels, labels.size());
    for (const auto& [index, column] : columns_) {
      AddColumn(names[table_.columns.size()], column);
      table_.layout.columns.push_back(index);
    }
    return std::move(table_);
  }

 private:
  struct Column {
    std::string label;
    ValueType values;
    bool has_stored_fraction = false;  // Which is spelled with a point, whatever the column's text has.
  };

  // Text such as 13/02/2024 is typed as it is in CSV.
  void AddColumn(const std::string& name, const Column& column) {
    const Spelling spelling = column.values.spelling();
    const bool has_two_spellings = spelling.decimal_comma && column.has_stored_fraction;
    const Type inferred = has_two_spellings ? Type() : column.values.inferred();
    table_.columns.push_back({.name = name, .type = column.values.declared(), .inferred = inferred});
    if (inferred.kind() == TypeKind::kNull) return;
    table_.spellings.resize(columns_.size());
    table_.spellings[table_.columns.size() - 1] = spelling;
  }

  void AddData(const SheetRow& row) {
    ++table_.rows;
    for (const Cell& cell : row.cells) {
      Column& column = columns_[cell.column];
      column.values.Add(cell.text);
      column.has_stored_fraction |= !cell.is_text && cell.text.contains('.');
      table_.text_bytes += cell.text.size();
    }
  }

  SheetTable table_;
  std::map<std::uint32_t, Column> columns_;
  std::vector<SheetRow> waiting_;
  std::uint64_t last_row_ = 0;
};

}  // namespace

Result<SheetTable> FindTable(SheetParser& sheet) {
  std::vector<SheetRow> opening;
  while (opening.size() < kOpeningRows) {
    std::optional<SheetRow> row = TRY(sheet.Next());
    if (!row) break;
    opening.push_back(*std::move(row));
  }
  if (opening.empty()) return SheetTable();

  const Start start = FindStart(opening);
  const std::uint64_t top_row = opening[start.titles].number;
  TableTyper typer;
  if (start.has_header) typer.AddHeader(opening[start.titles]);
  for (SheetRow& row : opening | std::views::drop(start.titles + (start.has_header ? 1 : 0)))
    typer.AddRow(std::move(row));
  while (std::optional<SheetRow> row = TRY(sheet.Next())) typer.AddRow(*std::move(row));

  SheetTable table = std::move(typer).Finish();
  table.has_titles = start.titles > 0;
  table.layout.first_row = start.has_header ? top_row + 1 : top_row;
  return table;
}

}  // namespace limno::classify::xlsx
