// The store, in the SQL that SQLite and PostgreSQL share.

#include <map>
#include <mutex>
#include <ranges>
#include <semaphore>
#include <vector>

#include "base/bytes.h"
#include "base/text.h"
#include "store/migrations.h"
#include "store/sql_connection.h"

namespace limno::store {
namespace {

constexpr int kMaxConnections = 24;

struct Statements {
  explicit Statements(std::string_view table) {
    const std::string select = fmt::format("SELECT key, value FROM {} WHERE owner = $1 AND ", table);
    const std::string add = fmt::format("INSERT INTO {} VALUES ($1, $2, $3) ON CONFLICT (owner, key) DO ", table);
    const std::string remove = fmt::format("DELETE FROM {} WHERE owner = $1 AND ", table);
    get = select + "key = $2";
    get_many = fmt::format(
        "SELECT wanted.key, found.value FROM unnest($2::bytea[]) WITH ORDINALITY AS wanted (key, place),"
        " LATERAL (SELECT value FROM {} WHERE owner = $1 AND key = wanted.key LIMIT 1) AS found ORDER BY place",
        table);
    scan_up = select + "key >= $2 AND key < $3 ORDER BY key LIMIT $4";
    scan_down = select + "key >= $2 AND key < $3 ORDER BY key DESC LIMIT $4";
    put = add + "UPDATE SET value = excluded.value";
    put_many = fmt::format(
        "INSERT INTO {} SELECT $1::bigint, * FROM unnest($2::bytea[], $3::bytea[])"
        " ON CONFLICT (owner, key) DO UPDATE SET value = excluded.value",
        table);
    insert = add + "NOTHING";
    erase = remove + "key = $2";
    erase_range = remove + "key >= $2 AND key < $3";
  }

  std::string get, scan_up, scan_down, put, insert, erase, erase_range;
  std::string get_many, put_many;  // For PostgreSQL only.
};

const Statements& For(catalog::Shelf shelf) {
  static const auto kAll = [] {
    std::vector<Statements> all;
    for (int space = 0; space <= static_cast<int>(catalog::Space::kCrawlMemory); ++space)
      all.emplace_back(TableOf(catalog::Space(space)));
    return all;
  }();
  return kAll[static_cast<std::size_t>(shelf.space)];
}

// Above every key: they start with text, a tag or a number below 2^63, or are a hash of eight bytes.
std::string_view EndOf(const catalog::KeyRange& range) {
  return range.end ? *range.end : std::string_view("\xff\xff\xff\xff\xff\xff\xff\xff\xff");
}

// PostgreSQL's binary form of a bytea[]: one dimension, no nulls, the type's id, the length, the first index.
std::string ByteaArray(std::ranges::sized_range auto items) {
  std::string array;
  const auto append = [&](std::size_t number) { array += SortableBytes(number).substr(4); };
  for (const std::size_t field : {1UZ, 0UZ, 17UZ, items.size(), 1UZ}) append(field);
  for (const std::string& item : items) {
    append(item.size());
    array += item;
  }
  return array;
}

class SqlTransaction : public catalog::Transaction {
 public:
  SqlTransaction(SqlConnection& connection, bool streams_rows) : connection_(connection), streams_rows_(streams_rows) {}

  Result<std::optional<std::string>> Get(catalog::Shelf shelf, std::string_view key) override {
    std::optional<std::string> found;
    TRY(connection_.Run(For(shelf).get, {shelf.owner, key}, [&](std::string_view, std::string_view value) {
      found = value;
      return Result<bool>(false);
    }));
    return found;
  }

  Result<> GetMany(catalog::Shelf shelf, std::span<const std::string> keys, const catalog::RowVisitor& visit) override {
    if (!streams_rows_) {
      if (!keys.empty()) TRY(connection_.Run(For(shelf).get_many, {shelf.owner, ByteaArray(keys)}, visit));
      return {};
    }
    for (const std::string& key : keys) {
      const auto row = TRY(Get(shelf, key));
      if (row && !TRY(visit(key, *row))) break;
    }
    return {};
  }

