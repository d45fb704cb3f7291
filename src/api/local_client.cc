#include "api/local_client.h"

#include "catalog/document.h"

namespace limno::api {
namespace {

// Callers look into replies, which raw JSON does not allow.
Result<> ParseRaw(Json& json) {
  if (json.is_raw())
    json = TRY(catalog::ParseStored<Json>(json.Dump()));
  else if (json.is_array()) {
    for (Json& item : json.MutableItems()) TRY(ParseRaw(item));
  } else if (json.is_object()) {
    for (auto& [name, value] : json.MutableMembers()) TRY(ParseRaw(value));
  }
  return {};
}

// The client of one open transaction.
class BoundClient final : public glue::Client {
 public:
  BoundClient(Context context, catalog::Access access) : context_(context), access_(access) {}

  Result<Json> Call(std::string_view name, Json request) override {
    const Operation& operation = *TRY(FindOperation(name));
    TRY(Allow(operation.access));
    request.MutableMembers();
    Json reply = TRY(InvokeIn(context_, operation, request));
    TRY(ParseRaw(reply));
    return reply;
  }

  Result<> Transact(catalog::Access access, const Work& work) override {
    TRY(Allow(access));
    return work(*this, context_.store);
  }

  catalog::Session* local_session() override { return &context_; }

 private:
  [[nodiscard]] Result<> Allow(catalog::Access wanted) const {
    if (access_ == catalog::Access::kRead && wanted != access_)
      return Fail(ErrorKind::kAccessDenied, "a transaction for reading cannot write");
    return {};
  }

  Context context_;
  catalog::Access access_;
};

}  // namespace

Result<Json> LocalClient::Call(std::string_view operation, Json request) {
  request.MutableMembers();
  Json reply = TRY(Invoke(services_, caller_, *TRY(FindOperation(operation)), request));
  TRY(ParseRaw(reply));
  return reply;
}

Result<> LocalClient::Transact(catalog::Access access, const Work& work) {
  return services_.store.Transact(access, [&](catalog::Transaction& store) {
    BoundClient bound({{store, services_.settings, caller_, Now()}, services_, access == catalog::Access::kRehearse},
                      access);
    return work(bound, store);
  });
}

}  // namespace limno::api
