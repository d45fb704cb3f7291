#include "deploy/deploy.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/digest.h"
#include "base/text.h"
#include "catalog/definitions.h"
#include "deploy/stack_record.h"
#include "deploy/template.h"
#include "glue/model/model.h"
#include "glue/replies.h"

namespace limno::deploy {
namespace {

using enum DeployAction;
using enum glue::EntityKind;

Json CreationTime(glue::EntityKind kind, const Json& shown) {
  const Json& entity = kind == kClassifier && !shown.members().empty() ? shown.members().front().second : shown;
  return entity[entity["CreateTime"] ? "CreateTime" : "CreationTime"];
}

bool IsTheOneMade(const StackMember& member, const Json& current) {
  return current && (!member.created || member.created.number() == CreationTime(member.entity.kind, current).number());
}

// The order of a map's keys is no change.
std::string Digest(const Json& value) {
  std::vector<std::string> parts;
  for (const auto& [name, member] : value.members()) parts.push_back(Digest(name) + Digest(member));
  std::ranges::sort(parts);
  for (const Json& item : value.items()) parts.push_back(Digest(item));
  return Hex(Sha256(parts.empty() ? value.Dump() : Join(parts, ",")));
}

// Of a connection nothing is noted: even a digest would let a password be guessed. The catalog's own copy tells.
bool HasChanged(const glue::Entity& wanted, const StackMember& member, const Json& current) {
  if (wanted.kind != kConnection) return Digest(wanted.request) != member.digest;
  glue::Entity existing = glue::Entity::FromShown(kConnection, current);
  return !glue::Conform(existing.create_operation(), existing.request) || existing.request != wanted.request;
}

// An Iceberg table's commits and schema belong to the engines that write it.
glue::Entity WithIcebergState(glue::Entity table, const Json& current) {
  if (!table.request["OpenTableFormatInput"] || !current["Parameters"]["metadata_location"]) return table;
  Json& input = table.request.At("TableInput");
  for (const char* name : {"table_type", "metadata_location", "previous_metadata_location"}) {
    input.At("Parameters").Set(name, current["Parameters"][name]);
  }
  input.Set("StorageDescriptor", current["StorageDescriptor"]);
  input.SetDefault("TableType", current["TableType"]);
  return table;
}

class Deployment {
 public:
  Deployment(glue::Client& catalog, catalog::Transaction& notes, const DeployOptions& options, bool is_rehearsal)
      : catalog_(catalog),
        stacks_(notes, catalog::DefinitionKind::kStack),
        options_(options),
        is_rehearsal_(is_rehearsal) {}

  Result<DeployReport> Run() && {
    const Blueprint blueprint = TRY(Prepare());
    const Result<> applied = Apply(blueprint);
    // After a failure too: a remote catalog keeps what was written, and the next run must know that as its own.
    const bool is_gone = options_.deletes && record_.members.empty();
    TRY(is_gone ? stacks_.DeleteIfPresent(options_.stack) : stacks_.Put(options_.stack, record_.ToJson()));
    TRY(auto(applied));
    for (const auto& [id, type] : blueprint.skipped) report_.steps.push_back({kSkip, id, type});
    report_.remarks.append_range(blueprint.remarks);
    return std::move(report_);
  }

 private:
  Result<Blueprint> Prepare() {
    account_ = TRY(glue::Account::Of(catalog_, options_.region));
    TemplateContext context{.stack = options_.stack, .account = account_, .parameters = options_.parameters};
    for (const auto& [name, json] : TRY(stacks_.All())) {
      StackRecord record = StackRecord::FromJson(json);
      if (name == options_.stack) {
        record_ = std::move(record);
        continue;
      }
      for (auto& [key, member] : record.members) of_other_stacks_.emplace(key, std::pair(name, std::move(member)));
      for (const auto& [key, value] : record.exports.members()) context.exports[key] = value.text();
    }
    context.earlier_parameters = record_.parameters;
    Blueprint blueprint = options_.deletes ? Blueprint() : TRY(EvaluateTemplate(options_.template_text, context));
    // Many files are called template.yaml, and one must not delete what another made.
    const bool overlaps = std::ranges::any_of(
        blueprint.resources, [&](const GlueResource& one) { return record_.members.contains(KeyOf(one.entity)); });
    if (!options_.is_stack_named && !overlaps && !record_.members.empty() &&
        record_.template_path != options_.template_path) {
      return Fail(ErrorKind::kConflict, "the stack {} was made from another file, {}", options_.stack,
                  record_.template_path)
          .Fix("say which stack is meant with --stack NAME");
    }
    if (options_.deletes && record_.template_path.empty())
      report_.remarks.push_back("There is no stack " + options_.stack + '.');
    return blueprint;
  }

