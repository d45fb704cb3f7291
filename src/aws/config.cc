#include "aws/config.h"

#include <aws/auth/auth.h>
#include <aws/auth/credentials.h>
#include <aws/io/channel_bootstrap.h>
#include <aws/io/event_loop.h>
#include <aws/io/host_resolver.h>
#include <aws/io/tls_channel_handler.h>
#include <aws/sdkutils/aws_profile.h>

#include <semaphore>

#include "base/authorities.h"
#include "base/handle.h"
#include "base/text.h"

namespace limno::aws {
namespace {

aws_allocator* Runtime() {
  static aws_allocator* const kAllocator = [] {
    aws_auth_library_init(aws_default_allocator());
    return aws_default_allocator();
  }();
  return kAllocator;
}

// Left to itself, the runtime ignores AWS_CA_BUNDLE, and gives no chain at all on a machine without authorities,
// though reading a profile needs none. There, a folder without certificates stands for trusting no one.
aws_tls_ctx* NewTlsContext() {
  const std::string bundle = CaBundle();
  aws_tls_ctx_options options;
  aws_tls_ctx_options_init_default_client(&options, Runtime());
  aws_tls_ctx_options_override_default_trust_store_from_path(&options, bundle.empty() ? "/dev/null" : nullptr,
                                                             bundle.empty() ? nullptr : bundle.c_str());
  aws_tls_ctx* context = aws_tls_client_ctx_new(Runtime(), &options);
  aws_tls_ctx_options_clean_up(&options);
  return context;
}

// The chain and its event loop last as long as the process.
aws_credentials_provider* NewChain() {
  static aws_event_loop_group* const kLoops = aws_event_loop_group_new_default(Runtime(), 1, nullptr);
  const aws_host_resolver_default_options resolver{.max_entries = 8, .el_group = kLoops};
  static aws_host_resolver* const kResolver = aws_host_resolver_new_default(Runtime(), &resolver);
  const aws_client_bootstrap_options bootstrap{.event_loop_group = kLoops, .host_resolver = kResolver};
  static aws_client_bootstrap* const kBootstrap = aws_client_bootstrap_new(Runtime(), &bootstrap);
  static aws_tls_ctx* const kTls = NewTlsContext();
  const aws_credentials_provider_chain_default_options chain{.bootstrap = kBootstrap, .tls_ctx = kTls};
  return aws_credentials_provider_new_chain_default(Runtime(), &chain);
}

std::string ProfileSetting(const char* name) {
  using String = Handle<aws_string, aws_string_destroy>;
  const String path(aws_get_config_file_path(Runtime(), nullptr));
  const String profile_name(aws_get_profile_name(Runtime(), nullptr));
  if (!path || !profile_name) return "";
  const Handle<aws_profile_collection, aws_profile_collection_release> profiles(
      aws_profile_collection_new_from_file(Runtime(), path.get(), AWS_PST_CONFIG));
  const aws_profile* profile =
      profiles ? aws_profile_collection_get_profile(profiles.get(), profile_name.get()) : nullptr;
  const String key(aws_string_new_from_c_str(Runtime(), name));
  const aws_profile_property* setting = profile != nullptr ? aws_profile_get_property(profile, key.get()) : nullptr;
  return setting != nullptr ? aws_string_c_str(aws_profile_property_get_value(setting)) : "";
}

std::string Setting(std::initializer_list<const char*> variables, const char* in_profile) {
  for (const char* variable : variables) {
    if (std::string value = Environment(variable); !value.empty()) return value;
  }
  return ProfileSetting(in_profile);
}

}  // namespace

std::optional<Credentials> FindCredentials() {
  // The chain's first link, without starting its event loop and TLS.
  Credentials given{Environment("AWS_ACCESS_KEY_ID"), Environment("AWS_SECRET_ACCESS_KEY"),
                    Environment("AWS_SESSION_TOKEN")};
  if (!given.access_key_id.empty() && !given.secret_access_key.empty()) return given;

  static aws_credentials_provider* const kChain = NewChain();
  struct Answer {
    std::optional<Credentials> credentials;
    std::binary_semaphore ready{0};
  } answer;
  const auto deliver = [](aws_credentials* found, int, void* context) {
    const auto text = [](aws_byte_cursor cursor) { return std::string(cursor.ptr, cursor.ptr + cursor.len); };
    auto& waiting = *static_cast<Answer*>(context);
    if (found != nullptr) {
      waiting.credentials = {text(aws_credentials_get_access_key_id(found)),
                             text(aws_credentials_get_secret_access_key(found)),
                             text(aws_credentials_get_session_token(found))};
    }
    waiting.ready.release();
  };
  if (kChain == nullptr || aws_credentials_provider_get_credentials(kChain, deliver, &answer) != 0) return std::nullopt;
  answer.ready.acquire();
  return answer.credentials;
}

std::string ConfiguredRegion() { return Setting({"AWS_REGION", "AWS_DEFAULT_REGION"}, "region"); }

std::string ConfiguredEndpoint(std::string_view service) {
  return Setting({("AWS_ENDPOINT_URL_" + ToUpper(service)).c_str(), "AWS_ENDPOINT_URL"}, "endpoint_url");
}

std::string CaBundle() {
  const std::string configured = Setting({"AWS_CA_BUNDLE"}, "ca_bundle");
  return configured.empty() ? SystemCaFile() : configured;
}

}  // namespace limno::aws
