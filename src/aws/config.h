#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace limno::aws {

struct Credentials {
  std::string access_key_id;
  std::string secret_access_key;
  std::string session_token;
};

// From the standard chain: the environment, the profile (with its processes, roles and SSO), web identity, and
// the container's or instance's role. Refreshed before they expire. Safe for many threads.
std::optional<Credentials> FindCredentials();

// As the AWS CLI finds them: in the environment, then in the profile. Empty if they are set nowhere.
std::string ConfiguredRegion();
std::string ConfiguredEndpoint(std::string_view service);

// The file of authorities that AWS's settings name, or else the system's.
std::string CaBundle();

}  // namespace limno::aws
