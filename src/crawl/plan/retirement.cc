#include "crawl/describe/notes.h"
#include "crawl/plan/plan_builder.h"
#include "crawl/scan/absence.h"

namespace limno::crawl {

namespace {

Result<> RemoveCopiedPartitions(Snapshot& snapshot, TablePlan& plan) {
  const auto removals = std::make_shared<std::vector<catalog::PartitionChange::Seen>>();
  TRY(snapshot.VisitPartitions(plan.change.name, [&](SeenPartition partition) {
    if (!partition.location.starts_with(plan.released_copy->root)) return;
    plan.report.deleted.Add(partition.values);
    removals->push_back({std::move(partition.values), partition.digest});
  }));
  plan.change.partition_count = removals->size();
  plan.change.partition = [removals](std::size_t i) { return catalog::PartitionChange{.before = (*removals)[i]}; };
  return {};
}

}  // namespace

Result<TablePlan> PlanRetirement(Snapshot& snapshot, const PlanContext& context, const std::string& name) {
  PlanBuilder builder = TRY(PlanBuilder::Start(snapshot, context, name));
  TablePlan& plan = builder.plan;
  if (!builder.current) return std::move(plan);

  const bool has_files = context.survey != nullptr && !context.survey->Below(plan.place).empty();
  const OnDelete on_delete = context.policy.on_delete;
  if (on_delete == OnDelete::kLog) {
    builder.Report(*builder.current, TableAction::kMissing);
    if (context.survey != nullptr && IsBare(*context.survey, plan.place) && plan.seen_manifest.empty()) {
      plan.findings.Add(notes::MissingData(), plan.place, 0);
    }
  } else if (has_files && !builder.memory.base()) {
    // No crawl is known to have read those files for it, so it may be someone's own view of them.
    builder.Report(*builder.current, TableAction::kUnchanged);
    return std::move(plan);
  } else if (on_delete == OnDelete::kDelete && builder.facts.origin == Origin::kCrawl) {
    builder.Report(*builder.current, TableAction::kDeleted);
    plan.drops_table = true;
    return std::move(plan);
  } else {
    builder.Deprecate();
    if (plan.released_copy && !builder.current->keys.empty()) TRY(RemoveCopiedPartitions(snapshot, plan));
  }
  const PlanBuilder::Remembered remembered = builder.AsBefore(nullptr);
  return std::move(builder).Finish(remembered);
}

}  // namespace limno::crawl
