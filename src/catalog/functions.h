#pragma once

#include "catalog/paging.h"
#include "catalog/session.h"
#include "catalog/types.h"

namespace limno::catalog {

struct FunctionQuery {
  std::string_view database;  // Empty for all.
  std::string_view pattern;   // As for CompileNamePattern.
  std::string_view type;      // Empty for any.
};

Result<> CreateFunction(Session& session, std::string_view database, Function function);
Result<Function> GetFunction(Session& session, std::string_view database, std::string_view name);
Result<Page<Function>> ListFunctions(Session& session, const FunctionQuery& query, const PageRequest& request);

// Another name in `function` renames it.
Result<> UpdateFunction(Session& session, std::string_view database, std::string_view name, Function function);
Result<> DeleteFunction(Session& session, std::string_view database, std::string_view name);

}  // namespace limno::catalog
