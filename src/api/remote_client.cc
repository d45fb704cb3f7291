#include "api/remote_client.h"

#include <algorithm>

#include "api/operations.h"
#include "aws/http_client.h"
#include "base/text.h"
#include "catalog/errors.h"
#include "glue/model/model.h"

namespace limno::api {
namespace {

// Limno's own key comes first, so that a crawl can read S3 with one key and write the catalog with another.
std::optional<aws::Credentials> CatalogCredentials(bool is_aws) {
  aws::Credentials own{Environment("LIMNO_ACCESS_KEY_ID"), Environment("LIMNO_SECRET_ACCESS_KEY")};
  return is_aws || own.access_key_id.empty() ? aws::FindCredentials() : own;
}

Error ErrorOf(const aws::AwsReply& reply) {
  const Json body = Json::Parse(reply.body).value_or(Json());
  std::string_view code = body["__type"] ? body["__type"].text() : reply.header("x-amzn-errortype");
  code = code.substr(code.rfind('#') + 1);
  code = code.substr(0, code.find(':'));
  if (code.empty())
    return {.kind = ErrorKind::kUnavailable,
            .cause = fmt::format("it answered {}, and not as Glue does", reply.status),
            .remedy = "check --catalog"};
  const std::string& message = body[body["Message"] ? "Message" : "message"].text();
  return catalog::ErrorFromCode(code, message.empty() ? std::string(code) : message);
}

bool MayMend(std::string_view code) {
  return code == "ThrottlingException" || code == "InternalServiceException" || code == "OperationTimeoutException";
}

class RemoteClient final : public glue::Client {
 public:
  explicit RemoteClient(RemoteCatalog catalog)
      : catalog_(std::move(catalog)),
        http_({.credentials = [is_aws =
                                   catalog_.endpoint.contains(".amazonaws.com")] { return CatalogCredentials(is_aws); },
               .is_throttled = [](const aws::AwsReply& reply) { return !reply.ok() && MayMend(ErrorOf(reply).code); },
               .stall_limit = 2 * kMinute,
               .patience = 2 * kMinute}) {}

  Result<Json> Call(std::string_view name, Json request) override {
    const Operation& operation = *TRY(FindOperation(name));
    request.MutableMembers();
    TRY(glue::Conform(name, request));
    Json reply = TRY(Send(operation, request));
    for (const auto& batch :
         {glue::Batcher::kCreatePartitions, glue::Batcher::kUpdatePartitions, glue::Batcher::kDeletePartitions}) {
      if (batch.name == name) TRY(ResendFailedEntries(operation, batch.list_name, request, reply));
    }
    return reply;
  }

  // What was written remotely stays written, so the notes on it are kept even if the work then fails.
  Result<> Transact(catalog::Access access,
                    const std::function<Result<>(glue::Client&, catalog::Transaction&)>& work) override {
    if (!notes_) notes_ = TRY(catalog_.open_notes());
    Result<> done;
    TRY(notes_->Transact(access, [&](catalog::Transaction& notes) -> Result<> {
      done = work(*this, notes);
      return {};
    }));
    return done;
  }

 private:
  Result<Json> Send(const Operation& operation, const Json& request) {
    const bool is_logs = operation.service.starts_with("Logs");
    const std::string body = request.Dump();
    Result<aws::AwsReply> reply =
        http_.Send({.method = "POST",
                    .endpoint = is_logs ? ReplaceAll(catalog_.endpoint, aws::AwsHost("glue", catalog_.region),
                                                     aws::AwsHost("logs", catalog_.region))
                                        : catalog_.endpoint,
                    .headers = {{"content-type", "application/x-amz-json-1.1"},
                                {"x-amz-target", fmt::format("{}.{}", operation.service, operation.name)}},
                    .body = body,
                    .service = is_logs ? "logs" : "glue",
                    .region = catalog_.region});
    if (!reply) return Failure(reply.error()).Fix("check --catalog, and that its server runs");
    if (reply->ok() && Trim(reply->body).empty()) return Json::Object{};
    if (Result<Json> parsed = Json::Parse(reply->body); reply->ok() && parsed) return parsed;
    Error error = ErrorOf(*reply);
    if (error.kind == ErrorKind::kUnavailable || error.kind == ErrorKind::kAccessDenied)
      error.subject = catalog_.endpoint;
    if (!http_.has_credentials() && error.remedy.empty() && error.kind != ErrorKind::kNotFound) {
      error.remedy = "set LIMNO_ACCESS_KEY_ID and LIMNO_SECRET_ACCESS_KEY, or AWS credentials";
    }
    return std::unexpected(std::move(error));
  }

  // A batch succeeds as a whole even when some of its entries were throttled.
  Result<> ResendFailedEntries(const Operation& operation, std::string_view list_name, Json& request, Json& reply) {
    constexpr int kMaxRounds = 12;
    Json::Array& errors = reply.At("Errors").MutableItems();
    const auto values_of = [](const Json& it) -> const Json& {
      return it[it["PartitionValueList"] ? "PartitionValueList" : it["Values"] ? "Values" : "PartitionValues"];
    };
    for (int round = 0; round < kMaxRounds; ++round) {
      const auto again = std::ranges::partition(
          errors, [](const Json& error) { return !MayMend(error["ErrorDetail"]["ErrorCode"].text()); });
      std::erase_if(request.At(list_name).MutableItems(),
                    [&](const Json& entry) { return !std::ranges::contains(again, values_of(entry), values_of); });
      if (request[list_name].items().empty()) break;
      errors.erase(again.begin(), again.end());
      Sleep(Millis{25} << std::min(round, 7));
      errors.append_range(TRY(Send(operation, request))["Errors"].items());
    }
    return {};
  }

  RemoteCatalog catalog_;
  aws::AwsHttpClient http_;
  std::unique_ptr<catalog::Store> notes_;
};

}  // namespace

std::unique_ptr<glue::Client> MakeRemoteClient(RemoteCatalog catalog) {
  return std::make_unique<RemoteClient>(std::move(catalog));
}

}  // namespace limno::api
