#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "classify/xlsx/part.h"
#include "classify/xlsx/workbook.h"

namespace limno::classify::xlsx {

// A value, spelled as delimited text would have it. That of a formula is the one that was saved with it.
struct Cell {
  std::uint32_t column = 0;  // From 0.
  bool is_text = false;      // Rather than a number, a date or a boolean.
  std::string text;
};

struct SheetRow {
  std::uint64_t number = 0;  // From 1.
  std::vector<Cell> cells;   // From left to right, without blank ones and errors such as #DIV/0!.
};

class SheetParser final : private XmlListener {
 public:
  SheetParser(Workbook& book, std::unique_ptr<objects::Content> part) : book_(book), parser_(std::move(part), *this) {}

  // The next row that has a value; nothing at the end.
  Result<std::optional<SheetRow>> Next();

 private:
  struct OpenCell {
    std::uint32_t column = 0;
    std::string type;
    NumberFormat format = NumberFormat::kNumber;
  };

  Result<> Open(std::string_view name, std::span<const XmlAttribute> attributes) override;
  Result<> Text(std::string_view text) override { return text_.Add(text); }
  Result<> Close() override;
  [[nodiscard]] bool HasEnough(const SampleWindow& /*window*/) const override { return !ready_.empty(); }

  Result<> StartCell(std::span<const XmlAttribute> attributes);
  Result<> FinishCell(const OpenCell& open);
  [[nodiscard]] Result<Cell> Interpret(const OpenCell& open, std::string stored) const;

  Workbook& book_;
  PartParser parser_;
  std::deque<SheetRow> ready_;

  int depth_ = 0;
  bool is_in_data_ = false;
  SheetRow row_;
  std::size_t row_bytes_ = 0;
  std::uint32_t next_column_ = 0;
  std::optional<OpenCell> cell_;
  CellText text_;
};

}  // namespace limno::classify::xlsx
