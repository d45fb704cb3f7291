#pragma once

#include <memory>
#include <string_view>

#include "classify/classifier.h"

namespace limno::classify {

// Looks at the file's end first, and for an intact Parquet file at nothing else.
std::unique_ptr<Classifier> MakeParquetClassifier();

// Whether a file that starts so (64 unpacked bytes are enough) is worth the read of its end.
bool LooksLikeParquet(std::string_view head);

}  // namespace limno::classify
