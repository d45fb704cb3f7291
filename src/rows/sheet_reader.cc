#include <algorithm>

#include "classify/xlsx/errors.h"
#include "classify/xlsx/sheet_layout.h"
#include "classify/xlsx/sheet_parser.h"
#include "rows/built_rows.h"
#include "rows/format_readers.h"

namespace limno::rows {
namespace {

using namespace classify::xlsx;

std::string TextOf(const SheetRow& row) {
  std::string text;
  for (const Cell& cell : row.cells) text.append(text.empty() ? "" : "\t").append(cell.text);
  return text;
}

class SheetReader final : public BuildingReader {
 public:
  SheetReader(std::unique_ptr<objects::Content> content, const Source& file)
      : content_(std::move(content)), layout_(SheetLayout::Of(*file.classification)), columns_(file.columns()) {}

  Result<> OpenSheet() {
    book_ = TRY(Workbook::Open(*content_));
    if (!book_) return DamagedWorkbook("it has no list of sheets");
    auto part = TRY(book_->zip->OpenMember(layout_.path));
    parser_.emplace(*book_, std::move(part));
    return {};
  }

 private:
  Result<bool> Step(BuiltRows& rows) override {
    const std::optional<SheetRow> row = TRY(parser_->Next());
    if (!row) return false;
    if (row->number == layout_.header_row) return true;
    const bool is_title = row->number < layout_.first_row;
    const bool is_note = layout_.first_note != 0 && row->number >= layout_.first_note;
    if (is_title || is_note) {
      const std::string_view fault = is_title ? "it is a title above the table" : "it is a note below the table";
      rows.AddFault({.fault = fault, .is_aside = true, .place = row->number, .text = TextOf(*row)});
    } else {
      rows.Add(TRY(Build(*row)), row->number);
    }
    return true;
  }

  [[nodiscard]] Result<BuiltRow> Build(const SheetRow& cells) const {
    BuiltRow row;
    for (const schema::Field& column : columns_) TRY(row.AddItem(row.value(), column.name));
    for (const Cell& cell : cells.cells) {
      const auto column = std::ranges::lower_bound(layout_.columns, cell.column);
      const auto index = static_cast<std::size_t>(column - layout_.columns.begin());
      if (column == layout_.columns.end() || *column != cell.column || index >= columns_.size()) {
        return DamagedWorkbook("its columns are not those that the crawl found");
      }
      row.value().items[index].SetText(Value::kCell, row.Keep(cell.text));
    }
    return row;
  }

  std::unique_ptr<objects::Content> content_;
  SheetLayout layout_;
  std::span<const schema::Field> columns_;
  std::optional<Workbook> book_;
  std::optional<SheetParser> parser_;
};

}  // namespace

OpenedReader OpenSheetReader(std::unique_ptr<objects::Content> content, const Source& file) {
  auto reader = std::make_unique<SheetReader>(std::move(content), file);
  TRY(reader->OpenSheet());
  return reader;
}

}  // namespace limno::rows
