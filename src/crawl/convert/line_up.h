#pragma once

#include "crawl/convert/dataset.h"

namespace limno::crawl {

// Gives each file its `contents`, with what its siblings show about its columns' names and spellings.
// Returns the distinct ones, the most common first.
std::vector<FileColumns*> LineUp(Dataset& dataset);

}  // namespace limno::crawl
