#include "classify/xlsx/xlsx_classifier.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "classify/xlsx/sheet_table.h"

namespace limno::classify {
namespace {

using namespace xlsx;

struct NamedTable {
  const SheetEntry* sheet;
  SheetTable table;
};

// Excel's own names are distinct and have no slashes, but other writers are not held to that.
std::string SuffixOf(std::string_view sheet, std::set<std::string>& taken) {
  const std::string plain = '#' + ReplaceAll(ReplaceAll(Printable(sheet), "/", "_"), "\\", "_");
  std::string suffix = plain;
  for (int number = 2; !taken.insert(suffix).second; ++number) suffix = fmt::format("{}_{}", plain, number);
  return suffix;
}

Sample Describe(SheetTable table) {
  Classification file{.format = std::string(kFormat),
                      .binding = table.layout.header_row != 0 ? Binding::kByName : Binding::kByPosition,
                      .columns = std::move(table.columns),
                      .reading = {.spellings = std::move(table.spellings), .settings = table.layout.ToSettings()}};
  std::vector<std::string> details(1);
  file.notes.push_back({.code = "spreadsheet",
                        .severity = Severity::kError,
                        .cause = "the files are Excel workbooks, which no SQL engine reads",
                        .effect = "queries fail",
                        .remedy = "let the crawl keep a clean copy, or save each sheet as CSV"});
  if (table.has_titles) {
    file.notes.push_back({.code = "title_skipped",
                          .severity = Severity::kInfo,
                          .cause = "the rows above the table were taken for a title",
                          .effect = "they are skipped",
                          .remedy = "if they are data, move them below the header"});
    details.push_back(fmt::format("the data starts in row {}", table.layout.first_row));
  }
  if (table.layout.first_note != 0) {
    file.notes.push_back({.code = "footer_skipped",
                          .severity = Severity::kWarning,
                          .cause = "the last rows were taken for notes",
                          .effect = "they are skipped",
                          .remedy = "if they are data, remove the empty row above them"});
    details.push_back(fmt::format("from row {}", table.layout.first_note));
  }
  return {.classification = std::make_shared<const Classification>(std::move(file)),
          .records = table.rows,
          .record_size = table.text_bytes / std::max<std::uint64_t>(table.rows, 1),
          .details = std::move(details)};
}

}  // namespace

Result<std::optional<std::vector<SheetSample>>> ClassifyWorkbook(objects::Content& content) {
  std::optional<Workbook> book = TRY(Workbook::Open(content));
  if (!book) return std::nullopt;
  std::vector<NamedTable> tables;
  for (const SheetEntry& sheet : book->sheets) {
    SheetParser parser(*book, TRY(book->zip->OpenMember(sheet.path)));
    SheetTable table = TRY(FindTable(parser));
    if (!table.columns.empty()) tables.push_back({&sheet, std::move(table)});
  }

  std::vector<SheetSample> samples;
  std::set<std::string> suffixes;
  for (auto& [sheet, table] : tables) {
    const std::string suffix = tables.size() > 1 ? SuffixOf(sheet->name, suffixes) : "";
    table.layout.path = sheet->path;
    table.layout.suffix = suffix;
    samples.push_back({suffix, Describe(std::move(table))});
  }
  return samples;
}

bool IsOldOfficeFile(std::string_view head) { return head.starts_with("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"); }

}  // namespace limno::classify
