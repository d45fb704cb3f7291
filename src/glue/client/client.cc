#include "glue/client/client.h"

#include "catalog/short_transactions.h"
#include "glue/errors.h"

namespace limno::glue {

Result<> InTurns(Client& client, const Step& step) {
  for (bool has_more = true;; catalog::Turn::LetOthersWrite()) {
    TRY(client.Transact(catalog::Access::kWrite, [&](Client& bound, catalog::Transaction& notes) -> Result<> {
      const catalog::Turn turn;
      do {
        has_more = TRY(step(bound, notes));
      } while (has_more && !turn.is_over());
      return {};
    }));
    if (!has_more) return {};
  }
}

Result<Json> CallIfExists(Client& client, std::string_view operation, Json request) {
  Result<Json> reply = client.Call(operation, std::move(request));
  if (!reply && reply.error().kind == ErrorKind::kNotFound) return Json();
  return reply;
}

Result<> ForEachItem(Client& client, std::string_view operation, Json request, std::string_view list_name,
                     const std::function<Result<>(Json& item)>& visit) {
  request.MutableMembers();
  do {
    Json page = TRY(client.Call(operation, request));
    for (Json& item : page.At(list_name).MutableItems()) TRY(visit(item));
    request.Set("NextToken", page.Take("NextToken"));
  } while (!request["NextToken"].text().empty());
  return {};
}

Result<> Batcher::Add(Json entry) {
  entries_.push_back(std::move(entry));
  return entries_.size() < operation_.size ? Result<>() : Flush();
}

Result<> Batcher::Flush() {
  if (entries_.empty()) return {};
  Json request = request_;
  request.Set(operation_.list_name, std::exchange(entries_, {}));
  const Json reply = TRY(client_.Call(operation_.name, std::move(request)));
  for (const Json& failed : reply["Errors"].items()) {
    Error error =
        ErrorFromCode(failed["ErrorDetail"]["ErrorCode"].text(), failed["ErrorDetail"]["ErrorMessage"].text());
    if (error.kind != operation_.tolerated) {
      const Json& values = failed["PartitionValues"] ? failed["PartitionValues"] : failed["PartitionValueList"];
      error.subject =
          fmt::format("{}.{} {}", request_["DatabaseName"].text(), request_["TableName"].text(), values.Dump());
      return std::unexpected(std::move(error));
    }
    ++passed_over_;
  }
  return {};
}

}  // namespace limno::glue
