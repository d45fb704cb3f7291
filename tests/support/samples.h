#pragma once

#include <string>

#include "classify/classifier.h"
#include "objects/memory_store.h"

namespace limno {

using namespace classify;
using namespace objects;
using namespace schema;

inline Result<std::optional<Sample>> ClassifyBytes(const Classifier& classifier, std::string bytes,
                                                   const SampleLimits& limits = {}) {
  const std::size_t size = bytes.size();
  Content content("sample", size, ReaderOf(std::move(bytes)));
  return classifier.Classify(content, limits);
}

// "id:bigint day:string(date)", with the inferred type in brackets where it differs.
inline std::string ColumnsText(const Schema& columns) {
  std::string text;
  for (const Field& column : columns) {
    text += (text.empty() ? "" : " ") + column.name + ":" + column.type.ToString();
    if (column.inferred.kind() != TypeKind::kNull) text += "(" + column.inferred.ToString() + ")";
  }
  return text;
}

}  // namespace limno
