#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "classify/classification.h"
#include "objects/content.h"

namespace limno::classify {

// How much of a file is looked at. Sizes count unpacked bytes.
struct SampleLimits {
  std::size_t records = 1000;  // Of delimited text and logs.
  std::size_t bytes = 1 << 20;
  std::size_t record_bytes = 10 << 20;  // The sample grows up to this until one record is whole.
  std::size_t tail_bytes = 64 << 10;    // A longer uncompressed file also gives this much of its end.
  bool full_scan = false;               // Every record, in bounded memory.
  std::string encoding;                 // Of text that is not UTF-8, as iconv names it. Empty leaves it to a guess.
};

// Even a full scan stops here, so that a small file cannot unpack without end.
constexpr std::uint64_t kMaxUnpackedRatio = 2'000;

// What one file was found to be.
struct Sample {
  std::shared_ptr<const Classification> classification;
  std::uint64_t records = 0;      // In the whole file: exact if all was read or a footer says so, else an estimate.
  std::uint64_t record_size = 0;  // The average, in unpacked bytes.
  // Empty, or one for each of the classification's notes: what is particular to this file, such as "line 41".
  std::vector<std::string> details;
  bool is_partial = false;  // Some records were not looked at, and could change the classification.
};

// Recognises one file format. One instance serves all of a crawl's threads, and may cache what it decodes.
class Classifier {
 public:
  virtual ~Classifier() = default;

  // Returns nullopt when the file is some other format; the caller rewinds `content` and tries the next classifier.
  // Fails with kCorruptObject when it is this format but damaged, and with kLimitExceeded past a stated limit; read
  // errors pass through. The caller adds the file's URL to errors. The result depends on the file's bytes alone.
  [[nodiscard]] virtual Result<std::optional<Sample>> Classify(objects::Content& content,
                                                               const SampleLimits& limits) const = 0;
};

}  // namespace limno::classify
