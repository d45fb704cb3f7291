#include "cli/list_printer.h"

namespace limno::cli {

void ListPrinter::AddItem(const Json& item) { PrintRaw((count_++ == 0 ? "[\n" : ",\n") + item.Dump()); }

void ListPrinter::AddRow(std::vector<Text> row) {
  constexpr std::size_t kRowsAligned = 20'000;
  ++count_;
  rows_.push_back(std::move(row));
  if (rows_.size() == kRowsAligned) PrintTable(headings_, std::exchange(rows_, {}));
}

Exit ListPrinter::Finish(std::string_view if_none) {
  if (json_) PrintRaw(count_ == 0 ? "[]\n" : "\n]\n");
  if (!rows_.empty()) PrintTable(headings_, rows_);
  if (!json_ && count_ == 0) PrintRemark(if_none);
  return Exit::kDone;
}

}  // namespace limno::cli
