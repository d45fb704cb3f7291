#include "databases/sql_reader.h"

#include <algorithm>

#include "base/text.h"
#include "databases/engines.h"

namespace limno::databases {

std::string_view SqlRow::text(std::string_view column) const {
  const auto name = std::ranges::find(names, column);
  return name == names.end() ? "" : cells[static_cast<std::size_t>(name - names.begin())];
}

std::optional<std::int64_t> SqlRow::integer(std::string_view column) const { return ParseNumber(text(column)); }

// PostgreSQL's boolean, and MySQL's TINYINT(1) and BIT(1).
bool SqlRow::flag(std::string_view column) const {
  const std::string_view cell = text(column);
  return cell == "t" || cell == "1" || cell == "\x01";
}

Result<std::unique_ptr<SqlReader>> OpenSqlReader(const DatabaseAddress& address) {
  for (const std::string* text :
       {&address.database, &address.schema, &address.user, &address.password, &address.ca_file}) {
    if (text->contains('\0')) return Fail(ErrorKind::kInvalidInput, "a name or password holds a NUL character");
  }
  // Without one, both libraries would log in under the name of this process's owner.
  if (address.user.empty() && address.author != UrlAuthor::kOperator) {
    return Fail(ErrorKind::kInvalidInput, "no user name is given").Fix("set the connection's USERNAME");
  }
  return address.engine == Engine::kPostgresql ? OpenPostgresqlReader(address) : OpenMysqlReader(address);
}

}  // namespace limno::databases
