#pragma once

#include <functional>
#include <span>

#include "crawl/scan/scan.h"

// A sample cannot vouch for a type, so the files that a scan only sampled are read again, to their ends.
namespace limno::crawl {

struct SampledSurvey {
  Survey& survey;
  const ScanOptions& options;
};

// Smallest first, for as long as their budgets last.
Result<> ReadWithinBudget(objects::ObjectStore& objects, std::span<const SampledSurvey> surveys);

// All of those in these folders, and those beyond a sample size too.
Result<> ReadWhole(objects::ObjectStore& objects, const SampledSurvey& survey,
                   std::span<const FolderSummary* const> folders);

// Whether there is any for ReadWhole to read.
bool IsSampled(const FolderSummary& folder);

}  // namespace limno::crawl
