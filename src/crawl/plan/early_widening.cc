#include "crawl/plan/early_widening.h"

#include <unordered_map>

#include "crawl/plan/changes.h"
#include "crawl/plan/plan_builder.h"
#include "schema/conversion.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

using Types = std::unordered_map<std::string, std::string>;  // By column.

// Of the columns that follow the data, and under whose new type engines read the partitions as they are.
Types WiderTypes(const catalog::Table& current, const catalog::Table& base, const InferredTable& table) {
  Types inferred_before;
  for (const catalog::Column& column : base.storage.columns) inferred_before.emplace(column.name, column.type);
  std::unordered_map<std::string_view, const schema::Type*> inferred;
  for (const schema::Field& column : table.columns) inferred.emplace(column.name, &column.type);

  Types wider;
  for (const catalog::Column& column : current.storage.columns) {
    const auto wanted = inferred.find(column.name);
    if (wanted == inferred.end() || inferred_before[column.name] != column.type) continue;
    const std::string type = wanted->second->ToString();
    if (type == column.type) continue;
    const Result<schema::Type> present = schema::ParseType(column.type);
    if (present && schema::IsCoercible(*present, *wanted->second)) wider.emplace(column.name, type);
  }
  return wider;
}

catalog::Table With(const Types& types, catalog::Table table) {
  std::vector<catalog::Column> columns = table.storage.columns.items();
  for (catalog::Column& column : columns) {
    if (const auto type = types.find(column.name); type != types.end()) column.type = type->second;
  }
  table.storage.columns = std::move(columns);
  return table;
}

}  // namespace

Result<std::optional<TablePlan>> PlanEarlyWidening(Snapshot& snapshot, const PlanContext& context,
                                                   const InferredTable& table, const std::string& name) {
  const bool retypes = context.policy.updates && !context.policy.merge_new_columns;
  if (!retypes || table.keys.empty() || table.copy->last_manifest.empty()) return std::nullopt;
  if (table.copy->manifest == table.copy->last_manifest) return std::nullopt;
  PlanBuilder builder = TRY(PlanBuilder::Start(snapshot, context, name));
  if (!builder.current || !builder.memory.base() || builder.plan.seen_manifest != table.copy->seen_manifest) {
    return std::nullopt;
  }
  const Types wider = WiderTypes(*builder.current, *builder.memory.base(), table);
  if (wider.empty()) return std::nullopt;

  catalog::Table widened = With(wider, *builder.current);
  builder.Report(widened, TableAction::kUpdated);
  builder.plan.report.changes = DescribeChanges(*builder.current, widened);
  builder.Define(std::move(widened), true);
  PlanBuilder::Remembered remembered = builder.AsBefore(&table);
  remembered.base = With(wider, *remembered.base);
  return std::move(builder).Finish(remembered);
}

}  // namespace limno::crawl
