#include "catalog/functions.h"

#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {

using catalog::Function;

Result<Json> CreateUserDefinedFunction(Session& session, Json& request) {
  Function function = TRY(Input<Function>(request, "FunctionInput"));
  return Done(catalog::CreateFunction(session, request["DatabaseName"].text(), std::move(function)));
}

Result<Json> GetUserDefinedFunction(Session& session, Json& request) {
  const Function function =
      TRY(catalog::GetFunction(session, request["DatabaseName"].text(), request["FunctionName"].text()));
  return Reply("UserDefinedFunction", AsJson(function));
}

Result<Json> GetUserDefinedFunctions(Session& session, Json& request) {
  const catalog::FunctionQuery query{.database = request["DatabaseName"].text(),
                                     .pattern = request["Pattern"].text(),
                                     .type = request["FunctionType"].text()};
  const catalog::PageRequest wanted = TRY(PageRequestOf(request, 100));
  return PageReply("UserDefinedFunctions", TRY(catalog::ListFunctions(session, query, wanted)));
}

Result<Json> UpdateUserDefinedFunction(Session& session, Json& request) {
  Function function = TRY(Input<Function>(request, "FunctionInput"));
  return Done(catalog::UpdateFunction(session, request["DatabaseName"].text(), request["FunctionName"].text(),
                                      std::move(function)));
}

Result<Json> DeleteUserDefinedFunction(Session& session, Json& request) {
  return Done(catalog::DeleteFunction(session, request["DatabaseName"].text(), request["FunctionName"].text()));
}

}  // namespace limno::glue
