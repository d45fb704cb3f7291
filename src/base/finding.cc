#include "base/finding.h"

#include <algorithm>
#include <tuple>

namespace limno {

std::string_view SeverityName(Severity severity) {
  return severity == Severity::kError ? "error" : severity == Severity::kWarning ? "warning" : "info";
}

Severity SeverityNamed(std::string_view name) {
  return name == "error" ? Severity::kError : name == "warning" ? Severity::kWarning : Severity::kInfo;
}

bool IsListedBefore(const Finding& a, const Finding& b) {
  return std::tie(b.note.severity, a.table, a.note) < std::tie(a.note.severity, b.table, b.note);
}

std::vector<Finding> FoldFindings(std::vector<Finding> findings) {
  std::ranges::sort(findings, IsListedBefore);
  std::vector<Finding> folded;
  for (Finding& finding : findings) {
    if (folded.empty() || folded.back().note != finding.note || folded.back().table != finding.table) {
      folded.push_back({.note = std::move(finding.note), .table = std::move(finding.table)});
    }
    folded.back().file_count += finding.file_count;
    auto& examples = folded.back().examples;
    examples.append_range(finding.examples);
    std::ranges::sort(examples);
    examples.erase(std::unique(examples.begin(), examples.end()), examples.end());
    examples.resize(std::min(examples.size(), Finding::kMaxExamples));
  }
  return folded;
}

Json ToJson(const Note& note) {
  return Json::Object{{"code", note.code},
                      {"severity", SeverityName(note.severity)},
                      {"cause", note.cause},
                      {"effect", note.effect},
                      {"remedy", note.remedy}};
}

Json ToJson(const Finding& finding) {
  Json json = ToJson(finding.note);
  json.At("table") = finding.table.empty() ? Json() : finding.table;
  json.Set("files", Json::Object{{"count", finding.file_count}, {"examples", finding.examples}});
  return json;
}

Note NoteFromJson(const Json& json) {
  return {.code = json["code"].text(),
          .severity = SeverityNamed(json["severity"].text()),
          .cause = json["cause"].text(),
          .effect = json["effect"].text(),
          .remedy = json["remedy"].text()};
}

Finding FindingFromJson(const Json& json) {
  return {.note = NoteFromJson(json),
          .table = json["table"].text(),
          .file_count = static_cast<std::uint64_t>(json["files"]["count"].integer()),
          .examples = json["files"]["examples"].texts()};
}

}  // namespace limno
