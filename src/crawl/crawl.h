#pragma once

#include <functional>

#include "crawl/plan/report.h"
#include "crawl/settings.h"
#include "glue/client/client.h"

namespace limno::crawl {

struct CrawlOptions {
  Progress& progress;
  bool dry_run = false;
  bool keep_definitions = false;
  // S3 cannot tell a mistyped prefix from an empty one. A person wants to hear of it; a schedule should go on.
  bool fail_on_empty_prefix = false;
  // Stands in for scanning a target, where other machines have done that.
  std::function<Result<Survey>(const Target&)> surveyed;
};

// The whole flow, one way:
//
//   list -> sample and classify -> folder summaries -> group -> plan -> apply
//
// Against a local catalog the last steps are one transaction, so a failed crawl changes nothing.
Result<CrawlReport> Crawl(glue::Client& catalog, objects::ObjectStore& objects, const CrawlSettings& settings,
                          const CrawlOptions& options);

// The custom classifiers' definitions, in the order in which they are tried.
Result<Json::Array> ClassifierDefinitions(glue::Client& catalog, const CrawlSettings& settings);

}  // namespace limno::crawl
