#include "databases/address.h"

#include <gtest/gtest.h>

namespace limno {
namespace {

using namespace databases;

std::string Outcome(std::string_view url, UrlAuthor author = UrlAuthor::kApiCaller) {
  constexpr std::string_view kModes[] = {"disabled", "preferred", "required", "verify-ca", "verify-full"};
  const Result<DatabaseAddress> address = ParseDatabaseUrl(url, author);
  if (!address) return address.error().cause;
  return fmt::format("{} {}:{} {}{} {}s {}s", address->ToString(), address->user, address->password,
                     address->tls ? kModes[std::to_underlying(*address->tls)] : "default", address->ca_file,
                     address->connect_seconds, address->silence_seconds);
}

TEST(DatabaseUrl, IsReadAsDriversWriteIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"jdbc:postgresql://db/shop", "postgresql://db:5432/shop : default 10s 300s"},
      {" postgres://me:p%40s/s@[::1]:7/a%20b\n", "postgresql://[::1]:7/a b me:p@s/s default 10s 300s"},
      {"jdbc:postgresql://db/s?ssl=true&user=a@b&password=c+d", "postgresql://db:5432/s a@b:c+d verify-full 10s 300s"},
      {"postgresql://db?sslmode=verify-full&sslrootcert=system", "postgresql://db:5432/ : verify-full 10s 300s"},
      {"postgresql://db/s?connect_timeout=3&socketTimeout=0", "postgresql://db:5432/s : default 3s 300s"},
      {"jdbc:mysql://db/s?useUnicode=true&amp;useSSL=false", "mysql://db:3306/s : disabled 10s 300s"},
      {"jdbc:mariadb://db/s?sslMode=VERIFY_IDENTITY&socketTimeout=1500", "mysql://db:3306/s : verify-full 10s 2s"},
      {"mysql://db/s?ssl-mode=REQUIRED", "mysql://db:3306/s : required 10s 300s"},
      {"jdbc:oracle:thin:me/secret@db:1521/s", "oracle URLs are not supported"},
      {"jdbc:postgresql:shop", "the database URL names no host"},
      {"shop", "this is no database URL"},
      {"postgresql:///shop", "the database URL must name one host and TCP port"},
      {"postgresql://%2Ftmp/shop", "the database URL must name one host and TCP port"},
      {"postgresql://a,b/shop", "the database URL must name one host and TCP port"},
      {"postgresql://db:65536/shop", "the database URL must name one host and TCP port"},
      {"postgresql://me:12?secret@db/shop", "the database URL has a ? in its user part"},
      {"mysql://db/shop;password=secret", "the database URL's parameters must follow a ?"},
      {"postgresql://db/s?passfile=x", "the URL parameter passfile is not supported"},
      {"postgresql://db/s?sslmode=yes", "the URL's sslmode is unknown"},
      {"mysql://db/s?connectTimeout=-1", "the URL parameter connecttimeout must be a whole number"},
  };
  for (const auto& [url, expected] : cases) EXPECT_EQ(Outcome(url), expected) << url;
}

TEST(DatabaseUrl, OnlyTheOperatorMayNameAFile) {
  constexpr std::string_view kUrl = "mysql://db/s?ssl-ca=/ca.pem";
  EXPECT_EQ(Outcome(kUrl, UrlAuthor::kOperator), "mysql://db:3306/s : verify-ca/ca.pem 10s 300s");
  EXPECT_EQ(Outcome(kUrl), "the URL parameter sslca names a local file, which a connection may not");
}

}  // namespace
}  // namespace limno
