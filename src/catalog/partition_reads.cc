#include "catalog/partition_reads.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/digest.h"
#include "base/text.h"
#include "catalog/errors.h"
#include "catalog/paging.h"
#include "catalog/partition_filter.h"
#include "catalog/partition_indexes.h"
#include "catalog/partition_rows.h"

namespace limno::catalog {
namespace {

// A page ends early past this size, which only tables of thousands of columns reach.
constexpr std::size_t kMaxPageBytes = 64 << 20;

// Partitions that are read through a link carry the link's names: Trino refuses any but those that it asked for.
Result<Table> TableAsNamed(Session& session, const Json& request) {
  Table table = TRY(ResolveTable(session, request));
  table.database = ToLower(request["DatabaseName"].text());
  table.name = ToLower(request["TableName"].text());
  return table;
}

// Where the partitions are looked for: in their own order, or in an index's.
struct Route {
  const PartitionIndex* index = nullptr;
  std::int64_t id = 0;
  PartitionFilter::Plan plan;
};

// A listing that has begun keeps the route of its token, even if a better index has appeared since.
Result<Route> ChooseRoute(const Table& table, const PartitionFilter& filter, std::optional<std::int64_t> begun) {
  Route best{.id = table.partitions_id, .plan = filter.PlanForOwnOrder()};
  for (const PartitionIndex& index : table.indexes) {
    if (!HoldsEntries(index) || (begun && *begun != index.id)) continue;
    Route route{.index = &index, .id = index.id, .plan = filter.PlanFor(index.keys)};
    if (begun || route.plan.selectivity > best.plan.selectivity) best = std::move(route);
  }
  if (begun && *begun != best.id) {
    return Fail(ErrorKind::kInvalidInput, "Invalid NextToken: the table, its keys or its indexes have changed");
  }
  return best;
}

// Segments split by a hash of the values, so that a concurrent write cannot move a partition to another.
struct Segment {
  std::uint64_t number = 0;
  std::uint64_t total = 1;

  [[nodiscard]] bool Holds(std::string_view key) const { return total == 1 || Hash(key) % total == number; }
};

// The partitions of one reply, as JSON text.
class PartitionPage {
 public:
  PartitionPage(Session& session, const Table& table, bool with_columns)
      : session_(session), table_(table), rows_(session, table), with_columns_(with_columns) {}

  [[nodiscard]] bool is_full() const { return items_.size() > kMaxPageBytes; }

  Result<> Add(std::string_view row) { return rows_.Render(row, with_columns_, items_ += ','); }

  // Adds those of the keys' partitions that exist. Returns how many keys were dealt with before the page was full.
  Result<std::size_t> Fetch(std::span<const std::string> keys) {
    auto next = keys.begin();
    bool has_room = true;
    TRY(session_.store.GetMany(table_.partitions(), keys, [&](auto key, auto row) -> Result<bool> {
      TRY(Add(row));
      next = std::find(next, keys.end(), key) + 1;
      return has_room = !is_full();
    }));
    return has_room ? keys.size() : static_cast<std::size_t>(next - keys.begin());
  }

  Json ToReply() && {
    if (items_.empty()) return Reply("Partitions", Json::Array{});
    items_.front() = '[';
    return Reply("Partitions", Json::Raw(std::move(items_ += ']')));
  }

 private:
  Session& session_;
  const Table& table_;
  PartitionRows rows_;
  bool with_columns_;
  std::string items_;
};

}  // namespace

Failure NoSuchPartition() { return Fail(ErrorKind::kNotFound, "Cannot find partition."); }

Result<Json> GetPartition(Session& session, Json& request) {
  const Table table = TRY(TableAsNamed(session, request));
  const std::string key = EncodePartitionKey(table.keys, request["PartitionValues"].texts());
  const auto row = TRY(session.store.Get(table.partitions(), key));
  if (!row) return NoSuchPartition();
  std::string text;
  TRY(PartitionRows(session, table).Render(*row, true, text));
  return Reply("Partition", Json::Raw(std::move(text)));
}

Result<Json> BatchGetPartition(Session& session, Json& request) {
  const Table table = TRY(TableAsNamed(session, request));
  const Json::Array& wanted = request["PartitionsToGet"].items();
  std::vector<std::string> keys;
  for (const Json& one : wanted) keys.push_back(EncodePartitionKey(table.keys, one["Values"].texts()));
  PartitionPage page(session, table, true);
  const auto unprocessed = std::span(wanted).subspan(TRY(page.Fetch(keys)));
  Json reply = std::move(page).ToReply();
  reply.Set("UnprocessedKeys", Json::Array(unprocessed.begin(), unprocessed.end()));
  return reply;
}

Result<Json> GetPartitions(Session& session, Json& request) {
  const Table table = TRY(TableAsNamed(session, request));
  const PartitionFilter filter = TRY(PartitionFilter::Parse(request["Expression"].text(), table.keys));
  const Segment segment{.number = static_cast<std::uint64_t>(request["Segment"]["SegmentNumber"].integer()),
                        .total = static_cast<std::uint64_t>(request["Segment"]["TotalSegments"].integer(1))};
  if (segment.number >= segment.total)
    return Fail(ErrorKind::kInvalidInput, "SegmentNumber must be below TotalSegments");

  const auto position = TRY(PagePosition(request));
  ByteReader token(position ? *position : std::string_view());
  const auto begun = position ? std::optional(static_cast<std::int64_t>(token.Varint())) : std::nullopt;
  Route route = TRY(ChooseRoute(table, filter, begun));

  PartitionPage page(session, table, !request["ExcludeColumnSchema"].boolean());
  std::int64_t room = request["MaxResults"].integer(1000);
  std::vector<std::string> entries;  // The matches in an index, whose rows are fetched together.
  std::optional<std::string> next;   // The first match that did not fit.
  const RowVisitor visit = [&](std::string_view entry, std::string_view row) -> Result<bool> {
    const std::string_view key = route.index != nullptr ? PartitionKeyOfEntry(*route.index, entry) : entry;
    if (!segment.Holds(key) || !TRY(filter.Matches(key))) return true;
    if (room-- == 0 || page.is_full()) {
      next = entry;
      return false;
    }
    if (route.index != nullptr) {
      entries.emplace_back(entry);
    } else {
      TRY(page.Add(row));
    }
    return true;
  };
  for (KeyRange& range : route.plan.ranges) {
    if (range.from < token.rest()) range.from = token.rest();
    if (next || range.end <= range.from) continue;
    TRY(session.store.Scan(route.index != nullptr ? route.index->entries() : table.partitions(), range,
                           Order::kAscending, visit));
  }

  std::vector<std::string> keys;
  for (const std::string& entry : entries) keys.emplace_back(PartitionKeyOfEntry(*route.index, entry));
  if (const std::size_t fetched = TRY(page.Fetch(keys)); fetched < keys.size()) next = entries[fetched];

  Json reply = std::move(page).ToReply();
  if (next) {
    std::string next_position;
    AppendVarint(next_position, static_cast<std::uint64_t>(route.id));
    reply.Set("NextToken", PageToken(next_position + *next));
  }
  return reply;
}

}  // namespace limno::catalog
