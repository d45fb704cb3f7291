#include "crawl/plan/edits.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "crawl/plan/definitions.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

// For each column of `from`, its counterpart in `to`: the one of its name or, failing that, the free one in its place.
Sources Pair(const Json& from, const Json& to, bool also_by_place) {
  std::unordered_map<std::string, std::size_t> by_name;
  for (std::size_t i = 0; i < to.items().size(); ++i) by_name.emplace(ToLower(to.items()[i]["Name"].text()), i);
  Sources pairs(from.items().size());
  std::vector<bool> taken(to.items().size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (const auto named = by_name.extract(ToLower(from.items()[i]["Name"].text())))
      taken[*(pairs[i] = named.mapped())] = true;
  }
  for (std::size_t i = 0; also_by_place && i < std::min(pairs.size(), taken.size()); ++i) {
    if (!pairs[i] && !taken[i]) pairs[i] = i;
  }
  return pairs;
}

// The same between someone's list and ours. Read by position, a column is what stands in its place, whatever its name.
Sources PairEdited(const Json& edited, const Json& ours, classify::Binding binding, bool has_base) {
  if (binding == classify::Binding::kByName || (has_base && edited.items().size() != ours.items().size()))
    return Pair(edited, ours, has_base);
  Sources pairs(edited.items().size());
  for (std::size_t i = 0; i < std::min(pairs.size(), ours.items().size()); ++i) pairs[i] = i;
  return pairs;
}

// A nested type evolves field by field too.
schema::Type MergeType(const schema::Type& base, const schema::Type& current, const schema::Type& inferred) {
  if (current == base) return inferred;
  if (!current.is_nested() || current.kind() != inferred.kind()) return current;
  const bool is_struct = current.kind() == schema::TypeKind::kStruct;
  schema::SchemaUnion before;
  schema::SchemaUnion now;
  schema::SchemaUnion merged;
  if (base.kind() == current.kind()) before.Add(base.children());
  now.Add(inferred.children());
  for (std::size_t i = 0; i < current.children().size(); ++i) {
    schema::Field field = current.children()[i];
    const auto counterpart = [&](schema::SchemaUnion& fields) -> const schema::Field* {
      return is_struct ? fields.Find(field.name) : i < fields.fields().size() ? &fields.fields()[i] : nullptr;
    };
    const schema::Field* old = counterpart(before);
    if (const schema::Field* fresh = counterpart(now))
      field.type = MergeType(old != nullptr ? old->type : schema::Type(), field.type, fresh->type);
    merged.AddAt(i, field);
  }
  for (const schema::Field& field : inferred.children()) {
    if (is_struct && merged.Find(field.name) == nullptr && before.Find(field.name) == nullptr)
      merged.AddAt(merged.fields().size(), field);
  }
  return current.WithChildren(std::move(merged).fields());
}

Json MergeColumn(const Json& base, const Json& current, const Json& inferred, bool only_additions) {
  Json column = only_additions ? current : MergeValue(base, current, inferred);
  if (column["Type"] == inferred["Type"]) return column;
  const auto edited = schema::ParseType(current["Type"].text());
  const auto fresh = schema::ParseType(inferred["Type"].text());
  if (!edited || !fresh || !edited->is_nested()) return column;
  const schema::Type merged =
      MergeType(only_additions ? schema::Type() : schema::ParseType(base["Type"].text()).value_or(schema::Type()),
                *edited, *fresh);
  if (merged != *edited) column.Set("Type", merged.ToString());
  return column;
}

Json MergeColumns(const Json& base, const Json& current, const Json& inferred, const MergeRules& rules) {
  if (current.items().empty() || (current == base && !rules.only_additions)) return inferred;
  const Sources to_base = PairEdited(current, base, rules.binding, true);
  const Sources base_to_inferred = Pair(base, inferred, rules.binding == classify::Binding::kByPosition);
  const Sources sources = SourcesOf(base, current, inferred, rules.binding);

  // A column that was inferred before and is not in the table was dropped by someone.
  std::vector<bool> is_settled(inferred.items().size());
  bool has_moved = false;
  for (std::size_t i = 0; i < base_to_inferred.size(); ++i) {
    if (base_to_inferred[i]) is_settled[*base_to_inferred[i]] = true;
    has_moved = has_moved || base_to_inferred[i] != i;
  }
  std::vector<std::pair<std::size_t, Json>> columns;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Json& column = current.items()[i];
    const Json& before = to_base[i] ? base.items()[*to_base[i]] : base[""];
    if (sources[i]) {
      is_settled[*sources[i]] = true;
      columns.emplace_back(*sources[i],
                           MergeColumn(before, column, inferred.items()[*sources[i]], rules.only_additions));
    } else if (column != before || rules.only_additions) {
      columns.emplace_back(is_settled.size(), column);
    }
  }
  for (std::size_t i = 0; i < is_settled.size(); ++i) {
    const auto has_name = [&](const auto& kept) { return kept.second["Name"] == inferred.items()[i]["Name"]; };
    if (is_settled[i]) continue;
    Json column = inferred.items()[i];
    // Someone gave its name to another column.
    if (std::ranges::any_of(std::span(columns).first(std::min(columns.size(), sources.size())), has_name))
      column.Set("Name", column["Name"].text() + "_2");
    columns.emplace_back(i, std::move(column));
  }
  if (has_moved && (rules.binding == classify::Binding::kByPosition || !rules.only_additions)) {
    std::ranges::stable_sort(columns, {}, [](const auto& column) { return column.first; });
  }
  Json::Array merged;
  for (auto& [place, column] : columns) merged.push_back(std::move(column));
  return merged;
}

