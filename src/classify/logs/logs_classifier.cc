#include "classify/logs/logs_classifier.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/text.h"
#include "classify/grok/expansion.h"
#include "classify/grok/line_regex.h"
#include "classify/grok/line_scan.h"
#include "classify/hive_classes.h"
#include "classify/logs/listed_fields.h"
#include "classify/logs/log_formats.h"

namespace limno::classify {
namespace {

// A line from each of its first words on.
class Words {
 public:
  explicit Words(std::string_view line) {
    for (std::string_view& from : from_) {
      from = line;
      line.remove_prefix(std::min(line.find_first_not_of(' ', line.find(' ')), line.size()));
    }
  }

  [[nodiscard]] bool Show(const LogMark& mark) const {
    const auto fits = [](char wanted, char c) {
      return wanted == '9' ? IsDigit(c) : wanted == 'a' ? IsLetter(c) : wanted == c;
    };
    return !from_[1].empty() &&
           std::ranges::equal(mark.picture, from_.at(mark.word).substr(0, mark.picture.size()), fits);
  }

 private:
  std::array<std::string_view, LogMark::kWords> from_;
};

struct CompiledLog {
  Expansion expansion;
  LineRegex regex;
};

Result<CompiledLog> Compile(const LogFormat& format) {
  Expansion expansion = TRY(ExpandGrok(GrokOf(format), LogFieldPatterns()));
  LineRegex regex = TRY(LineRegex::Compile(expansion.regex, LineRegex::kBuiltIn));
  return CompiledLog{std::move(expansion), std::move(regex)};
}

Result<std::optional<Sample>> ClassifyListed(const ListedFields& fields, objects::Content& content,
                                             const SampleLimits& limits) {
  SampleWindow window(content, limits);
  const auto judge = [&](std::string_view line) { return fields.Matches(line) ? LineFit::kWhole : LineFit::kNone; };
  const LineScan scan = TRY(ScanLines(window, limits, judge, fields.header_lines));
  if (!scan.mostly_matches()) return std::nullopt;
  Storage storage = RegexStorage(fields.Regex());
  if (fields.header_lines > 0) storage.serde_parameters.emplace(kSkipHeaderLines, std::to_string(fields.header_lines));
  return DraftOfLog(fields.format, std::move(storage), fields.columns, scan).Finish(window, scan.passed);
}

class LogsClassifier final : public Classifier {
 public:
  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    std::string_view opening = TRY(PeekOpening(content));
    if (const std::optional<ListedFields> fields = FindListedFields(opening)) {
      return ClassifyListed(*fields, content, limits);
    }
    // The first line may be torn, or a banner.
    const Words first(TakeLine(opening));
    const Words second(TakeLine(opening));
    std::vector<std::size_t> candidates;
    for (std::size_t i = 0; i < compiled_.size(); ++i) {
      if (first.Show(LogFormats()[i].mark) || second.Show(LogFormats()[i].mark)) candidates.push_back(i);
    }
    for (const std::size_t index : candidates) {
      if (std::optional<Sample> sample = TRY(ClassifyAs(index, content, limits))) return sample;
    }
    return std::nullopt;
  }

 private:
  struct Lazy {
    std::once_flag once;
    Result<CompiledLog> log;
  };

  Result<std::optional<Sample>> ClassifyAs(std::size_t index, objects::Content& content,
                                           const SampleLimits& limits) const {
    const LogFormat& format = LogFormats()[index];
    Lazy& lazy = compiled_[index];
    std::call_once(lazy.once, [&] { lazy.log = Compile(format); });
    if (!lazy.log) return std::unexpected(lazy.log.error());

    LineRegex::Matcher matcher(lazy.log->regex);
    content.Rewind();
    std::string_view opening = TRY(PeekOpening(content));
    const bool opens_well = TRY(matcher.Matches(TakeLine(opening)));
    if (!opens_well && format.is_loose) return std::nullopt;
    if (!opens_well && !opening.empty() && !TRY(matcher.Matches(TakeLine(opening)))) return std::nullopt;

    SampleWindow window(content, limits);
    bool only_kernel = format.name == "syslog";
    const LineScan scan = TRY(ScanLines(window, limits, [&](std::string_view line) -> Result<LineFit> {
      only_kernel = only_kernel && (line.contains(" kernel: ") || line.contains(" kernel[0]: "));
      return TRY(matcher.Matches(line)) ? LineFit::kWhole : LineFit::kNone;
    }));
    if (scan.matched < (scan.first_matches ? 1 : 2) || !scan.mostly_matches()) return std::nullopt;
    const std::string_view name = only_kernel ? "linux_kernel" : format.name;
    const Expansion& expansion = lazy.log->expansion;
    return DraftOfLog(name, RegexStorage(expansion.regex), expansion.columns, scan).Finish(window, scan.passed);
  }

  mutable std::vector<Lazy> compiled_ = std::vector<Lazy>(LogFormats().size());
};

}  // namespace

std::unique_ptr<Classifier> MakeLogsClassifier() { return std::make_unique<LogsClassifier>(); }

}  // namespace limno::classify
