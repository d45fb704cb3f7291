// The contract in catalog/store.h, for each back end. PostgreSQL's turn needs LIMNO_TEST_POSTGRES, the URL of a
// database that may be overwritten; tests/integration/faults starts one.

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "base/digest.h"
#include "base/text.h"
#include "store/stores.h"
#include "support/results.h"

namespace limno {
namespace {

using namespace catalog;
using namespace store;

using Rows = std::vector<std::pair<std::string, std::string>>;
using Model = std::map<std::string, std::string>;

Rows Scanned(Transaction& store, Shelf shelf, const KeyRange& range = {}, Order order = Order::kAscending,
             std::size_t limit = SIZE_MAX) {
  Rows rows;
  EXPECT_TRUE(store.Scan(shelf, range, order, [&](std::string_view key, std::string_view value) -> Result<bool> {
    rows.emplace_back(key, value);
    return rows.size() < limit;
  }));
  return rows;
}

Result<> Transact(Store& store, Access access, const std::function<void(Transaction&)>& work) {
  return store.Transact(access, [&](Transaction& transaction) {
    work(transaction);
    return Result<>();
  });
}

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "postgres" && url_.empty()) GTEST_SKIP() << "LIMNO_TEST_POSTGRES is not set";
    std::filesystem::create_directory(folder_);
    store_ = Open();
    Write([&](Transaction& store) { shelf_.owner = Must(store.NextId()); });
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::unique_ptr<Store> Open() {
    return Must(GetParam() == "postgres" ? OpenPostgresStore(url_) : OpenSqliteStore(folder_ + "/limno.db"));
  }

  void Write(const std::function<void(Transaction&)>& work) { ASSERT_TRUE(Transact(*store_, Access::kWrite, work)); }
  void Read(const std::function<void(Transaction&)>& work) { ASSERT_TRUE(Transact(*store_, Access::kRead, work)); }

  std::string url_ = Environment("LIMNO_TEST_POSTGRES");
  std::string folder_ = testing::TempDir() + RandomUuid();
  std::unique_ptr<Store> store_;
  Shelf shelf_{Space::kPartitions};
};

// Does one random thing to both, and compares their answers.
void Step(Transaction& store, Shelf shelf, Model& model, std::mt19937& random) {
  const auto bytes = [&] {
    constexpr std::string_view kAwkward("\0a'\x80\xff", 5);
    std::string text(random() % 4, 0);
    for (char& byte : text) byte = kAwkward[random() % kAwkward.size()];
    return text;
  };
  const std::string key = bytes();
  const std::string value = bytes();
  const KeyRange range = random() % 2 == 0 ? KeyRange::Prefix(key) : KeyRange{key, std::max(key, value)};
  const auto first = model.lower_bound(range.from);
  const auto last = range.end ? model.lower_bound(*range.end) : model.end();
  const auto choice = random() % 40;
  if (choice < 10) {
    ASSERT_TRUE(store.Put(shelf, key, value));
    model[key] = value;
  } else if (choice < 24) {
    ASSERT_EQ(Must(store.Insert(shelf, key, value)), model.emplace(key, value).second);
  } else if (choice < 26) {
    const std::vector<std::string> keys = {key, value, bytes(), key};
    Rows expected;
    for (const std::string& one : keys) {
      if (model.contains(one)) expected.emplace_back(one, model[one]);
    }
    Rows got;
    ASSERT_TRUE(store.GetMany(shelf, keys, [&](std::string_view found, std::string_view row) -> Result<bool> {
      got.emplace_back(found, row);
      return true;
    }));
    ASSERT_EQ(got, expected);
  } else if (choice < 32) {
    ASSERT_EQ(Must(store.Get(shelf, key)), model.contains(key) ? std::optional(model[key]) : std::nullopt);
  } else if (choice < 36) {
    ASSERT_EQ(Must(store.Erase(shelf, key)), model.erase(key) == 1);
  } else if (choice < 39) {
    ASSERT_EQ(Scanned(store, shelf, range), Rows(first, last));
  } else {
    ASSERT_TRUE(store.EraseRange(shelf, range));
    model.erase(first, last);
  }
}

