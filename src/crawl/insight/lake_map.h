#pragma once

#include "crawl/insight/lake.h"

namespace limno::crawl {

struct MapPage {
  std::string_view after;  // The `next` of the page before.
  std::string_view only;   // The name of the one entry that is wanted, wherever in the folder it stands.
  std::size_t limit = 0;
};

// One folder of the lake map: a page of its subfolders and files, each with its tables and with counts of what is
// ignored or odd in it. If there are more, `next` says where to go on.
Json MapFolder(const Lake& lake, const std::string& folder, const MapPage& page);

}  // namespace limno::crawl
