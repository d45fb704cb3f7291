#include "cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/file.h"
#include "base/text.h"

namespace limno::cli {
namespace {

bool IsTerminal(FILE* stream) { return isatty(fileno(stream)) == 1 && Environment("TERM") != "dumb"; }

void Write(FILE* stream, std::span<const Text> pieces) {
  constexpr std::string_view kCodes[] = {"0", "1", "2", "31", "33", "32"};
  static const bool kColours[] = {IsTerminal(stdout) && Environment("NO_COLOR").empty(),
                                  IsTerminal(stderr) && Environment("NO_COLOR").empty()};
  std::string line;
  for (const auto& [text, style] : pieces) {
    const bool is_styled = style != Style::kPlain && kColours[stream == stderr ? 1 : 0];
    line += is_styled ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<int>(style)], Printable(text))
                      : Printable(text);
  }
  line.erase(line.find_last_not_of(' ') + 1).append("\n");
  std::fwrite(line.data(), 1, line.size(), stream);
}

// Line breaks and tabs stay.
std::string PrintableLines(std::string_view text) {
  std::string printable;
  for (std::size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos; text.remove_prefix(end + 1))
    printable += Printable(text.substr(0, end)) + text[end];
  return printable + Printable(text);
}

std::size_t Width(std::string_view text) { return CountCodePoints(Printable(text)); }

}  // namespace

void PrintLine(std::initializer_list<Text> pieces) { Write(stdout, pieces); }

void PrintRaw(std::string_view bytes) {
  static const bool kIsShown = isatty(STDOUT_FILENO) == 1;
  const std::string shown = kIsShown ? PrintableLines(bytes) : "";
  if (kIsShown) bytes = shown;
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

void PrintJson(const Json& json) { PrintRaw(json.Pretty() + '\n'); }

Result<> FlushOutput() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return SystemError("standard output");
  return {};
}

void PrintTable(const std::vector<std::string>& headings, const std::vector<std::vector<Text>>& rows,
                std::string_view indent) {
  constexpr std::size_t kMaxPadded = 60;  // One long cell does not push its whole column out.
  std::vector<Text> top;
  std::vector<std::size_t> widths;
  for (const std::string& heading : headings)
    widths.push_back(Width(top.emplace_back(Trim(heading), Style::kDim).text));
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], Width(row[i].text) > kMaxPadded ? 0 : Width(row[i].text));
  }
  const auto print = [&](const std::vector<Text>& row) {
    std::vector<Text> pieces = {indent};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], Width(row[i].text)), ' ');
      const bool is_number = headings[i].starts_with(' ');
      pieces.append_range(std::array<Text, 3>{is_number ? padding : "", row[i], (is_number ? "" : padding) + "  "});
    }
    Write(stdout, pieces);
  };
  if (std::ranges::any_of(top, [](const Text& heading) { return !heading.text.empty(); })) print(top);
  for (const auto& row : rows) print(row);
}

void PrintFiles(const Json& files, std::string_view indent) {
  for (const Json& example : files["examples"].items()) PrintLine({indent, example.text()});
  const std::int64_t more = files["count"].integer() - std::ssize(files["examples"].items());
  if (more > 0)
    PrintLine({indent,
               {fmt::format("{} in all", Counted(static_cast<std::uint64_t>(files["count"].integer()), "file")),
                Style::kDim}});
}

void PrintFindings(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const Note& note = finding.note;
    const Style style = note.severity == Severity::kError     ? Style::kRed
                        : note.severity == Severity::kWarning ? Style::kYellow
                                                              : Style::kDim;
    PrintLine();
    PrintLine({{SeverityName(note.severity), style},
               " ",
               {note.code, Style::kBold},
               finding.table.empty() ? "" : " in " + finding.table,
               ": ",
               note.cause});
    PrintFiles(ToJson(finding)["files"], "    ");
    PrintLine({{"  effect: ", Style::kDim}, note.effect});
    if (!note.remedy.empty()) PrintLine({{"  fix: ", Style::kDim}, note.remedy});
  }
}

void PrintError(const Error& error) {
  Write(stderr, std::array<Text, 3>{
                    {{"error: ", Style::kRed}, error.subject.empty() ? "" : error.subject + ": ", error.cause}});
  if (!error.remedy.empty()) Write(stderr, std::array<Text, 2>{{{"  fix: ", Style::kDim}, error.remedy}});
}

void PrintRemark(std::string_view text) { Write(stderr, std::array<Text, 1>{text}); }

ProgressLine::ProgressLine(std::function<std::string()> describe) {
  if (!IsTerminal(stderr)) return;
  thread_ = std::jthread([describe = std::move(describe)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!never.wait_for(lock, stop, std::chrono::milliseconds(100), [&] { return stop.stop_requested(); })) {
      fmt::print(stderr, "\r{}\x1b[K", Printable(describe()));
    }
    std::fputs("\r\x1b[K", stderr);
  });
}

}  // namespace limno::cli
