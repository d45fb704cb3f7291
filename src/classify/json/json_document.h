#pragma once

#include <optional>
#include <string_view>

#include "classify/classifier.h"
#include "classify/json/json_outline.h"
#include "classify/records/sample_draft.h"

// The classifier's part in reading a document that wraps a list of records (see classify/wrappers.h).
namespace limno::classify {

// Nullopt unless the file, of which `opening` is the start, is such a document. Leaves `content` rewound.
Result<std::optional<JsonOutline>> FindDocument(std::string_view opening, objects::Content& content,
                                                const SampleLimits& limits);

// For a document that is too large to be one record. Its list is typed record by record.
Result<Sample> ClassifyLargeDocument(const JsonOutline& document, objects::Content& content,
                                     const SampleLimits& limits);

// Marks the classification of a document that was read whole. Returns how many rows it probably stands for.
std::uint64_t MarkDocument(const JsonOutline& document, Classification& file);

}  // namespace limno::classify
