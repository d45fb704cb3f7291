#include <dlfcn.h>
#include <mariadb/mysql.h>

#include <span>

#include "base/authorities.h"
#include "base/handle.h"
#include "base/text.h"
#include "databases/engines.h"

namespace limno::databases {
namespace {

// The server chooses how to log in. These ways neither prompt on our terminal nor use this machine's Kerberos tickets.
constexpr const char* kPasswordPlugins =
    "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec";

// The library gives its callback only a type that its headers keep private.
thread_local MYSQL* being_opened = nullptr;

// The handshake has already noted what is wrong with the certificate, and the login would fail on that note.
int AcceptAnyCertificate(void* /*tls*/, unsigned /*checks*/) {
  being_opened->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  return 0;
}

// MySQL 8's login is a plugin. The library's own idea of where those lie is wrong once an installation has moved.
std::string PluginFolder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&mysql_init), &library);
  const std::string_view path = library.dli_fname;
  return fmt::format("{}plugin", path.substr(0, path.rfind('/') + 1));
}

MYSQL* NewConnection() {
  // The library sets itself up on first use, but not safely for threads.
  [[maybe_unused]] static const int kSetUp = mysql_library_init(0, nullptr, nullptr);
  return mysql_init(nullptr);
}

class MysqlReader final : public SqlReader {
 public:
  explicit MysqlReader(const DatabaseAddress& address) : name_(address.ToString()), connection_(NewConnection()) {}

  Result<> Begin(const DatabaseAddress& address) {
    const unsigned tcp = MYSQL_PROTOCOL_TCP;  // Or "localhost" would mean a Unix socket.
    const unsigned never = 0;
    Set(MYSQL_OPT_PROTOCOL, &tcp);
    Set(MYSQL_OPT_LOCAL_INFILE, &never);
    Set(MYSQL_PLUGIN_DIR, PluginFolder().c_str());
    Set(MARIADB_OPT_RESTRICTED_AUTH, kPasswordPlugins);
    Set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
    Set(MYSQL_OPT_CONNECT_TIMEOUT, &address.connect_seconds);
    Set(MYSQL_OPT_READ_TIMEOUT, &address.silence_seconds);
    Set(MYSQL_OPT_WRITE_TIMEOUT, &address.silence_seconds);
    SetTls(address.tls.value_or(TlsMode::kPreferred), address.ca_file);
    // Given no password at all, the library takes MYSQL_PWD.
    const bool asks_environment = address.password.empty() && address.author == UrlAuthor::kOperator;
    if (mysql_real_connect(connection_.get(), address.host.c_str(), address.user.c_str(),
                           asks_environment ? nullptr : address.password.c_str(), address.database.c_str(),
                           address.port, nullptr, 0) == nullptr) {
      return LastError().Fix(kConnectRemedy);
    }
    TRY(Execute("SET SESSION sql_mode = 'ANSI_QUOTES', sql_select_limit = 18446744073709551615"));
    TRY(Execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
    return Execute("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
  }

  Result<> Query(const std::string& sql, const Visitor& visit) override {
    if (mysql_real_query(connection_.get(), sql.data(), sql.size()) != 0) return LastError();
    const Handle<MYSQL_RES, mysql_free_result> reply(mysql_use_result(connection_.get()));
    if (reply) VisitRows(reply.get(), visit);
    if (mysql_errno(connection_.get()) != 0) return LastError();
    return {};
  }

 private:
  void Set(mysql_option option, const void* value) { mysql_options(connection_.get(), option, value); }

  // The library falls back to plain text unless it is told to verify, so to insist on TLS is to verify leniently.
  void SetTls(TlsMode mode, const std::string& ca_file) {
    const auto offers = static_cast<my_bool>(mode >= TlsMode::kPreferred);
    const auto insists = static_cast<my_bool>(mode >= TlsMode::kRequired);
    Set(MYSQL_OPT_SSL_ENFORCE, &offers);
    Set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &insists);
    if (mode >= TlsMode::kVerifyCa) {
      Set(MYSQL_OPT_SSL_CA, (ca_file.empty() ? SystemCaFile() : ca_file).c_str());
    } else {
      being_opened = connection_.get();
      mysql_optionsv(connection_.get(), MARIADB_OPT_TLS_VERIFICATION_CALLBACK, &AcceptAnyCertificate);
    }
  }

  static void VisitRows(MYSQL_RES* reply, const Visitor& visit) {
    SqlRow row;
    for (const MYSQL_FIELD& field : std::span(mysql_fetch_fields(reply), mysql_num_fields(reply))) {
      row.names.emplace_back(field.name);
    }
    while (const char* const* cells = mysql_fetch_row(reply)) {
      const auto* lengths = mysql_fetch_lengths(reply);
      row.cells.clear();
      for (std::size_t i = 0; i < row.names.size(); ++i) row.cells.emplace_back(cells[i], lengths[i]);
      visit(row);
    }
  }

  Failure LastError() const { return Fail(ErrorKind::kUnavailable, "{}", mysql_error(connection_.get())).About(name_); }

  std::string name_;
  Handle<MYSQL, mysql_close> connection_;
};

}  // namespace

Result<std::unique_ptr<SqlReader>> OpenMysqlReader(const DatabaseAddress& address) {
  auto reader = std::make_unique<MysqlReader>(address);
  TRY(reader->Begin(address));
  return reader;
}

}  // namespace limno::databases
