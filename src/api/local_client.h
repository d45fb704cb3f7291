#pragma once

#include "api/operations.h"

namespace limno::api {

// Answers calls in this process, with the same checks and rules as over HTTP. Safe for many threads.
class LocalClient : public glue::Client {
 public:
  LocalClient(Services& services, catalog::Caller caller) : services_(services), caller_(std::move(caller)) {}
  LocalClient(const LocalClient&) = delete;

  Result<Json> Call(std::string_view operation, Json request) override;
  Result<> Transact(catalog::Access access, const Work& work) override;
  [[nodiscard]] const catalog::Catalog* local_catalog() const override { return &catalog_; }

 private:
  Services& services_;
  catalog::Caller caller_;
  catalog::Catalog catalog_{services_.store, services_.settings, caller_};
};

}  // namespace limno::api
