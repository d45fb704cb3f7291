#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/finding.h"
#include "base/json.h"

// Output for people. All text passes through Printable, so names and paths cannot steer the terminal.
namespace limno::cli {

enum class Style : std::uint8_t { kPlain, kBold, kDim, kRed, kYellow, kGreen };

struct Text {
  Text(std::string_view content = "", Style how = Style::kPlain) : text(content), style(how) {}
  Text(const std::string& content, Style how = Style::kPlain) : Text(std::string_view(content), how) {}
  Text(const char* content, Style how = Style::kPlain) : Text(std::string_view(content), how) {}

  std::string text;
  Style style;
};

void PrintLine(std::initializer_list<Text> pieces = {});
// For documents that other programs read: the bytes go out as they are, unless to a terminal.
void PrintRaw(std::string_view bytes);
void PrintJson(const Json& json);
Result<> FlushOutput();

// Aligned columns. A heading that starts with a blank is of a column of numbers.
void PrintTable(const std::vector<std::string>& headings, const std::vector<std::vector<Text>>& rows,
                std::string_view indent = "");

void PrintFindings(const std::vector<Finding>& findings);
// A {count, examples} of files.
void PrintFiles(const Json& files, std::string_view indent);

// These go to standard error.
void PrintError(const Error& error);
void PrintRemark(std::string_view text);

// Shows a line that keeps changing while it lives, if standard error is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(std::function<std::string()> describe);

 private:
  std::jthread thread_;
};

}  // namespace limno::cli
