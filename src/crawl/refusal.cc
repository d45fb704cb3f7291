#include "crawl/refusal.h"

#include "base/text.h"

namespace limno::crawl {
namespace {

// Whether files were listed, and all that should have been read were refused.
bool NothingWasReadable(const std::deque<MatchedSource>& sources) {
  bool was_refused = false;
  for (const MatchedSource& matched : sources) {
    for (const FolderSummary& folder : matched.source.survey.folders) {
      if (!folder.root_tables().empty()) return false;
      for (const FileGroup& group : folder.groups()) {
        if (group.verdict->is_from_content()) return false;
        was_refused = was_refused || group.verdict->status == Status::kUnreadable;
      }
    }
  }
  return was_refused;
}

// The threshold exists to catch a lake that falls apart, so its failure shows where that happens.
void ReportSplits(Description& description) {
  const auto note = [](std::string cause) {
    return Note{"table_threshold", Severity::kError, std::move(cause), "no table was written",
                "exclude or repair these, or raise the threshold"};
  };
  for (const FolderSplit& split : description.splits) {
    for (const std::string& culprit : split.culprits) {
      description.findings.Add(note(split.folder + " splits because " + split.cause), culprit);
    }
  }
  for (const InferredTable& table : description.tables) {
    const std::string& reason = table.reasons.empty() ? table.layout->format : table.reasons.back();
    description.findings.Add(note("each of these would be a table: " + reason), table.location);
  }
}

}  // namespace

std::optional<Error> RefusalOf(std::deque<MatchedSource>& sources, const CrawlSettings& settings) {
  if (NothingWasReadable(sources)) {
    return Error{.kind = ErrorKind::kAccessDenied,
                 .cause = "no object could be read",
                 .remedy = "see the findings for the cause"};
  }
  std::size_t tables = 0;
  for (const MatchedSource& matched : sources) tables += matched.description.tables.size();
  const bool has_threshold = settings.table_threshold > 0 && settings.catalog_targets.empty();
  if (!has_threshold || std::cmp_less_equal(tables, settings.table_threshold)) return std::nullopt;

  for (MatchedSource& matched : sources) ReportSplits(matched.description);
  return Error{.kind = ErrorKind::kLimitExceeded,
               .cause = fmt::format("the crawl found {}, more than its threshold of {}", Counted(tables, "table"),
                                    settings.table_threshold),
               .remedy = "the findings show what split them; mend that, or raise the threshold"};
}

}  // namespace limno::crawl
