#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "catalog/definitions.h"

// Every clean copy is on record from before its first file until after its last, so that none is left behind by a
// dropped table or a killed crawl, and so that a catalog never deletes the copies of another.
namespace limno::crawl {

enum class CopyState : std::uint8_t {
  kWriting,
  kServing,
  kReleased,  // No table will be served from it again.
};
constexpr auto NamesOf(CopyState /*any*/) {
  return std::to_array<std::string_view>({"writing", "serving", "released"});
}

struct CopyRecord {
  std::string source;  // The place of its table.
  std::string root;
  std::string database;  // Where the table was when it was last crawled.
  CopyState state = CopyState::kWriting;
  Millis since = 0;

  bool operator==(const CopyRecord&) const = default;

  static constexpr auto Members() {
    return std::tuple{Required("Source", &CopyRecord::source), Required("Root", &CopyRecord::root),
                      Required("Database", &CopyRecord::database), Required("State", &CopyRecord::state),
                      Required("Since", &CopyRecord::since)};
  }
};

class CopyRecords {
 public:
  explicit CopyRecords(catalog::Transaction& store) : records_(store, catalog::DefinitionKind::kFact) {}

  [[nodiscard]] Result<std::optional<CopyRecord>> Find(std::string_view source, std::string_view root) const;
  // Those whose source starts so, and perhaps a few more.
  [[nodiscard]] Result<std::vector<CopyRecord>> Below(std::string_view start) const;
  Result<> Put(const CopyRecord& record);
  Result<> Erase(const CopyRecord& record);

 private:
  catalog::Definitions<CopyRecord> records_;
};

}  // namespace limno::crawl
