#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "base/work_queue.h"
#include "repair/plan.h"
#include "rows/rows.h"

namespace limno::repair {

struct RowCounts {
  std::uint64_t in = 0;
  std::uint64_t out = 0;
  std::uint64_t rejected = 0;

  RowCounts& operator+=(const RowCounts& other);
};

// One file's way into the copy.
struct CopyJob {
  const Dataset* dataset = nullptr;
  const SourceFile* file = nullptr;
  std::string url;
  std::string rejects_url;  // It is written only if there are any.
  rows::Encoding encoding;

  RowCounts rows;
  crawl::FindingList rejects;    // By reason.
  std::optional<Error> failure;  // The file could not be read to its end, and nothing of it was written.
};

struct CopyContext {
  objects::ObjectStore& objects;
  std::function<Result<std::unique_ptr<objects::ObjectWriter>>(const std::string& url)> create;
  WorkQueue& queue;
  unsigned cores;
  crawl::Progress& progress;
  std::atomic<std::uint64_t>& rows_read;
};

// Queues the work, which fills in the job's results. Both arguments must outlive it.
void StartCopy(CopyJob& job, const CopyContext& context);

}  // namespace limno::repair