TEST_P(StoreTest, ShelvesBehaveAsSeparateOrderedMaps) {
  std::mt19937 random(1);
  const Shelf shelves[] = {shelf_, {Space::kTables, shelf_.owner}, {Space::kPartitions, -shelf_.owner}};
  Model models[3];
  for (int round = 0; round < 20; ++round) {
    Write([&](Transaction& store) {
      for (int step = 0; step < 150; ++step) Step(store, shelves[step % 3], models[step % 3], random);
    });
  }
  store_ = Open();
  Read([&](Transaction& store) {
    for (int i = 0; i < 3; ++i) EXPECT_EQ(Scanned(store, shelves[i]), Rows(models[i].begin(), models[i].end()));
  });
}

TEST_P(StoreTest, LongScansGoBothWaysAndStopWhenTold) {
  Rows rows;
  for (int i = 0; i < 5000; ++i) rows.emplace_back(std::to_string(10000 + i), std::string(i == 7 ? 3 << 20 : 9, 'v'));
  Write([&](Transaction& store) {
    for (const auto& [key, value] : rows) ASSERT_TRUE(Must(store.Insert(shelf_, key, value)));
    for (std::size_t i = 0; i < rows.size(); i += 499) ASSERT_FALSE(Must(store.Insert(shelf_, rows[i].first, "")));
  });
  Read([&](Transaction& store) {
    EXPECT_TRUE(Scanned(store, shelf_) == rows);
    EXPECT_TRUE(Scanned(store, shelf_, {}, Order::kDescending, 700) == Rows(rows.rbegin(), rows.rbegin() + 700));
  });
}

TEST_P(StoreTest, FailedWorkKeepsNothing) {
  const Result<> failed = store_->Transact(Access::kWrite, [&](Transaction& store) -> Result<> {
    TRY(store.Put(shelf_, "key", "value"));
    return store.Scan(shelf_, {}, Order::kAscending,
                      [](auto, auto) -> Result<bool> { return Fail(ErrorKind::kConflict, "the visitor's own"); });
  });
  EXPECT_EQ(ErrorOf(failed).cause, "the visitor's own");
  Read([&](Transaction& store) { EXPECT_EQ(Scanned(store, shelf_), Rows()); });
}

TEST_P(StoreTest, ReadersKeepTheirViewAndAreNotHeldUp) {
  Read([&](Transaction& reader) {
    EXPECT_FALSE(Must(reader.Get(shelf_, "key")));
    Write([&](Transaction& writer) {
      ASSERT_TRUE(writer.Put(shelf_, "key", "value"));
      Read([&](Transaction& meanwhile) { EXPECT_FALSE(Must(meanwhile.Get(shelf_, "key"))); });
    });
    EXPECT_FALSE(Must(reader.Get(shelf_, "key")));
  });
  Read([&](Transaction& reader) { EXPECT_EQ(Must(reader.Get(shelf_, "key")), "value"); });
}

TEST_P(StoreTest, WritersTakeTurnsAcrossStores) {
  const std::unique_ptr<Store> other = Open();
  const auto add_rows = [&](Store* own) {
    for (int i = 0; i < 10; ++i) {
      EXPECT_TRUE(Transact(*own, Access::kWrite, [&](Transaction& store) {
        const std::string next = std::to_string(Scanned(store, shelf_).size());
        EXPECT_TRUE(Must(store.Insert(shelf_, next, std::to_string(Must(store.NextId())))));
      }));
    }
  };
  {
    std::vector<std::jthread> writers;
    for (Store* own : {store_.get(), store_.get(), other.get(), other.get()}) writers.emplace_back(add_rows, own);
  }
  std::set<std::string> ids;
  Read([&](Transaction& store) {
    for (const auto& [key, id] : Scanned(store, shelf_)) ids.insert(id);
  });
  EXPECT_EQ(ids.size(), 40);
}

INSTANTIATE_TEST_SUITE_P(, StoreTest, testing::Values("sqlite", "postgres"), [](const auto& it) { return it.param; });

}  // namespace
}  // namespace limno
