#include "classify/grok/grok_classifier.h"

#include "base/text.h"
#include "classify/grok/expansion.h"
#include "classify/grok/line_regex.h"
#include "classify/grok/line_scan.h"
#include "classify/hive_classes.h"

namespace limno::classify {
namespace {

constexpr std::size_t kMaxPatternSize = 2048;
constexpr std::size_t kMaxCustomPatternsSize = 16'000;

// The SerDe gives NULL for a number that it cannot parse.
bool SurvivesCast(std::string_view value, TypeKind kind) {
  if (value.empty() || value == "-") return true;
  if (value.starts_with('+')) value.remove_prefix(1);
  switch (kind) {
    case TypeKind::kTinyint:
      return ParseNumber<std::int8_t>(value).has_value();
    case TypeKind::kSmallint:
      return ParseNumber<std::int16_t>(value).has_value();
    case TypeKind::kInt:
      return ParseNumber<std::int32_t>(value).has_value();
    case TypeKind::kBigint:
      return ParseNumber(value).has_value();
    case TypeKind::kFloat:
    case TypeKind::kDouble:
      return ParseNumber<double>(Trim(value)).has_value();
    case TypeKind::kBoolean:
      return EqualsIgnoringCase(value, "true") || EqualsIgnoringCase(value, "false");
    default:
      return true;
  }
}

std::string AnywhereInLine(std::string_view regex) { return fmt::format(".*?(?:{}).*", regex); }

Parameters SettingsOf(const Expansion& expansion) {
  std::vector<std::string> groups;
  for (const std::size_t group : expansion.groups) groups.push_back(std::to_string(group));
  return {{std::string(kLineRegex), AnywhereInLine(expansion.regex)}, {std::string(kLineGroups), Join(groups, ",")}};
}

Storage GrokStorage(const Json& definition, const Expansion& expansion, const std::string& regex) {
  const std::string& pattern = definition["GrokPattern"].text();
  const std::string& custom = definition["CustomPatterns"].text();
  Storage storage = expansion.portable ? RegexStorage(regex) : TextStorage("com.amazonaws.glue.serde.GrokSerDe");
  storage.table_parameters.emplace(kGrokPattern, pattern);
  if (expansion.portable) return storage;
  storage.serde_parameters.emplace("input.format", pattern);
  if (!custom.empty()) storage.serde_parameters.emplace("input.grokCustomPatterns", custom);
  return storage;
}

class GrokClassifier final : public Classifier {
 public:
  GrokClassifier(std::string format, Storage storage, Expansion expansion, LineRegex regex)
      : format_(std::move(format)),
        storage_(std::move(storage)),
        expansion_(std::move(expansion)),
        regex_(std::move(regex)) {}

  Result<std::optional<Sample>> Classify(objects::Content& content, const SampleLimits& limits) const override {
    if (expansion_.columns.empty() || TRY(PeekOpening(content)).contains('\0')) return std::nullopt;
    LineRegex::Matcher matcher(regex_);
    const auto judge = [&](std::string_view line) -> Result<LineFit> {
      if (!TRY(matcher.Matches(line))) return LineFit::kNone;
      return CastsHold(matcher) ? LineFit::kWhole : LineFit::kBadValue;
    };
    SampleWindow window(content, limits);
    const LineScan scan = TRY(ScanLines(window, limits, judge));
    // Stack traces can outnumber the entries that they belong to.
    if (scan.matched == 0 || (!scan.mostly_matches() && !scan.first_matches)) return std::nullopt;

    SampleDraft draft = DraftOfLog(format_, storage_, expansion_.columns, scan);
    if (!expansion_.portable) {
      draft.classification().reading.settings.merge(SettingsOf(expansion_));
      draft.AddNote({.code = "grok_engine",
                     .severity = Severity::kWarning,
                     .cause = "the Grok pattern uses back references or syntax that RegexSerDe cannot be given",
                     .effect = "the table uses GrokSerDe, which Athena and Glue have, but Spark and older Trino lack",
                     .remedy = "rewrite the pattern in Java's syntax, without back references"});
    }
    return std::move(draft).Finish(window, scan.passed);
  }

 private:
  [[nodiscard]] bool CastsHold(const LineRegex::Matcher& matcher) const {
    for (std::size_t i = 0; i < expansion_.columns.size(); ++i) {
      if (!SurvivesCast(matcher.Group(expansion_.groups[i]).value_or(""), expansion_.columns[i].type.kind()))
        return false;
    }
    return true;
  }

  std::string format_;
  Storage storage_;
  Expansion expansion_;
  LineRegex regex_;
};

}  // namespace

Result<std::unique_ptr<Classifier>> MakeGrokClassifier(const Json& definition) {
  using enum ErrorKind;
  const std::string& format = definition["Classification"].text();
  const std::string& pattern = definition["GrokPattern"].text();
  const std::string& custom = definition["CustomPatterns"].text();
  if (format.empty()) return Fail(kInvalidInput, "a Grok classifier needs a Classification").Fix("name the format");
  if (pattern.empty() || pattern.contains('\n') || CountCodePoints(pattern) > kMaxPatternSize) {
    return Fail(kInvalidInput, "GrokPattern must be one line of 1 to {} characters", kMaxPatternSize);
  }
  if (CountCodePoints(custom) > kMaxCustomPatternsSize) {
    return Fail(kInvalidInput, "CustomPatterns is longer than {} characters", kMaxCustomPatternsSize);
  }
  Expansion expansion = TRY(ExpandGrok(pattern, custom));
  const std::string whole_line = AnywhereInLine(expansion.regex);
  LineRegex regex = TRY(LineRegex::Compile(whole_line, LineRegex::kFromUser));
  Storage storage = GrokStorage(definition, expansion, whole_line);
  return std::make_unique<GrokClassifier>(format, std::move(storage), std::move(expansion), std::move(regex));
}

}  // namespace limno::classify
