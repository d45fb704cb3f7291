#pragma once

#include <string>

#include "base/parameters.h"
#include "catalog/session.h"

namespace limno::catalog {

// Something that takes tags, by the end of its ARN, such as database/sales. Names are those that are stored, never a
// database link's: under that they would outlive what they tag.
struct Resource {
  std::string path;

  static Resource OfCatalog() { return {"catalog"}; }
  static Resource OfDatabase(const std::string& name) { return {"database/" + name}; }
  static Resource OfConnection(const std::string& name) { return {"connection/" + name}; }
  static Resource OfCrawler(const std::string& name) { return {"crawler/" + name}; }
  static Resource OfTable(const std::string& database, const std::string& name) {
    return {"table/" + database + '/' + name};
  }
  static Resource OfFunction(const std::string& database, const std::string& name) {
    return {"userDefinedFunction/" + database + '/' + name};
  }
};

Result<Parameters> TagsOf(Session& session, const Resource& resource);
Result<> ReplaceTags(Session& session, const Resource& resource, const Parameters& tags);
Result<> MoveTags(Session& session, const Resource& from, const Resource& to);

// Those of its tables and functions too.
Result<> DropTagsOfDatabase(Session& session, const std::string& name);

}  // namespace limno::catalog