// Counts and marks are the crawl's own, whoever changed them.
void TakeOwnParameters(Json& merged, const Json& inferred) {
  if (!inferred["Parameters"] || (inferred["Parameters"].members().empty() && !merged["Parameters"])) return;
  const auto is_own = [](const Json::Member& entry) {
    return IsCount(entry.first) || entry.first == kUpdatedByCrawler || entry.first.starts_with("limno.");
  };
  Json& parameters = merged.At("Parameters");
  std::erase_if(parameters.MutableMembers(),
                [&](const Json::Member& entry) { return is_own(entry) && !inferred["Parameters"][entry.first]; });
  for (const Json::Member& entry : inferred["Parameters"].members()) {
    if (is_own(entry)) parameters.Set(entry.first, entry.second);
  }
}

}  // namespace

Json MergeValue(const Json& base, const Json& current, const Json& inferred) {
  if (current == base) return inferred;
  if (inferred == base || !current.is_object() || !inferred.is_object()) return current;
  Json merged = current;
  for (const Json* source : {&inferred, &base}) {
    for (const auto& [name, value] : source->members())
      merged.Set(name, MergeValue(base[name], current[name], inferred[name]));
  }
  return merged;
}

Sources SourcesOf(const Json& base, const Json& current, const Json& inferred, classify::Binding binding) {
  if (!base) return PairEdited(current, inferred, binding, false);
  const Sources base_to_inferred = Pair(base, inferred, binding == classify::Binding::kByPosition);
  const Sources by_name = Pair(current, inferred, false);
  Sources sources = PairEdited(current, base, binding, true);
  std::vector<bool> taken(inferred.items().size());
  for (auto& source : sources) {
    if (source) source = base_to_inferred[*source];
    if (source) taken[*source] = true;
  }
  // A column that someone added before the data had it.
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto wanted = by_name[i] || binding == classify::Binding::kByName || i >= taken.size() ? by_name[i] : i;
    if (!sources[i] && wanted && !taken[*wanted]) taken[*(sources[i] = wanted)] = true;
  }
  return sources;
}

Sources KeySourcesOf(const Json& base, const Json& current, const Json& inferred, const SameLevel& is_same_level) {
  // A key that a person has named otherwise goes by its place.
  Sources sources = Pair(current, base ? base : inferred, true);
  if (!base) return sources;
  Sources base_to_inferred = Pair(base, inferred, true);
  for (std::size_t i = 0; i < base_to_inferred.size(); ++i) {
    auto& source = base_to_inferred[i];
    const std::string& was = base.items()[i]["Name"].text();
    const std::string& is = source ? inferred.items()[*source]["Name"].text() : was;
    if (was != is && !is_same_level(was, is)) source.reset();
  }
  const Sources by_name = Pair(current, inferred, false);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto by_history = sources[i] ? base_to_inferred[*sources[i]] : std::nullopt;
    sources[i] = by_name[i] || std::ranges::contains(by_name, by_history) ? by_name[i] : by_history;
  }
  return sources;
}

Json MergeDefinition(const Json& base, Json current, const Json& inferred, const MergeRules& rules) {
  const Json& was = current["StorageDescriptor"];
  const Json& fresh = inferred["StorageDescriptor"];
  Json merged = MergeValue(base, current, inferred);
  Json& storage = merged.At("StorageDescriptor");
  storage.Set("Columns", MergeColumns(base["StorageDescriptor"]["Columns"], was["Columns"], fresh["Columns"], rules));
  if (was["Location"]) storage.Set("Location", was["Location"]);
  // One SerDe's settings mean nothing to another.
  const Json& serde = rules.only_additions ? was["SerdeInfo"] : storage["SerdeInfo"];
  if (serde["SerializationLibrary"] && serde["SerializationLibrary"] != fresh["SerdeInfo"]["SerializationLibrary"]) {
    for (const char* member : {"InputFormat", "OutputFormat", "SerdeInfo"}) storage.Set(member, was[member]);
  }
  TakeOwnParameters(storage, fresh);
  TakeOwnParameters(merged, inferred);
  merged.Set("PartitionKeys", current.Take("PartitionKeys"));
  return merged;
}

}  // namespace limno::crawl
