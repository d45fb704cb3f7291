#pragma once

#include "api/operations.h"
#include "api/server/browser.h"
#include "api/server/telemetry.h"

namespace limno::api {

// Answers HTTP: Glue's JSON protocol, STS's one call, health, metrics, and the console.
class Endpoint final : public HttpHandler {
 public:
  // Without `keys`, requests need no signature.
  Endpoint(Services& services, KeyRing* keys, BrowserGate& browser, Log& log)
      : services_(services), keys_(keys), browser_(browser), log_(log) {}

  std::optional<HttpResponse> Screen(const HttpRequest& head) override;
  Lane LaneFor(const HttpRequest& request) override;
  HttpResponse Handle(const HttpRequest& request) override;
  HttpResponse Refuse(int status, std::string_view why) override;

 private:
  // What is known of a call, for the log and the metrics.
  struct Call {
    std::string_view operation = "unknown";
    std::string key = "-";
  };

  Result<AccessKey> Identify(const HttpRequest& request, bool head_only);
  Result<HttpResponse> Answer(const HttpRequest& request, Call& call);
  HttpResponse Health();

  Services& services_;
  KeyRing* keys_;
  BrowserGate& browser_;
  Log& log_;
  Metrics metrics_;
};

}  // namespace limno::api
