#include "hive/writer.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "glue/model/model.h"

namespace limno::hive {
namespace {

using enum Outcome;

constexpr std::size_t kStatisticsPerCall = 25;

bool IsWrite(Outcome outcome) { return outcome == kCreated || outcome == kUpdated; }

// Catalogs differ in whether they return an empty list or nothing, and a time as 1 or 1.0.
bool IsSame(const Json& a, const Json& b) {
  if (a.is_array() || b.is_array()) return std::ranges::equal(a.items(), b.items(), IsSame);
  if (a.is_number() && b.is_number() && a.is_integer() != b.is_integer()) return a.number() == b.number();
  if (!a.is_object() && !b.is_object()) return a == b;
  return std::ranges::all_of(a.members(), [&](const auto& it) { return IsSame(it.second, b[it.first]); }) &&
         std::ranges::all_of(b.members(), [&](const auto& it) { return a[it.first] || IsSame({}, it.second); });
}

// Whether the metastore's partitions belong under the catalog's table, though someone may have edited that.
bool HoldsSameData(const Json& stored, const Json& input) {
  const auto place = [](const Json& table) {
    const std::string_view location = table["StorageDescriptor"]["Location"].text();
    return location.substr(0, location.find_last_not_of('/') + 1);
  };
  const auto name = [](const Json& key) -> const Json& { return key["Name"]; };
  return place(stored) == place(input) &&
         std::ranges::equal(stored["PartitionKeys"].items(), input["PartitionKeys"].items(), {}, name, name);
}

std::string FullName(const Json& scope, std::string_view name) {
  std::vector<std::string> parts = {scope["DatabaseName"].text(), scope["TableName"].text(),
                                    Join(scope["PartitionValues"].texts(), "/"), std::string(name)};
  std::erase(parts, "");
  return Join(parts, ".");
}

// Found here, a fault neither fails a whole batch nor hides from a dry run.
Result<> CheckPartition(const Json& scope, const Json& table, Json& input) {
  if (input["Values"].items().size() != table["PartitionKeys"].items().size()) {
    return Fail(ErrorKind::kInvalidInput, "the values do not match the table's partition keys");
  }
  Json request = With(scope, "PartitionInput", std::move(input));
  const Result<> conformed = glue::Conform("CreatePartition", request);
  input = request.Take("PartitionInput");
  return conformed;
}

Result<std::map<std::vector<std::string>, Json>> GetPartitions(glue::Client& catalog, const Json& scope,
                                                               std::span<Entity* const> partitions) {
  std::map<std::vector<std::string>, Json> stored;
  Json wanted;
  for (const Entity* partition : partitions) wanted.Append(Json::Object{{"Values", partition->input["Values"]}});
  while (!wanted.items().empty()) {
    Json reply = TRY(catalog.Call("BatchGetPartition", With(scope, "PartitionsToGet", wanted)));
    for (Json& found : reply.At("Partitions").MutableItems()) {
      std::vector<std::string> values = found["Values"].texts();
      stored.emplace(std::move(values), std::move(found));
    }
    // Some catalogs list the partitions that they lack as unprocessed.
    if (reply["UnprocessedKeys"].items().size() >= wanted.items().size()) break;
    wanted = reply.Take("UnprocessedKeys");
  }
  return stored;
}

}  // namespace

// What Glue's operations call one kind of thing.
struct Writer::Resource {
  Kind kind;
  std::string_view noun;
  std::string_view input_member;
  std::string_view name_member;
};

struct Writer::Put {
  Outcome outcome;
  Json previous;
};

Outcome Writer::Decide(const Json& stored, const Json& input) const {
  if (!stored) return kCreated;
  const auto is_stored = [&](const Json::Member& member) { return IsSame(stored[member.first], member.second); };
  if (std::ranges::all_of(input.members(), is_stored)) return kUnchanged;
  return overwrites_ ? kUpdated : kKept;
}

void Writer::Record(Kind kind, Outcome outcome, const Json& scope, std::string_view name, std::string_view refusal) {
  report_.Count(kind, outcome);
  const std::string_view plural = kKindNames[std::to_underlying(kind)];
  if (outcome == kKept) {
    report_.Omit(fmt::format("{} that differ in the catalog; --overwrite replaces them", plural),
                 FullName(scope, name));
  } else if (outcome == kRefused) {
    constexpr std::size_t kMaxCause = 500;  // Glue quotes the value at fault.
    report_.Omit(fmt::format("{} that the catalog refuses", plural),
                 fmt::format("{}: {}", FullName(scope, name), Truncate(refusal, kMaxCause)));
  }
}

Result<Writer::Put> Writer::PutOne(const Resource& resource, const Json& scope, const Json& input) {
  const auto operation = [&](std::string_view verb) { return fmt::format("{}{}", verb, resource.noun); };
  const std::string& name = input[resource.name_member].text();
  const Result<Put> put = [&] -> Result<Put> {
    Json request = With(scope, resource.input_member, input);
    TRY(glue::Conform(operation("Create"), request));
    Json stored =
        TRY(glue::CallIfExists(catalog_, operation("Get"), With(scope, resource.name_member, name)))[resource.noun];
    const Outcome outcome = Decide(stored, input);
    if (outcome == kUpdated) {
      // A table is updated by its version, and the others by their name.
      stored["VersionId"] ? request.Set("VersionId", stored["VersionId"]) : request.Set(resource.name_member, name);
    }
    if (IsWrite(outcome)) {
      TRY(catalog_.Call(operation(stored ? "Update" : "Create"), std::move(request)));
    }
    return Put{outcome, std::move(stored)};
  }();
  if (!put && put.error().kind != ErrorKind::kInvalidInput) return put;
  Record(resource.kind, put ? put->outcome : kRefused, scope, name, put ? "" : put.error().cause);
  return put.value_or(Put{kRefused});
}

Result<Outcome> Writer::PutDatabase(const Json& input) {
  return TRY(PutOne({Kind::kDatabase, "Database", "DatabaseInput", "Name"}, {}, input)).outcome;
}

Result<> Writer::PutFunction(const std::string& database, const Json& input) {
  TRY(PutOne({Kind::kFunction, "UserDefinedFunction", "FunctionInput", "FunctionName"},
             Json::Object{{"DatabaseName", database}}, input));
  return {};
}

Result<Writer::TableState> Writer::PutTable(const std::string& database, const Entity& table) {
  const Json scope = Json::Object{{"DatabaseName", database}};
  const auto [outcome, previous] = TRY(PutOne({Kind::kTable, "Table", "TableInput", "Name"}, scope, table.input));
  if (outcome == kRefused) return TableState::kNotOurs;
  if (outcome == kKept && !HoldsSameData(previous, table.input)) {
    if (!table.input["PartitionKeys"].items().empty()) {
      report_.Omit("tables whose partitions were passed over, as the catalog's has another location or other keys",
                   FullName(scope, table.input["Name"].text()));
    }
    return TableState::kNotOurs;
  }
  TRY(PutStatistics(With(scope, "TableName", table.input["Name"]), table.statistics, outcome));
  return outcome == kCreated ? TableState::kNew : TableState::kExisting;
}

Result<> Writer::PutPartitions(const std::string& database, const Json& table, TableState state,
                               std::span<Entity> partitions) {
  const Json scope = Json::Object{{"DatabaseName", database}, {"TableName", table["Name"]}};
  std::vector<Entity*> accepted;
  for (Entity& partition : partitions) {
    if (const Result<> checked = CheckPartition(scope, table, partition.input)) {
      accepted.push_back(&partition);
    } else {
      Record(Kind::kPartition, kRefused, scope, Join(partition.input["Values"].texts(), "/"), checked.error().cause);
    }
  }
  auto stored = TRY(GetPartitions(catalog_, scope, state == TableState::kNew ? std::span<Entity*>() : accepted));
  glue::Batcher creations(catalog_, glue::Batcher::kCreatePartitions, scope);
  glue::Batcher updates(catalog_, glue::Batcher::kUpdatePartitions, scope);
  std::vector<std::tuple<Json, const Json*, Outcome>> analysed;
  for (Entity* partition : accepted) {
    const Json values = partition->input["Values"];
    const Outcome outcome = Decide(stored[values.texts()], partition->input);
    Record(Kind::kPartition, outcome, scope, Join(values.texts(), "/"));
    if (outcome == kCreated) {
      TRY(creations.Add(std::move(partition->input)));
    } else if (outcome == kUpdated) {
      TRY(updates.Add(
          With(Json::Object{{"PartitionValueList", values}}, "PartitionInput", std::move(partition->input))));
    }
    if (partition->statistics) analysed.emplace_back(values, &partition->statistics, outcome);
  }
  TRY(creations.Flush());
  TRY(updates.Flush());
  for (const auto& [values, statistics, outcome] : analysed) {
    TRY(PutStatistics(With(scope, "PartitionValues", values), *statistics, outcome));
  }
  return {};
}

Result<> Writer::PutStatistics(const Json& scope, const Json& by_column, Outcome of_owner) {
  if (of_owner == kKept) return {};  // They describe data that has changed since.
  const std::string subject = scope["PartitionValues"] ? "ColumnStatisticsForPartition" : "ColumnStatisticsForTable";
  for (const auto columns : by_column.members() | std::views::chunk(kStatisticsPerCall)) {
    Json stored;
    if (of_owner != kCreated) {
      Json names;
      for (const auto& [name, statistics] : columns) names.Append(name);
      const Json reply = TRY(catalog_.Call("Get" + subject, With(scope, "ColumnNames", names)));
      for (const Json& found : reply["ColumnStatisticsList"].items()) stored.Set(found["ColumnName"].text(), found);
    }
    Json::Array changed;
    std::map<std::string, Outcome> outcomes;
    for (const auto& [name, statistics] : columns) {
      if (!statistics) {
        report_.Omit("statistics that lack a figure which Glue demands", FullName(scope, name));
      } else if (const Outcome outcome = outcomes[name] = Decide(stored[name], statistics); IsWrite(outcome)) {
        changed.push_back(statistics);
      }
    }
    const Json reply =
        changed.empty() ? Json() : TRY(catalog_.Call("Update" + subject, With(scope, "ColumnStatisticsList", changed)));
    for (const Json& failed : reply["Errors"].items()) {
      const std::string& name = failed["ColumnStatistics"]["ColumnName"].text();
      outcomes.erase(name);
      Record(Kind::kStatistics, kRefused, scope, name, failed["Error"]["ErrorMessage"].text());
    }
    for (const auto& [name, outcome] : outcomes) Record(Kind::kStatistics, outcome, scope, name);
  }
  return {};
}

}  // namespace limno::hive
