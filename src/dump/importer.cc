#include "dump/importer.h"

#include "dump/history.h"
#include "glue/model/model.h"
#include "glue/replies.h"

namespace limno::dump {

Result<glue::Entity> CheckedEntity(glue::EntityKind kind, const Json& shown) {
  glue::Entity entity = glue::Entity::FromShown(kind, shown);
  // An update leaves a crawler's removed settings behind as empty texts.
  std::erase_if(entity.request.MutableMembers(), [](const Json::Member& member) { return member.second == ""; });
  TRY(glue::Conform(entity.create_operation(), entity.request));
  return entity;
}

Outcome Importer::Judge(const Json& wanted, const Json& current) const {
  if (!current) return Outcome::kCreated;
  if (wanted == current) return Outcome::kSame;
  return options.overwrites ? Outcome::kOverwritten : Outcome::kLeftOut;
}

Outcome Importer::Judge(const glue::Entity& wanted, const Json& current) const {
  if (!current) return Outcome::kCreated;
  // A link shows its target's definition, which is judged in its own place.
  for (const auto& [input, target] : {std::pair("DatabaseInput", "TargetDatabase"), {"TableInput", "TargetTable"}}) {
    if (const Json& link = wanted.request[input][target]; link || current[target]) {
      return link == current[target] ? Outcome::kSame : Outcome::kLeftOut;
    }
  }
  const Result<glue::Entity> existing = CheckedEntity(wanted.kind, current);
  return Judge(wanted.request, existing ? existing->request : current);
}

void Importer::Count(std::string_view type, Outcome outcome) {
  constexpr std::uint64_t ImportCounts::* kCounts[] = {&ImportCounts::created, &ImportCounts::overwritten,
                                                       &ImportCounts::same, &ImportCounts::left_out};
  ++(report.counts[std::string(type)].*kCounts[std::to_underlying(outcome)]);
}

void Importer::Remark(std::string text) {
  constexpr std::size_t kMaxRemarks = 100;
  if (report.remarks.size() < kMaxRemarks) report.remarks.push_back(std::move(text));
}

Result<> Importer::Write(const glue::Entity& entity, const Json& shown, Outcome outcome, const Json& current) {
  Count(glue::NounOf(entity.kind), outcome);
  if (outcome == Outcome::kLeftOut)
    Remark(fmt::format("{} {} differs in the catalog.", glue::NounOf(entity.kind), entity.name()));
  if (outcome == Outcome::kOverwritten) return entity.Update(*catalog, current);
  if (outcome != Outcome::kCreated) return {};
  // A crawler's schedule counts from the session's time.
  const Backdating backdating(entity.kind == glue::EntityKind::kCrawler ? nullptr : local, shown);
  TRY(entity.Create(*catalog));
  return local == nullptr ? Result<>() : RestoreHistory(*local, entity.kind, shown);
}

Result<> Importer::AddTags(const std::string& resource, const Json& tags) {
  if (tags.members().empty()) return {};
  Json request = glue::Reply("ResourceArn", account.Arn(resource));
  const Json current = TRY(glue::CallIfExists(*catalog, "GetTags", request)).Take("Tags");
  for (const auto& [key, value] : tags.members()) {
    if (key.starts_with("aws:")) continue;  // AWS sets these itself, and lets no one else.
    const Outcome outcome = Judge(value, current[key]);
    Count("Tag", outcome);
    if (outcome == Outcome::kCreated || outcome == Outcome::kOverwritten) request.At("TagsToAdd").Set(key, value);
  }
  if (request["TagsToAdd"]) TRY(catalog->Call("TagResource", std::move(request)));
  return {};
}

}  // namespace limno::dump