  Result<> Scan(catalog::Shelf shelf, const catalog::KeyRange& range, catalog::Order order,
                const catalog::RowVisitor& visit) override {
    const std::string& sql = order == catalog::Order::kAscending ? For(shelf).scan_up : For(shelf).scan_down;
    if (streams_rows_) {
      TRY(connection_.Run(sql, {shelf.owner, range.from, EndOf(range), -1}, visit));
      return {};
    }
    // Most scans stop early, so batches start small.
    catalog::KeyRange rest = range;
    for (std::int64_t batch = 128;; batch = std::min<std::int64_t>(batch * 4, 2048)) {
      std::int64_t rows = 0;
      bool more = false;
      std::string last;
      TRY(connection_.Run(sql, {shelf.owner, rest.from, EndOf(rest), batch}, [&](auto key, auto value) -> Result<bool> {
        if (++rows == batch) last = key;
        return more = TRY(visit(key, value));
      }));
      if (!more || rows < batch) return {};
      if (order == catalog::Order::kAscending) rest.from = catalog::KeyRange::After(last).from;
      if (order == catalog::Order::kDescending) rest.end = last;
    }
  }

  Result<> Put(catalog::Shelf shelf, std::string_view key, std::string_view value) override {
    TRY(connection_.Run(For(shelf).put, {shelf.owner, key, value}));
    return {};
  }

  Result<bool> Insert(catalog::Shelf shelf, std::string_view key, std::string_view value) override {
    return TRY(connection_.Run(For(shelf).insert, {shelf.owner, key, value})) > 0;
  }

  Result<bool> Erase(catalog::Shelf shelf, std::string_view key) override {
    return TRY(connection_.Run(For(shelf).erase, {shelf.owner, key})) > 0;
  }

  Result<> EraseRange(catalog::Shelf shelf, const catalog::KeyRange& range) override {
    TRY(connection_.Run(For(shelf).erase_range, {shelf.owner, range.from, EndOf(range)}));
    return {};
  }

  Result<std::int64_t> NextId() override {
    constexpr catalog::Shelf kCounters{catalog::Space::kDefinitions};
    const std::int64_t id = ParseNumber(TRY(Get(kCounters, "last id")).value_or("0")).value_or(0) + 1;
    TRY(Put(kCounters, "last id", std::to_string(id)));
    return id;
  }

 protected:
  [[nodiscard]] SqlConnection& connection() const { return connection_; }

 private:
  SqlConnection& connection_;
  bool streams_rows_;
};

// For a database that is a round trip away: rows are held back, and sent many at a time. Since this is the only
// writer, a range of keys that was found free stays free, and inserts into it need not ask again.
class BatchingTransaction final : public SqlTransaction {
 public:
  explicit BatchingTransaction(SqlConnection& connection) : SqlTransaction(connection, false) {}

  Result<std::optional<std::string>> Get(catalog::Shelf shelf, std::string_view key) override {
    if (const auto batch = batches_.find({shelf.space, shelf.owner}); batch != batches_.end()) {
      if (const auto row = batch->second.rows.find(key); row != batch->second.rows.end()) return row->second;
    }
    return SqlTransaction::Get(shelf, key);
  }

  Result<> GetMany(catalog::Shelf shelf, std::span<const std::string> keys, const catalog::RowVisitor& visit) override {
    TRY(Send(shelf));
    return SqlTransaction::GetMany(shelf, keys, visit);
  }

  Result<> Scan(catalog::Shelf shelf, const catalog::KeyRange& range, catalog::Order order,
                const catalog::RowVisitor& visit) override {
    TRY(Send(shelf));
    return SqlTransaction::Scan(shelf, range, order, visit);
  }

  Result<> Put(catalog::Shelf shelf, std::string_view key, std::string_view value) override {
    batches_[{shelf.space, shelf.owner}].rows.insert_or_assign(std::string(key), value);
    bytes_ += key.size() + value.size() + kRowOverhead;
    return bytes_ < kMaxBytes ? Result<>() : SendAll();
  }

  Result<bool> Insert(catalog::Shelf shelf, std::string_view key, std::string_view value) override {
    Batch& batch = batches_[{shelf.space, shelf.owner}];
    if (batch.rows.contains(key)) return false;
    if (key < batch.free.from || key >= EndOf(batch.free)) {
      catalog::KeyRange free{.from = std::string(key)};
      TRY(connection().Run(For(shelf).scan_up, {shelf.owner, key, EndOf({}), 1}, [&](std::string_view next, auto) {
        free.end = next;
        return Result<bool>(false);
      }));
      if (free.end == key) return false;
      batch.free = std::move(free);
    }
    TRY(Put(shelf, key, value));
    return true;
  }

