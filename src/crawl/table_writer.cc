#include "crawl/table_writer.h"

#include <ranges>

#include "crawl/describe/notes.h"
#include "crawl/plan/existing_tables.h"

namespace limno::crawl {
namespace {

constexpr std::size_t kTablesABatch = 500;
constexpr int kMaxAttempts = 32;

}  // namespace

Result<> TableWriter::Write(std::deque<MatchedSource>& sources) {
  std::vector<Pending> all;
  for (MatchedSource& matched : sources) {
    for (const TableTask& task : matched.tasks) all.push_back({&matched, &task});
  }
  for (const auto batch : std::views::chunk(all, kTablesABatch)) {
    std::vector<Pending> lost = TRY(WriteBatch(batch));
    for (int attempt = 1; attempt < kMaxAttempts && !lost.empty(); ++attempt) lost = TRY(WriteBatch(lost));
    if (lost.empty()) continue;
    return Fail(ErrorKind::kConflict, "someone else changed it each time that the crawl was about to")
        .About(lost.front().matched->source.scope.database + '.' + lost.front().task->name)
        .Fix("crawl again");
  }
  return {};
}

PlanContext TableWriter::ContextOf(const Source& source) const {
  PlanContext context{
      .policy = job_.settings.policy, .now = Now(), .reports_definitions = job_.options.keep_definitions};
  if (source.jdbc) return context;

  context.survey = &source.survey;
  if (source.recalled) context.earlier_survey = &*source.recalled;
  context.objects = &job_.objects;
  context.scope = source.scope.name();
  if (std::string mark = GroupingMark(source.scope.grouping()); !mark.empty()) {
    context.marks.emplace(kGroupingParameter, std::move(mark));
  }
  Json exclusions;
  for (const std::string& glob : source.target.exclusions) exclusions.Append(source.survey.root + glob);
  if (exclusions) context.marks.emplace("exclusions", exclusions.Dump());
  return context;
}

Result<std::optional<TablePlan>> TableWriter::Plan(Snapshot& snapshot, const Pending& pending) {
  TRY(job_.options.progress.Check());
  const auto& [inferred, name, place] = *pending.task;
  const PlanContext context = ContextOf(pending.matched->source);
  Result<TablePlan> plan =
      inferred != nullptr ? PlanTable(snapshot, context, *inferred, name) : PlanRetirement(snapshot, context, name);

  // A definition that is past one of Glue's limits spoils its own table only.
  if (!plan && plan.error().code == kRefusedCode && inferred != nullptr) {
    FindingList refusal;
    refusal.Add(notes::TableRefused(plan.error().cause), inferred->location, inferred->totals.files);
    pending.matched->findings.append_range(refusal.Covered(name));
    return std::nullopt;
  }
  if (!plan && plan.error().subject.empty()) plan.error().subject = snapshot.database() + '.' + name;
  if (!plan) return std::unexpected(std::move(plan).error());

  // The name was matched with a table that has since been dropped or moved, or it has been taken.
  if (plan->seen_place != place) {
    overtaken_.push_back(snapshot.database() + '.' + name);
    return std::nullopt;
  }
  return *std::move(plan);
}

Result<std::vector<TableWriter::Pending>> TableWriter::WriteBatch(std::span<const Pending> batch) {
  std::vector<TablePlan> plans;
  std::vector<Pending> planned;
  TRY(destination_.Read(batch.front().matched->source.scope.database, [&](Snapshot& snapshot) -> Result<> {
    for (const Pending& pending : batch) {
      std::optional<TablePlan> plan = TRY(Plan(snapshot, pending));
      if (!plan) continue;
      plans.push_back(*std::move(plan));
      planned.push_back(pending);
    }
    return {};
  }));

  TRY(job_.options.progress.Check());
  std::vector<Applied> outcomes(plans.size(), Applied::kDone);
  if (!job_.options.dry_run) outcomes = TRY(destination_.Apply(plans, ledger_));

  std::vector<Pending> lost;
  for (auto&& [plan, pending, outcome] : std::views::zip(plans, planned, outcomes)) {
    if (outcome == Applied::kLost) lost.push_back(pending);
    if (outcome == Applied::kOvertaken) overtaken_.push_back(plan.change.database + '.' + plan.change.name);
    if (outcome != Applied::kDone) continue;
    plan.findings.AppendTo(report_.findings, plan.change.name);
    report_.tables.push_back(std::move(plan.report));
  }
  return lost;
}

}  // namespace limno::crawl
