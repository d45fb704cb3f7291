#include "deploy/stack_record.h"

namespace limno::deploy {

StackRecord StackRecord::FromJson(const Json& json) {
  StackRecord record{json["Template"].text(), json["Parameters"], json["Exports"]};
  for (const Json& member : json["Resources"].items()) {
    const std::optional<glue::EntityKind> kind = glue::EntityKindOf(member["Type"].text());
    if (!kind) continue;
    const glue::Entity entity{*kind, member["Names"]};
    record.members.emplace(
        KeyOf(entity),
        StackMember{member["Id"].text(), entity, member["Digest"].text(), member["Created"], member["Tags"],
                    member["Adopted"].boolean(), member["Retain"].boolean(), member["RetainIfReplaced"].boolean()});
  }
  return record;
}

Json StackRecord::ToJson() const {
  Json::Array resources;
  for (const auto& [key, member] : members) {
    Json& json = resources.emplace_back(Json::Object{{"Id", member.id},
                                                     {"Type", glue::NounOf(member.entity.kind)},
                                                     {"Names", member.entity.request},
                                                     {"Digest", member.digest},
                                                     {"Adopted", member.is_adopted},
                                                     {"Retain", member.is_retained},
                                                     {"RetainIfReplaced", member.is_retained_if_replaced}});
    json.Set("Created", member.created);
    json.Set("Tags", member.tags);
  }
  return Json::Object{{"Template", template_path},
                      {"Parameters", parameters.members()},
                      {"Exports", exports.members()},
                      {"Resources", std::move(resources)}};
}

}  // namespace limno::deploy