  Result<> Apply(const Blueprint& blueprint) {
    record_.exports = Json::Object(blueprint.exports.begin(), blueprint.exports.end());
    if (!options_.deletes) {
      record_.template_path = options_.template_path;
      record_.parameters = blueprint.parameters;
    }
    std::set<std::string> ids;
    for (const GlueResource& resource : blueprint.resources) {
      ids.insert(resource.id);
      wanted_.insert(KeyOf(resource.entity));
    }
    for (const GlueResource& resource : blueprint.resources) {
      if (const Result<> put = Put(resource); !put) return AboutResource(put.error(), resource.id, resource.line);
    }
    const std::map<EntityKey, StackMember> members = record_.members;
    for (const auto& [key, member] : std::views::reverse(members)) {
      if (!wanted_.contains(key)) TRY(Remove(member, ids.contains(member.id)));
    }
    return {};
  }

  void Report(DeployAction action, const std::string& id, const glue::Entity& entity, std::string note = "") {
    report_.steps.push_back(
        {action, id, fmt::format("AWS::Glue::{}", glue::NounOf(entity.kind)), entity.name(), std::move(note)});
    if (!is_rehearsal_) ++options_.changes_done;
  }

  // A remote catalog's rehearsal cannot find this out by trying.
  Result<> CheckParent(const glue::Entity& entity) {
    if (entity.kind != kTable && entity.kind != kPartition) return {};
    const Json& database = entity.request["DatabaseName"];
    const glue::Entity parent =
        entity.kind == kTable
            ? glue::Entity{kDatabase, glue::Reply("Name", database)}
            : glue::Entity{kTable, Json::Object{{"DatabaseName", database}, {"Name", entity.request["TableName"]}}};
    if (wanted_.contains(KeyOf(parent)) || TRY(parent.Find(catalog_))) return {};
    return Fail(ErrorKind::kNotFound, "there is no {} {}", ToLower(glue::NounOf(parent.kind)), parent.name())
        .Fix("add it to the template, or create it first");
  }

  [[nodiscard]] Result<> CheckAdoption(const glue::Entity& entity, const Json& current) const {
    const auto [first, last] = of_other_stacks_.equal_range(KeyOf(entity));
    for (const auto& [stack, member] : std::ranges::subrange(first, last) | std::views::values) {
      if (IsTheOneMade(member, current)) {
        return Fail(ErrorKind::kAlreadyExists, "{} belongs to the stack {}", entity.name(), stack);
      }
    }
    if (options_.adopts) return {};
    return Fail(ErrorKind::kAlreadyExists, "{} exists, and this stack did not make it", entity.name())
        .Fix("choose another name, or add --adopt to let the template define it");
  }

  Result<> Put(const GlueResource& resource) {
    glue::Entity entity = resource.entity;
    const Json current = TRY(entity.Find(catalog_));
    const auto known = record_.members.find(KeyOf(entity));
    const bool is_ours = known != record_.members.end() && IsTheOneMade(known->second, current);
    StackMember member =
        is_ours ? known->second : StackMember{.entity = entity.NamesOnly(), .is_adopted = !current.is_null()};
    DeployAction action = !current                              ? kCreate
                          : !is_ours                            ? kAdopt
                          : HasChanged(entity, member, current) ? kUpdate
                                                                : kUnchanged;
    std::string note;
    if (action == kAdopt) TRY(CheckAdoption(entity, current));
    if (action == kCreate) {
      TRY(CheckParent(entity));
      TRY(entity.Create(catalog_));
    } else if (action != kUnchanged) {
      if (entity.request["OpenTableFormatInput"]) note = "an Iceberg table's columns and location stay";
      TRY(WithIcebergState(entity, current).Update(catalog_, current));
    }
    member.id = resource.id;
    member.digest = entity.kind == kConnection ? "" : Digest(resource.entity.request);
    member.is_retained = resource.is_retained;
    member.is_retained_if_replaced = resource.is_retained_if_replaced;
    StackMember& noted = record_.members.insert_or_assign(KeyOf(entity), std::move(member)).first->second;
    if (action != kUnchanged) noted.created = CreationTime(entity.kind, TRY(entity.Find(catalog_)));
    if (noted.tags != resource.tags) {
      TRY(Retag(entity, noted.tags, resource.tags));
      noted.tags = resource.tags;
      if (action == kUnchanged) action = kUpdate;
    }
    Report(action, resource.id, entity, std::move(note));
    return {};
  }

