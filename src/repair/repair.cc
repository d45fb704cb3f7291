#include "repair/repair.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <ranges>
#include <set>

#include "base/clock.h"
#include "base/location.h"
#include "repair/census.h"
#include "repair/file_copy.h"

namespace limno::repair {
namespace {

// Crawls and engines pass over names that start with an underscore.
constexpr std::string_view kOwnFolder = "_repair";
constexpr std::string_view kStarted = "_started.json";
constexpr std::string_view kReport = "_report.json";

std::string OwnFile(const Request& request, std::string_view name) {
  return fmt::format("{}{}/{}", request.output, kOwnFolder, name);
}

std::string WithLinksResolved(const std::string& url) {
  if (!url.starts_with(kFileScheme)) return AsFolder(url);
  std::error_code error;
  const std::string path = std::filesystem::weakly_canonical(url.substr(kFileScheme.size()), error);
  return AsFolder(error ? url : std::string(kFileScheme) + path);
}

Result<> CheckOutput(objects::ObjectStore& objects, const Request& request) {
  if (WithLinksResolved(request.output).starts_with(WithLinksResolved(request.source.url))) {
    return Fail(ErrorKind::kInvalidInput, "the output lies inside the source, which is never changed")
        .About(request.output)
        .Fix("choose a folder beside the source");
  }
  const Result<objects::Listing> listing = objects.List(request.output);
  if (!listing) return listing.error().kind == ErrorKind::kNotFound ? Result<>() : std::unexpected(listing.error());
  if (listing->files.empty() && listing->folders.empty() && listing->skipped.empty()) return {};
  const bool is_unfinished =
      std::ranges::contains(listing->folders, kOwnFolder) &&
      !std::ranges::contains(TRY(objects.List(OwnFile(request, ""))).files, kReport, &objects::ObjectInfo::name);
  return Fail(ErrorKind::kAlreadyExists, "{}",
              is_unfinished ? "it holds part of a copy, from a repair that was interrupted or is still running"
                            : "it is not empty, and nothing is ever overwritten")
      .About(request.output)
      .Fix("delete it, or choose another --output");
}

class Discarded final : public objects::ObjectWriter {
 public:
  Result<> Write(std::string_view /*bytes*/) override { return {}; }
  Result<> Commit() override { return {}; }
};

std::deque<CopyJob> JobsOf(const Plan& plan, const Request& request) {
  std::deque<CopyJob> jobs;
  for (const Dataset& dataset : plan.datasets) {
    for (const SourceFile& file : dataset.files) {
      jobs.push_back({.dataset = &dataset,
                      .file = &file,
                      .url = fmt::format("{}{}{}part-{:05}.{}", request.output, dataset.folder, file.partition,
                                         jobs.size(), FormatName(request.format)),
                      .rejects_url = OwnFile(request, fmt::format("_rejects-{:05}.jsonl", jobs.size())),
                      .encoding = {request.format}});
    }
  }
  return jobs;
}

Json ToJson(const RowCounts& rows) {
  return Json::Object{{"in", rows.in}, {"out", rows.out}, {"rejected", rows.rejected}};
}

struct Outcome {
  RowCounts rows;
  std::uint64_t files = 0;
  std::set<std::string_view> partitions;
  crawl::FindingList findings;
};

Json ToJson(const Dataset& dataset, const Outcome& outcome, const Request& request) {
  Json::Array columns;
  for (const Column& column : dataset.row.children)
    columns.emplace_back(Json::Object{{"name", column.name}, {"type", column.type.ToString()}});
  return Json::Object{{"name", dataset.name},
                      {"location", request.output + dataset.folder},
                      {"columns", std::move(columns)},
                      {"partition_keys", dataset.keys},
                      {"partitions", dataset.keys.empty() ? 0 : outcome.partitions.size()},
                      {"files", outcome.files},
                      {"rows", ToJson(outcome.rows)},
                      {"changes", dataset.changes}};
}

Json Report(const Plan& plan, const std::deque<CopyJob>& jobs, const Request& request) {
  std::map<const Dataset*, Outcome> outcomes;
  RowCounts rows;
  std::vector<std::string> rejects;
  for (const CopyJob& job : jobs) {
    Outcome& outcome = outcomes[job.dataset];
    if (job.failure) {
      outcome.findings.Add(NotCopied(job.failure->cause, job.failure->remedy), job.file->url());
      continue;
    }
    ++outcome.files;
    outcome.rows += job.rows;
    outcome.partitions.insert(job.file->partition);
    outcome.findings.Add(job.rejects);
    rows += job.rows;
    if (job.rows.rejected > 0 && !request.dry_run) rejects.push_back(job.rejects_url);
  }
  Json::Array datasets;
  std::vector<Finding> findings;
  plan.left_out.AppendTo(findings, "");
  for (const auto& [dataset, outcome] : outcomes) {
    datasets.push_back(ToJson(*dataset, outcome, request));
    outcome.findings.AppendTo(findings, dataset->name);
  }
  Json::Array folded;
  for (const Finding& finding : FoldFindings(std::move(findings))) folded.push_back(limno::ToJson(finding));
  return Json::Object{
      {"source", request.source.url}, {"output", request.output},        {"format", FormatName(request.format)},
      {"dry_run", request.dry_run},   {"datasets", std::move(datasets)}, {"rows", ToJson(rows)},
      {"rejects", rejects},           {"passed_over", plan.passed_over}, {"findings", std::move(folded)}};
}

Failure NothingToCopy(const Plan& plan, const Request& request) {
  std::vector<Finding> findings;
  plan.left_out.AppendTo(findings, "");
  if (findings.empty())
    return Fail(ErrorKind::kNotFound, "there are no data files here").About(request.source.url).Fix("check the path");
  const Finding& first = findings.front();
  return Fail(ErrorKind::kUnsupported, "no file can be copied; {}: {}", first.examples.front(), first.note.cause)
      .Fix(first.note.remedy);
}

}  // namespace

std::string_view FormatName(rows::Format format) {
  constexpr std::array kNames = {"parquet", "orc", "csv", "json"};
  return kNames.at(static_cast<std::size_t>(format));
}

Result<Json> Repair(objects::ObjectStore& objects, const classify::Classifier& classifier, const Request& request,
                    RepairProgress& progress) {
  TRY(CheckOutput(objects, request));
  // A sample would miss rare fields and types, and their rows would be rejected.
  const crawl::Survey survey = TRY(crawl::Scan(
      objects, request.source, {.classifier = classifier, .limits = {.full_scan = true}, .progress = progress.scan}));
  const crawl::Tree tree(survey);
  // More threads than cores hide a store's latency, but each holds a part of a file.
  const unsigned cores = objects.Concurrency(std::string(kFileScheme) + '/');
  const unsigned threads =
      std::min(std::max(objects.Concurrency(survey.root), objects.Concurrency(request.output)), 4 * cores);

  Plan plan = TRY(PlanFolders(tree, request.grouping, request.loose_partition));
  TRY(TakeCensus(objects, plan, progress.scan, threads));
  TRY(PlanColumns(plan, request.types));
  if (plan.datasets.empty()) return NothingToCopy(plan, request);
  KeepApart(plan, request.output);

  // It cannot be written twice, so of two repairs into one folder only one goes on.
  const Json started = Json::Object{{"source", request.source.url}, {"started", FormatTime(Now())}};
  if (!request.dry_run) TRY(objects::WriteObject(objects, OwnFile(request, kStarted), started.Pretty()));
  const auto create = [&](const std::string& url) -> Result<std::unique_ptr<objects::ObjectWriter>> {
    if (request.dry_run) return std::make_unique<Discarded>();
    return objects.Create(url, {});
  };
  std::deque<CopyJob> jobs = JobsOf(plan, request);
  progress.copy.files = jobs.size();
  WorkQueue queue(threads);
  const CopyContext context{objects, create, queue, cores, progress.copy, progress.rows};
  for (CopyJob& job : jobs | std::views::reverse) StartCopy(job, context);
  TRY(queue.Finish());
  if (std::ranges::all_of(jobs, [](const CopyJob& job) { return job.failure.has_value(); }))
    return std::unexpected(*jobs.front().failure);

  Json report = Report(plan, jobs, request);
  if (!request.dry_run) TRY(objects::WriteObject(objects, OwnFile(request, kReport), report.Pretty()));
  return report;
}

}  // namespace limno::repair