  Result<bool> Erase(catalog::Shelf shelf, std::string_view key) override {
    TRY(Send(shelf));
    return SqlTransaction::Erase(shelf, key);
  }

  Result<> EraseRange(catalog::Shelf shelf, const catalog::KeyRange& range) override {
    TRY(Send(shelf));
    return SqlTransaction::EraseRange(shelf, range);
  }

  Result<> SendAll() {
    while (!batches_.empty()) TRY(Send({batches_.begin()->first.first, batches_.begin()->first.second}));
    bytes_ = 0;
    return {};
  }

 private:
  static constexpr std::size_t kMaxBytes = 4 << 20;
  static constexpr std::size_t kRowOverhead = 128;

  struct Batch {
    std::map<std::string, std::string, std::less<>> rows;
    catalog::KeyRange free{.end = ""};  // The database has no row in it.
  };

  Result<> Send(catalog::Shelf shelf) {
    const auto batch = batches_.extract({shelf.space, shelf.owner});
    if (batch.empty() || batch.mapped().rows.empty()) return {};
    const auto& rows = batch.mapped().rows;
    TRY(connection().Run(For(shelf).put_many,
                         {shelf.owner, ByteaArray(std::views::keys(rows)), ByteaArray(std::views::values(rows))}));
    return {};
  }

  std::map<std::pair<catalog::Space, std::int64_t>, Batch> batches_;
  std::size_t bytes_ = 0;
};

class SqlStore final : public catalog::Store {
 public:
  SqlStore(SqlBackend backend, std::unique_ptr<SqlConnection> first) : backend_(std::move(backend)) {
    idle_.push_back(std::move(first));
  }

  Result<> Transact(catalog::Access access, const std::function<Result<>(catalog::Transaction&)>& work) override {
    // Writers queue here, without a connection: waiting in the database polls, and would starve some.
    std::unique_lock writer(writer_mutex_, std::defer_lock);
    if (access == catalog::Access::kWrite) writer.lock();
    slots_.acquire();
    const auto release = [](auto* slots) { slots->release(); };
    const std::unique_ptr<decltype(slots_), decltype(release)> slot(&slots_);

    static const std::string kCommit = "COMMIT";
    std::unique_ptr<SqlConnection> connection = TRY(Begin(access));
    Result<> result;
    if (access == catalog::Access::kWrite && !backend_.streams_rows) {
      BatchingTransaction transaction(*connection);
      result = work(transaction).and_then([&] { return transaction.SendAll(); });
    } else {
      SqlTransaction transaction(*connection, backend_.streams_rows);
      result = work(transaction);
    }
    if (Result<> whole = connection->CheckSnapshot(); !whole) result = std::move(whole);
    if (result) result = connection->Run(kCommit, {}).transform([](std::int64_t) {});
    // A connection that cannot even roll back is broken, and is not used again.
    if (result || connection->Execute("ROLLBACK")) {
      const std::scoped_lock lock(idle_mutex_);
      idle_.push_back(std::move(connection));
    }
    return result;
  }

 private:
  Result<std::unique_ptr<SqlConnection>> Begin(catalog::Access access) {
    if (std::unique_ptr<SqlConnection> connection = TakeIdle(); connection && connection->Begin(access))
      return connection;
    // There was none, or it has died while idle, as when the database restarts.
    std::unique_ptr<SqlConnection> connection = TRY(backend_.connect());
    TRY(connection->Begin(access));
    return connection;
  }

  std::unique_ptr<SqlConnection> TakeIdle() {
    const std::scoped_lock lock(idle_mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<SqlConnection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  SqlBackend backend_;
  std::mutex writer_mutex_;
  std::counting_semaphore<kMaxConnections> slots_{kMaxConnections};
  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<SqlConnection>> idle_;
};

}  // namespace

Result<std::unique_ptr<catalog::Store>> OpenSqlStore(SqlBackend backend) {
  std::unique_ptr<SqlConnection> connection = TRY(backend.connect());
  TRY(Migrate(backend, *connection));
  return std::make_unique<SqlStore>(std::move(backend), std::move(connection));
}

}  // namespace limno::store
