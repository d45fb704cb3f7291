#pragma once

#include "crawl/insight/lake.h"

namespace limno {

// One folder of the lake map: its subfolders and files from `after` on, each with its tables and with counts of what
// is ignored or odd in it. At most `limit` are given, and `next` says where to go on.
Json MapFolder(const Lake& lake, const std::string& folder, std::string_view after, std::size_t limit);

}  // namespace limno
