#pragma once

#include <cstdlib>

#include "support/samples.h"

namespace limno {

using namespace classify;

// Classifies the bytes within limits so small that a fuzzer's inputs reach them, as a sample and as a full scan.
inline void FuzzClassifier(const Classifier& classifier, std::string_view bytes) {
  for (const bool full_scan : {false, true}) {
    const SampleLimits limits{
        .records = 8, .bytes = 512, .record_bytes = 1024, .tail_bytes = 128, .full_scan = full_scan};
    const auto result = ClassifyBytes(classifier, std::string(bytes), limits);
    if (result && *result && (*result)->details.size() != (*result)->classification->notes.size()) std::abort();
  }
}

}  // namespace limno
