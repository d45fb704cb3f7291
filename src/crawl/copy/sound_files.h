#pragma once

#include <vector>

#include "crawl/convert/dataset.h"

// Parquet that is already as the copy would be is not decoded.
namespace limno::crawl {

// Parquet written by partition often repeats the keys. Such a table has no column for them, as on its source.
bool RepeatsKey(const Dataset& dataset, const rows::Column& column);
bool IsAllParquet(const Dataset& dataset);

struct Soundness {
  std::vector<bool> of_files;       // Engines read it rightly under the dataset's columns.
  std::vector<bool> of_partitions;  // So they do its whole source folder.
};

// The dataset's row has been planned.
Soundness SoundnessOf(const Dataset& dataset);

}  // namespace limno::crawl
