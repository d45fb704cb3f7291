#include "api/server/endpoint.h"

#include <chrono>

#include "api/server/authenticate.h"
#include "base/digest.h"
#include "base/text.h"
#include "catalog/errors.h"

namespace limno::api {
namespace {

constexpr std::string_view kJsonType = "application/x-amz-json-1.1";

// STS has a form or a query where Glue has a target.
bool IsForSts(const HttpRequest& request) {
  return request.header("x-amz-target").empty() && request.path() == "/" &&
         (request.body.contains("Action=") || request.query().starts_with("Action="));
}

bool IsForApi(const HttpRequest& request) {
  return (request.method == "POST" && request.path() != "/session") || IsForSts(request);
}

Result<const Operation*> OperationOf(const HttpRequest& request) {
  const std::string_view target = request.header("x-amz-target");
  const std::size_t dot = target.rfind('.');
  const Operation* operation = TRY(FindOperation(target.empty() ? "(no X-Amz-Target header)" : target.substr(dot + 1)));
  return operation->service == target.substr(0, dot) ? operation : FindOperation(target);
}

HttpResponse ErrorResponse(const Error& error, bool for_sts) {
  const std::string code = catalog::ErrorCode(error);
  // Clients repeat a call after a 5xx, and take a 4xx to mean that nothing was applied.
  const int status = code == "InternalServiceException" ? 500 : for_sts ? 403 : 400;
  if (for_sts) {
    const std::string message = ReplaceAll(ReplaceAll(error.ToString(), "&", "&amp;"), "<", "&lt;");
    return {status, "text/xml",
            fmt::format(
                "<ErrorResponse><Error><Type>Sender</Type><Code>{}</Code><Message>{}</Message></Error></ErrorResponse>",
                code, message)};
  }
  return {status,
          kJsonType,
          Json(Json::Object{{"__type", code}, {"Message", error.ToString()}}).Dump(),
          {{"x-amzn-ErrorType", code}}};
}

Result<HttpResponse> AnswerSts(const HttpRequest& request, const catalog::Caller& caller, const AccessKey& key,
                               const std::string& account) {
  constexpr std::string_view kAction = "Action=GetCallerIdentity";
  if (!request.body.contains(kAction) && !request.query().contains(kAction)) {
    return Fail(ErrorKind::kUnsupported, "Of STS and IAM, Limno supports only GetCallerIdentity").Code("AccessDenied");
  }
  return HttpResponse{
      200, "text/xml",
      fmt::format(
          R"(<GetCallerIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><GetCallerIdentityResult>)"
          "<Arn>{}</Arn><UserId>{}</UserId><Account>{}</Account></GetCallerIdentityResult></GetCallerIdentityResponse>",
          caller.arn, PercentEncode(key.id), account)};
}

}  // namespace

Result<AccessKey> Endpoint::Identify(const HttpRequest& request, bool head_only) {
  // A signature proves itself. Whatever a browser would send on its own must come from our own pages.
  if (keys_ == nullptr) {
    TRY(browser_.CheckSite(request));
    return AccessKey{.name = "anyone", .id = "anyone"};
  }
  if (request.header("authorization").empty()) {
    if (std::optional<AccessKey> key = browser_.SessionKey(request)) {
      TRY(browser_.CheckSite(request));
      return *std::move(key);
    }
  }
  return Authenticate(request, *keys_, Now(), head_only);
}

std::optional<HttpResponse> Endpoint::Screen(const HttpRequest& head) {
  const Result<AccessKey> key = Identify(head, true);
  if (key) return std::nullopt;
  log_.Write(fmt::format("{} - unknown 400 {}", head.peer, key.error().code));
  return ErrorResponse(key.error(), false);
}

Lane Endpoint::LaneFor(const HttpRequest& request) {
  const Operation* operation = OperationOf(request).value_or(nullptr);
  if (operation == nullptr) return Lane::kQuick;
  // The body is yet to be parsed. A wrong guess only costs a change of thread.
  if (!operation->errand_member.empty() && request.body.contains(operation->errand_member)) return Lane::kLong;
  if (operation->access == catalog::Access::kWrite) return Lane::kWriting;
  if (!operation->in_transaction) return Lane::kLong;
  return operation->may_scan ? Lane::kScanning : Lane::kQuick;
}

Result<HttpResponse> Endpoint::Answer(const HttpRequest& request, Call& call) {
  const AccessKey key = TRY(Identify(request, false));
  call.key = key.name;
  const catalog::Caller caller{
      fmt::format("arn:aws:iam::{}:user/{}", services_.settings.account_id, PercentEncode(key.name, "@")),
      key.read_only};
  if (IsForSts(request)) {
    call.operation = "GetCallerIdentity";
    return AnswerSts(request, caller, key, services_.settings.account_id);
  }
  const Operation& operation = *TRY(OperationOf(request));
  call.operation = operation.name;
  Result<Json> input = Json::Parse(request.body.empty() ? std::string_view("{}") : request.body);
  if (!input)
    return Fail(ErrorKind::kInvalidInput, "The body is {}", input.error().cause).Code("SerializationException");
  return HttpResponse{200, kJsonType, TRY(Invoke(services_, caller, operation, *input)).Dump()};
}

HttpResponse Endpoint::Handle(const HttpRequest& request) {
  if (!IsForApi(request)) {
    if (request.path() == "/health") return Health();
    if (request.path() == "/metrics") return {200, "text/plain; version=0.0.4", metrics_.Render()};
    return browser_.Handle(request);
  }
  const auto start = std::chrono::steady_clock::now();
  Call call;
  Result<HttpResponse> answer = Answer(request, call);
  HttpResponse response = answer ? std::move(*answer) : ErrorResponse(answer.error(), IsForSts(request));
  const std::string id = RandomUuid();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  metrics_.Record(call.operation, response.status, seconds);
  // Bodies and client errors' messages stay out of the log, and passwords with them.
  const std::string outcome = answer                   ? ""
                              : response.status == 500 ? " " + answer.error().ToString()
                                                       : " " + catalog::ErrorCode(answer.error());
  log_.Write(fmt::format("{} {} {} {} {:.2f}ms {}{}", request.peer, call.key, call.operation, response.status,
                         seconds * 1000, id, outcome));
  response.headers.emplace_back("x-amzn-RequestId", id);
  return response;
}

HttpResponse Endpoint::Refuse(int status, std::string_view why) {
  const std::string limit = status == 413 ? fmt::format("a body may have up to {} MiB", kMaxBodyBytes >> 20) : "";
  HttpResponse response =
      ErrorResponse({.cause = std::string(why),
                     .remedy = limit,
                     .code = status == 400 ? "SerializationException" : "RequestEntityTooLargeException"},
                    false);
  response.status = status;
  metrics_.Record("unknown", status, 0);
  return response;
}

HttpResponse Endpoint::Health() {
  const Result<> probed = services_.store.Transact(catalog::Access::kRead, [](catalog::Transaction& store) {
    return store.Get({catalog::Space::kDatabases}, "").transform([](auto&&) {});
  });
  return probed ? HttpResponse{200, "text/plain", "ok\n"}
                : HttpResponse{503, "text/plain", "the catalog cannot be read\n"};
}

}  // namespace limno::api
