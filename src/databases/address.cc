#include "databases/address.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace limno::databases {
namespace {

using enum ErrorKind;
using Settings = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view kUrlForm =
    "write postgresql://HOST:PORT/DATABASE or mysql://HOST:PORT/DATABASE, with special characters percent-encoded";

constexpr std::pair<std::string_view, TlsMode> kTlsModes[] = {
    {"disable", TlsMode::kDisabled},      {"disabled", TlsMode::kDisabled},        {"allow", TlsMode::kPreferred},
    {"prefer", TlsMode::kPreferred},      {"preferred", TlsMode::kPreferred},      {"require", TlsMode::kRequired},
    {"required", TlsMode::kRequired},     {"trust", TlsMode::kRequired},           {"verifyca", TlsMode::kVerifyCa},
    {"verifyfull", TlsMode::kVerifyFull}, {"verifyidentity", TlsMode::kVerifyFull}};

constexpr std::string_view kCaFileSettings[] = {"sslrootcert", "sslca", "serversslcert"};

// To pass over one of these would connect in another way than the URL says.
constexpr std::string_view kRefusedSettings[] = {"host",
                                                 "hostaddr",
                                                 "socket",
                                                 "unixsocket",
                                                 "localsocket",
                                                 "socketfactory",
                                                 "passfile",
                                                 "service",
                                                 "sslcert",
                                                 "sslkey",
                                                 "sslcrl",
                                                 "keystore",
                                                 "truststore",
                                                 "clientcertificatekeystoreurl",
                                                 "trustcertificatekeystoreurl"};

// The drivers spell one thing as sslmode, sslMode and ssl-mode.
std::string Folded(std::string_view name) {
  std::string folded = ToLower(name);
  std::erase_if(folded, [](char c) { return c == '-' || c == '_'; });
  return folded;
}

// Removes and returns what stands before the first separator, or everything.
std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

Result<Engine> TakeEngine(std::string_view& url) {
  std::string scheme = ToLower(TakeUntil(url, ':'));
  if (scheme == "jdbc") scheme = ToLower(TakeUntil(url, ':'));
  const bool is_postgresql = scheme == "postgresql" || scheme == "postgres";
  if (is_postgresql || scheme == "mysql" || scheme == "mariadb") {
    if (!url.starts_with("//")) return Fail(kInvalidInput, "the database URL names no host").Fix(kUrlForm);
    url.remove_prefix(2);
    return is_postgresql ? Engine::kPostgresql : Engine::kMysql;
  }
  if (url.empty() || !std::ranges::all_of(scheme, [](char c) { return IsLetter(c) || IsDigit(c); })) {
    return Fail(kInvalidInput, "this is no database URL").Fix(kUrlForm);
  }
  return Fail(kUnsupported, "{} URLs are not supported", scheme).Fix("give the URL of a PostgreSQL or MySQL database");
}

Result<> ReadHostAndPort(std::string_view text, DatabaseAddress& address) {
  const bool is_ipv6 = text.starts_with('[');
  address.host = is_ipv6 ? TakeUntil(text, ']').substr(1) : TakeUntil(text, ':');
  if (is_ipv6 && text.starts_with(':')) text.remove_prefix(1);
  const auto is_allowed = [](char c) { return IsLetter(c) || IsDigit(c) || std::string_view("._-:").contains(c); };
  const auto usual_port = static_cast<std::uint16_t>(address.engine == Engine::kPostgresql ? 5432 : 3306);
  address.port = text.empty() ? usual_port : ParseNumber<std::uint16_t>(text).value_or(0);
  if (address.host.empty() || !std::ranges::all_of(address.host, is_allowed) || address.port == 0) {
    return Fail(kInvalidInput, "the database URL must name one host and TCP port").Fix(kUrlForm);
  }
  return {};
}

Result<Settings> ReadSettings(std::string_view query) {
  Settings settings;
  // A URL that is copied out of hive-site.xml has its ampersands escaped.
  const std::string unescaped = ReplaceAll(query, "&amp;", "&");
  for (std::string_view setting : Split(unescaped, '&')) {
    const std::string name = Folded(TakeUntil(setting, '='));
    if (name.contains('@')) return Fail(kInvalidInput, "the database URL has a ? in its user part").Fix(kUrlForm);
    if (std::ranges::contains(kRefusedSettings, name)) {
      return Fail(kUnsupported, "the URL parameter {} is not supported", name)
          .Fix("remove it: Limno connects over TCP, with a user name and a password");
    }
    settings[name] = PercentDecode(setting);
  }
  return settings;
}

Result<> ReadTls(const Settings& settings, DatabaseAddress& address) {
  const auto says = [&](std::string_view name, std::string_view value) {
    const auto setting = settings.find(name);
    return setting != settings.end() && EqualsIgnoringCase(setting->second, value);
  };
  if (const auto given = settings.find("sslmode"); given != settings.end()) {
    const auto* mode = std::ranges::find(kTlsModes, Folded(given->second), [](const auto& it) { return it.first; });
    if (mode == std::end(kTlsModes)) {
      return Fail(kInvalidInput, "the URL's sslmode is unknown")
          .Fix("use disable, prefer, require, verify-ca or verify-full");
    }
    address.tls = mode->second;
  } else if (says("ssl", "false") || says("usessl", "false")) {
    address.tls = TlsMode::kDisabled;
  } else if (says("ssl", "true") || says("ssl", "") || says("verifyservercertificate", "true")) {
    address.tls = TlsMode::kVerifyFull;
  } else if (says("usessl", "true") || says("requiressl", "true")) {
    address.tls = TlsMode::kRequired;
  }
  for (const std::string_view name : kCaFileSettings) {
    const auto file = settings.find(name);
    if (file == settings.end()) continue;
    if (file->second != "system") address.ca_file = file->second;
    if (!address.ca_file.empty() && address.author != UrlAuthor::kOperator) {
      return Fail(kAccessDenied, "the URL parameter {} names a local file, which a connection may not", name)
          .Fix("remove it, and run Limno with the authority's certificate in the file that SSL_CERT_FILE names");
    }
    if (address.tls.value_or(TlsMode::kRequired) == TlsMode::kRequired) address.tls = TlsMode::kVerifyCa;
  }
  return {};
}

// PostgreSQL's drivers count seconds and MySQL's milliseconds. Their 0, for no limit, leaves ours in place.
Result<> ReadTimeout(const Settings& settings, std::string_view name, Engine engine, unsigned& seconds) {
  constexpr std::uint64_t kMaxSeconds = 3600;
  const auto setting = settings.find(name);
  if (setting == settings.end()) return {};
  const std::optional<std::uint64_t> number = ParseNumber<std::uint32_t>(setting->second);
  if (!number) return Fail(kInvalidInput, "the URL parameter {} must be a whole number", name);
  const std::uint64_t given = engine == Engine::kMysql ? (*number + 999) / 1000 : *number;
  if (given > 0) seconds = static_cast<unsigned>(std::min(given, kMaxSeconds));
  return {};
}

}  // namespace

