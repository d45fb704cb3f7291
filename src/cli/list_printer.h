#pragma once

#include "cli/command.h"
#include "cli/terminal.h"

namespace limno::cli {

// Prints a JSON list item by item, so that a million need no memory; or collects the rows of a table for people.
class ListPrinter {
 public:
  ListPrinter(bool json, std::vector<std::string> headings) : json_(json), headings_(std::move(headings)) {}

  void AddItem(const Json& item);
  void AddRow(std::vector<Text> row);
  Exit Finish(std::string_view if_none);

 private:
  bool json_;
  std::vector<std::string> headings_;
  std::vector<std::vector<Text>> rows_;
  std::size_t count_ = 0;
};

}  // namespace limno::cli
