#pragma once

#include "classify/classifier.h"
#include "classify/csv/body.h"
#include "classify/csv/text_source.h"

namespace limno::classify::csv {

// The start of the file, long enough to hold a few records if the limits allow.
Result<Text> PeekHead(TextSource& source, const Options& options, const SampleLimits& limits);

struct SampledBody : BodySummary {
  std::uint64_t record_size = 0;
  bool is_partial = false;
};

// Reads as much below the header as the limits ask for. `records` is for the whole file, and may be an estimate.
// Fails with kLimitExceeded if a line is too long or the file unpacks to too much.
Result<SampledBody> SampleBody(TextSource& source, const Syntax& syntax, const Layout& layout,
                               const SampleLimits& limits);

}  // namespace limno::classify::csv
