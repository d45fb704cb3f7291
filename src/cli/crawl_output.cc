#include "cli/crawl_output.h"

#include <algorithm>

#include "base/text.h"

namespace limno::cli {
namespace {

// --json has them all.
constexpr std::size_t kMaxTables = 200;
constexpr std::size_t kMaxFindings = 50;
constexpr std::size_t kMaxChanges = 12;

std::string ActionWord(crawl::TableAction action, bool is_dry_run) {
  constexpr std::string_view kWould[] = {"would create",    "would update", "unchanged",
                                         "would deprecate", "would delete", "missing"};
  return std::string(is_dry_run ? kWould[static_cast<int>(action)] : crawl::ActionName(action));
}

void PrintTables(const crawl::CrawlReport& report) {
  std::vector<std::vector<Text>> rows;
  std::size_t left_out = 0;
  for (const crawl::TableReport& table : report.tables) {
    using enum crawl::TableAction;
    if (rows.size() == kMaxTables || (table.action == kUnchanged && report.tables.size() > kMaxTables / 4)) {
      ++left_out;
      continue;
    }
    const Style style = table.action == kCreated     ? Style::kGreen
                        : table.action == kUnchanged ? Style::kDim
                                                     : Style::kYellow;
    const bool has_files = table.totals.files > 0;
    rows.push_back({{table.database + '.' + table.name, Style::kBold},
                    {ActionWord(table.action, report.is_dry_run), style},
                    table.format,
                    WithThousands(table.columns),
                    has_files ? WithThousands(table.totals.files) : "",
                    has_files ? HumanBytes(table.totals.bytes) : "",
                    table.partitions > 0 ? WithThousands(table.partitions) : "",
                    Join(table.keys, ", ")});
  }
  if (!rows.empty())
    PrintTable({"TABLE", "CHANGE", "FORMAT", " COLUMNS", " FILES", " SIZE", " PARTITIONS", "KEYS"}, rows);
  if (left_out > 0)
    PrintLine({{fmt::format("{} not shown; see `limno tables`", Counted(left_out, "table")), Style::kDim}});
}

void PrintChanges(const crawl::TableReport& table) {
  std::vector<std::string> lines(
      table.changes.begin(), table.changes.begin() + std::min<std::ptrdiff_t>(std::ssize(table.changes), kMaxChanges));
  if (table.changes.size() > lines.size()) lines.push_back(Counted(table.changes.size() - lines.size(), "more change"));
  for (const auto& [verb, changes] : {std::pair("added", &table.added),
                                      {"updated", &table.updated},
                                      {"removed", &table.deleted},
                                      {"found no data for", &table.missing}}) {
    if (changes->count == 0) continue;
    lines.push_back(fmt::format("{} {}: {}{}", verb, Counted(changes->count, "partition"),
                                Join(changes->examples.front(), "/"), changes->count > 1 ? ", ..." : ""));
  }
  if (lines.empty()) return;
  PrintLine();
  PrintLine({{table.database + '.' + table.name, Style::kBold}});
  for (const std::string& line : lines) PrintLine({"  ", line});
}

}  // namespace

ProgressLine ShowProgress(const crawl::Progress& progress) {
  return ProgressLine([&progress] {
    return fmt::format("{}, {} listed, {} read{}", Counted(progress.folders, "folder"), Counted(progress.files, "file"),
                       WithThousands(progress.opened), progress.writing ? "; writing tables" : "");
  });
}

void PrintFindings(const Json& findings) {
  std::vector<Finding> shown;
  for (const Json& finding : findings.items()) shown.push_back(FindingFromJson(finding));
  PrintFindings(shown);
}

void PrintReport(const crawl::CrawlReport& report) {
  for (const std::string& remark : report.remarks) PrintLine({{"note: ", Style::kDim}, remark});
  PrintTables(report);
  std::size_t detailed = 0;
  for (const crawl::TableReport& table : report.tables) {
    if (table.action != crawl::TableAction::kCreated && table.action != crawl::TableAction::kDeleted &&
        (table.action == crawl::TableAction::kUnchanged || ++detailed <= kMaxTables))
      PrintChanges(table);
  }
  const auto shown = std::min<std::ptrdiff_t>(std::ssize(report.findings), kMaxFindings);
  PrintFindings(std::vector(report.findings.begin(), report.findings.begin() + shown));
  if (!report.tables.empty() || shown > 0) PrintLine();

  std::uint64_t ignored = 0;
  for (const auto& [reason, count] : report.ignored) ignored += count;
  const auto errors = static_cast<std::uint64_t>(
      std::ranges::count(report.findings, Severity::kError, [](const Finding& it) { return it.note.severity; }));
  std::string findings = report.findings.empty() ? "no findings" : Counted(report.findings.size(), "finding");
  if (errors > 0) findings += fmt::format(" ({})", Counted(errors, "error"));
  if (shown < std::ssize(report.findings)) findings += ", all listed by --json";
  const std::uint64_t tables = report.Count(crawl::TableAction::kCreated) + report.Count(crawl::TableAction::kUpdated) +
                               report.Count(crawl::TableAction::kUnchanged);
  PrintLine({fmt::format("{} from {} ({}; {} read, {} ignored) in {:.2f} s; {}.", Counted(tables, "table"),
                         Counted(report.files, "file"), HumanBytes(report.bytes), WithThousands(report.opened),
                         WithThousands(ignored), report.seconds, findings),
             report.is_dry_run ? " Dry run: nothing was written." : ""});
}

}  // namespace limno::cli
