#include "hive/report.h"

namespace limno::hive {

void Report::Omit(std::string_view reason, std::string name, std::uint64_t count) {
  if (count == 0) return;
  Omission& omission = omissions[std::string(reason)];
  omission.count += count;
  if (!name.empty() && omission.names.size() < Omission::kMaxNames) omission.names.push_back(std::move(name));
}

std::uint64_t Report::Total(Outcome outcome) const {
  std::uint64_t total = 0;
  for (const auto& by_outcome : counts) total += by_outcome[std::to_underlying(outcome)];
  return total;
}

Json ToJson(const Report& report) {
  Json json = Json::Object{{"schema_version", report.schema_version}, {"dry_run", report.is_dry_run}};
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind) {
    for (std::size_t outcome = 0; outcome < kOutcomeNames.size(); ++outcome) {
      json.At(kKindNames[kind]).Set(kOutcomeNames[outcome], report.counts[kind][outcome]);
    }
  }
  Json::Array& left_out = json.At("left_out").MutableItems();
  for (const auto& [reason, omission] : report.omissions) {
    left_out.emplace_back(Json::Object{{"reason", reason}, {"count", omission.count}, {"names", omission.names}});
  }
  return json;
}

}  // namespace limno::hive