std::string_view EngineName(Engine engine) { return engine == Engine::kPostgresql ? "postgresql" : "mysql"; }

std::string DatabaseAddress::ToString() const {
  return fmt::format("{}://{}:{}/{}", EngineName(engine), host.contains(':') ? '[' + host + ']' : host, port, database);
}

Result<DatabaseAddress> ParseDatabaseUrl(std::string_view url, UrlAuthor author) {
  url = Trim(url);
  const Engine engine = TRY(TakeEngine(url));
  DatabaseAddress address{.engine = engine, .author = author};
  std::string_view place = TakeUntil(url, '?');
  if (const std::size_t at = place.rfind('@'); at != std::string_view::npos) {
    std::string_view credentials = place.substr(0, at);
    address.user = PercentDecode(TakeUntil(credentials, ':'));
    address.password = PercentDecode(credentials);
    place.remove_prefix(at + 1);
  }
  TRY(ReadHostAndPort(TakeUntil(place, '/'), address));
  if (place.contains('=')) return Fail(kInvalidInput, "the database URL's parameters must follow a ?").Fix(kUrlForm);
  address.database = PercentDecode(place);

  const Settings settings = TRY(ReadSettings(url));
  for (const auto& [name, value] : settings) {
    if (name == "user") address.user = value;
    if (name == "password") address.password = value;
    if (name == "currentschema") address.schema = value;
  }
  TRY(ReadTls(settings, address));
  TRY(ReadTimeout(settings, "connecttimeout", address.engine, address.connect_seconds));
  TRY(ReadTimeout(settings, "sockettimeout", address.engine, address.silence_seconds));
  return address;
}

}  // namespace limno::databases