  // Tags that others added stay.
  Result<> Retag(const glue::Entity& entity, const Json& before, const Json& now) {
    Json request = glue::Reply("ResourceArn", account_.Arn(entity.resource()));
    for (const auto& [key, value] : before.members()) {
      if (!now[key]) request.At("TagsToRemove").Append(key);
    }
    request.Set("TagsToAdd", now);
    if (request["TagsToRemove"]) TRY(catalog_.Call("UntagResource", request));
    if (!now.members().empty()) TRY(catalog_.Call("TagResource", request));
    return {};
  }

  // Whether deleting it would take along something that is to stay.
  Result<bool> HoldsOthers(const glue::Entity& entity) {
    if (entity.kind == kTable) {
      const EntityKey prefix(kPartition, entity.name() + " [");
      return std::ranges::any_of(std::array{&kept_, &wanted_}, [&](const std::set<EntityKey>* keys) {
        const auto next = keys->lower_bound(prefix);
        return next != keys->end() && next->first == kPartition && next->second.starts_with(prefix.second);
      });
    }
    if (entity.kind != kDatabase || TRY(entity.Find(catalog_))["TargetDatabase"]) return false;
    bool holds = std::ranges::any_of(wanted_, [&](const EntityKey& key) {
      return key.first == kTable && key.second.starts_with(entity.name() + '.');
    });
    const Json request = Json::Object{{"DatabaseName", entity.name()}, {"Pattern", ".*"}};
    TRY(glue::ForEachItem(catalog_, "GetTables", request, "TableList", [&](Json& table) {
      holds = holds || !deleted_.contains(KeyOf({kTable, std::move(table)}));
      return Result<>();
    }));
    return holds || !TRY(catalog_.Call("GetUserDefinedFunctions", request))["UserDefinedFunctions"].items().empty();
  }

  Result<> Remove(const StackMember& member, bool is_replaced) {
    const EntityKey key = KeyOf(member.entity);
    const Json current = TRY(member.entity.Find(catalog_));
    std::string reason;
    if (current && (member.is_adopted || !IsTheOneMade(member, current))) {
      reason = "this stack did not make it";
    } else if (current && (is_replaced ? member.is_retained_if_replaced : member.is_retained)) {
      reason = "its policy is Retain";
    } else if (current && TRY(HoldsOthers(member.entity))) {
      // It stays the stack's, so that a later run deletes it once it is empty, or takes it up again.
      Report(kKeep, member.id, member.entity, "it holds what is not to be deleted");
      return {};
    }
    if (current && reason.empty()) TRY(member.entity.Delete(catalog_));
    (reason.empty() ? deleted_ : kept_).insert(key);
    record_.members.erase(key);
    Report(reason.empty() ? kDelete : kKeep, member.id, member.entity, current ? reason : "it was gone already");
    return {};
  }

  glue::Client& catalog_;
  catalog::Definitions<Json> stacks_;
  const DeployOptions& options_;
  bool is_rehearsal_;
  glue::Account account_;
  StackRecord record_;
  std::multimap<EntityKey, std::pair<std::string, StackMember>> of_other_stacks_;
  std::set<EntityKey> wanted_;
  std::set<EntityKey> deleted_;
  std::set<EntityKey> kept_;
  DeployReport report_;
};

}  // namespace

Result<DeployReport> Deploy(glue::Client& catalog, const DeployOptions& options) {
  DeployReport report;
  for (const bool is_rehearsal : {true, false}) {
    const catalog::Access access = is_rehearsal ? catalog::Access::kRehearse : catalog::Access::kWrite;
    TRY(catalog.Transact(access, [&](glue::Client& client, catalog::Transaction& notes) -> Result<> {
      report = TRY(Deployment(client, notes, options, is_rehearsal).Run());
      return {};
    }));
    if (options.is_dry_run) break;
  }
  return report;
}

}  // namespace limno::deploy
