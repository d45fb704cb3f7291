#include "deploy/glue_resource.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "glue/model/model.h"

namespace limno::deploy {
namespace {

using enum glue::EntityKind;

// The line of the deepest node on a path such as Glue's errors give: tableInput.partitionKeys.2.member.name
int LineOf(const TemplateNode& properties, std::string_view path) {
  const TemplateNode* node = &properties;
  for (const std::string_view step : Split(path, '.')) {
    if (step == "member") continue;
    const std::size_t number = node->kind == TemplateNode::Kind::kList ? ParseNumber<std::size_t>(step).value_or(0) : 0;
    const auto child =
        number > 0 && number <= node->children.size()
            ? node->children.begin() + static_cast<std::ptrdiff_t>(number - 1)
            : std::ranges::find_if(node->children, [&](auto& one) { return EqualsIgnoringCase(one.key, step); });
    if (child == node->children.end()) break;
    node = &*child;
  }
  return node->line;
}

// The path of the first member that Conform dropped; empty if none. The others keep their order.
std::string DroppedMember(const Json& given, const Json& kept) {
  for (const auto& [index, item] : std::views::enumerate(given.items())) {
    const std::string path = DroppedMember(item, kept.items()[static_cast<std::size_t>(index)]);
    if (!path.empty()) return fmt::format("{}.{}", index + 1, path);
  }
  auto next = kept.members().begin();
  for (const auto& [name, value] : given.members()) {
    if (next == kept.members().end() || next->first != name) return name.empty() ? "''" : name;
    if (const std::string path = DroppedMember(value, (next++)->second); !path.empty()) return name + '.' + path;
  }
  return "";
}

Result<> Check(std::string_view operation, Json& request, const TemplateNode& resource) {
  const TemplateNode& properties = resource["Properties"] ? resource["Properties"] : resource;
  const Json given = request;
  if (const Result<> conformed = glue::Conform(operation, request, glue::Conformance::kCoerce); !conformed) {
    const std::vector<std::string_view> pieces = Split(conformed.error().cause, '\'');
    return FailAt(LineOf(properties, pieces.size() > 1 ? pieces[1] : ""), "{}", conformed.error().cause);
  }
  const std::string dropped = DroppedMember(given, request);
  if (dropped.empty()) return {};
  return FailAt(LineOf(properties, dropped), "there is no property {}", dropped)
      .Fix("check its spelling and indentation");
}

// Glue's resources take a map, and most others a list of Key and Value, which people write here too.
Json TagMap(Json tags) {
  if (!tags.is_array()) return tags;
  Json::Object map;
  for (const Json& tag : tags.items()) map.emplace_back(tag["Key"].text(), tag["Value"]);
  return map;
}

void NameInput(Json& request, std::string_view input, const Json& name) {
  if (!request[input] || request[input].is_object()) request.At(input).SetDefault("Name", name);
}

// Where a resource's properties differ from the members of its Create operation.
Result<> Adapt(glue::EntityKind kind, Json& request, const TemplateNode& resource, const std::string& made_up_name) {
  if (kind == kDatabase) {
    const Json name = request.Take("DatabaseName");
    NameInput(request, "DatabaseInput", name ? name : made_up_name);
  } else if (kind == kTable) {
    const Json name = request.Take("Name");
    NameInput(request, "TableInput", name ? name : made_up_name);
  } else if (kind == kConnection) {
    NameInput(request, "ConnectionInput", made_up_name);
    if (request["ConnectionInput"].is_object()) {
      request.At("ConnectionInput").SetDefault("ConnectionProperties", Json::Object{});
    }
  } else if (kind == kCrawler) {
    request.SetDefault("Name", made_up_name);
    if (request["Schedule"].is_object()) {
      Json schedule = request.Take("Schedule");
      request.Set("Schedule", schedule.Take("ScheduleExpression"));
      if (!schedule.members().empty())
        return FailAt(resource["Properties"]["Schedule"].line, "a Schedule has only a ScheduleExpression");
    }
  } else if (kind == kClassifier) {
    if (request.members().size() != 1) {
      return FailAt(resource.line, "it needs one of GrokClassifier, XMLClassifier, JsonClassifier and CsvClassifier");
    }
    auto& [type, classifier] = request.MutableMembers().front();
    if (type == "JSONClassifier") type = "JsonClassifier";  // As AWS's own sample spells it.
    NameInput(request, type, made_up_name);
    if (classifier["ContainsCustomDatatype"])
      classifier.Set("CustomDatatypes", classifier.Take("ContainsCustomDatatype"));
  }
  return {};
}

}  // namespace

std::optional<glue::EntityKind> KindOfResourceType(std::string_view type) {
  constexpr std::string_view kPrefix = "AWS::Glue::";
  const auto kind = type.starts_with(kPrefix) ? glue::EntityKindOf(type.substr(kPrefix.size())) : std::nullopt;
  return kind == kFunction ? std::nullopt : kind;
}

Result<GlueResource> ToGlueResource(glue::EntityKind kind, const TemplateNode& resource, Json properties,
                                    const std::string& made_up_name) {
  if (properties && !properties.is_object()) return FailAt(resource["Properties"].line, "Properties must be a map");
  GlueResource made{.id = resource.key, .line = resource.line, .entity = {kind, std::move(properties)}};
  Json& request = made.entity.request;
  request.MutableMembers();
  if (kind != kPartition && kind != kClassifier && request["Tags"]) {
    // CreateDatabase's Tags have the same shape as all others.
    Json tagged =
        Json::Object{{"DatabaseInput", Json::Object{{"Name", "any"}}}, {"Tags", TagMap(request.Take("Tags"))}};
    TRY(Check("CreateDatabase", tagged, resource));
    made.tags = tagged.Take("Tags");
  }
  TRY(Adapt(kind, request, resource, made_up_name));
  TRY(Check(made.entity.create_operation(), request, resource));
  return made;
}

std::string RefOf(const glue::Entity& entity) {
  const Json& name = entity.request[entity.kind == kTable ? "TableInput" : "DatabaseInput"]["Name"];
  return name ? name.text() : entity.name();
}

}  // namespace limno::deploy
