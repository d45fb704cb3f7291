#pragma once

#include <climits>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "aws/config.h"
#include "aws/signature.h"
#include "base/clock.h"
#include "base/result.h"

namespace limno::aws {

struct AwsRequest {
  std::string method = "GET";
  std::string endpoint;  // scheme://host[:port][/prefix]
  std::string path = "/";
  std::map<std::string, std::string> query;
  Headers headers;  // With lower-case names.
  std::string_view body;
  std::string service;
  std::string region;
  std::size_t max_reply_bytes = 256 << 20;
  int max_attempts = INT_MAX;  // For a request that the caller can do without.
};

struct AwsReply {
  long status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // With lower-case names.
  std::string body;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  [[nodiscard]] std::string_view header(std::string_view name) const;
};

// Sends signed requests over kept connections. Safe for many threads.
class AwsHttpClient {
 public:
  struct Options {
    // Without credentials, requests go unsigned.
    std::function<std::optional<Credentials>()> credentials = FindCredentials;
    // Whether a reply that is no 5xx or 429 should be tried again too.
    std::function<bool(const AwsReply&)> is_throttled;
    // Once it says so, a request that stalls or backs off ends within about a second, with kCancelled.
    std::function<bool()> is_cancelled;
    Millis stall_limit = 10 * kSecond;  // For one attempt without a byte.
    Millis patience = 30 * kSecond;     // For all attempts.
  };

  explicit AwsHttpClient(Options options);
  ~AwsHttpClient();

  // Tries again, backing off, after throttling, server errors, stalls and broken connections. The last reply is
  // returned whatever its status; with none, the error is kUnavailable.
  Result<AwsReply> Send(const AwsRequest& request);

  [[nodiscard]] bool has_credentials();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Whether it is safe to put into a host name.
bool IsRegionName(std::string_view name);

// The service's regional endpoint at AWS.
std::string AwsHost(std::string_view service, std::string_view region);

}  // namespace limno::aws
