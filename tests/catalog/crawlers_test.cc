#include <gtest/gtest.h>

#include <filesystem>

#include "base/digest.h"
#include "base/text.h"
#include "catalog/test_catalog.h"
#include "crawlers/cron.h"
#include "crawlers/runner.h"
#include "crawlers/runs.h"

namespace limno {
namespace {

using namespace catalog;
using namespace crawlers;
using namespace glue;
using namespace store;

constexpr const char* kToTheMinute = "%Y-%m-%d %H:%M";

Millis At(std::string_view time) { return ParseTime(time, kToTheMinute).value_or(0); }

TEST(Cron, FiresAsGlueDoes) {
  const std::array<std::string_view, 3> cases[] = {
      // The expression, its words, and its firings after Wednesday 2024-01-31 12:00.
      {"cron(0 12 * * ? *)", "At 12:00 UTC, every day", "2024-02-01 12:00, 2024-02-02 12:00"},
      {"CRON(0/15 * * * ? *)", "Every 15 minutes, every day", "2024-01-31 12:15, 2024-01-31 12:30"},
      {"cron(30 2 ? * sat-MON *)", "At 02:30 UTC, on Sunday, Monday, Saturday", "2024-02-03 02:30, 2024-02-04 02:30"},
      {"cron(0 0 ? * 1 *)", "At 00:00 UTC, on Sunday", "2024-02-04 00:00, 2024-02-11 00:00"},
      {"cron(0 0 L * ? *)", "At 00:00 UTC, on the last day of the month", "2024-02-29 00:00, 2024-03-31 00:00"},
      {"cron(0 0 31 * ? *)", "At 00:00 UTC, on day 31", "2024-03-31 00:00, 2024-05-31 00:00"},
      {"cron(0 0 LW * ? *)", "At 00:00 UTC, on the last weekday of the month", "2024-02-29 00:00, 2024-03-29 00:00"},
      {"cron(0 0 1W JUN,SEP ? *)", "At 00:00 UTC, on the weekday nearest to day 1, in June, September",
       "2024-06-03 00:00, 2024-09-02 00:00"},
      {"cron(0 0 ? * 6L *)", "At 00:00 UTC, on the last Friday of the month", "2024-02-23 00:00, 2024-03-29 00:00"},
      {"cron(0 0 ? * 2#1 *)", "At 00:00 UTC, on the first Monday of the month", "2024-02-05 00:00, 2024-03-04 00:00"},
      {"cron(5 8-17/4 1 1 ? 2025)", "At minute 5 in the hours 8, 12, 16 UTC, on day 1, in January, in 2025",
       "2025-01-01 08:05, 2025-01-01 12:05"},
      {"cron(0 0 30 2 ? *)", "At 00:00 UTC, on day 30, in February", ""},
  };
  for (const auto& [expression, words, firings] : cases) {
    const Cron cron = Must(Cron::Parse(expression));
    std::vector<std::string> times;
    for (auto time = cron.NextAfter(At("2024-01-31 12:00")); time && times.size() < 2; time = cron.NextAfter(*time)) {
      times.push_back(FormatTime(*time, kToTheMinute));
    }
    EXPECT_EQ(Join(times, ", "), firings) << expression;
    EXPECT_EQ(cron.InWords(), words);
  }
}

TEST(Cron, RefusesWhatGlueDoes) {
  for (const char* expression :
       {"rate(5 minutes)", " cron(0 0 * * ? *)", "cron()", "cron(0 0 * * *)", "cron(0 0 * * * *)", "cron(0 0 ? * ? *)",
        "cron(60 0 * * ? *)", "cron(0/0 0 * * ? *)", "cron(0 0 ? * 0 *)", "cron(0 0 ? * 2#6 *)", "cron(0, 0 * * ? *)",
        "cron(0 0 * * ? 2200)"}) {
    EXPECT_TRUE(ErrorOf(Cron::Parse(expression)).cause.starts_with("Invalid schedule: ")) << expression;
  }
}

// A crawl with this client lasts as long as a test holds its gate.
struct GatedClient final : Client {
  explicit GatedClient(Client& real) : inner(real) {}

  Result<Json> Call(std::string_view operation, Json request) override {
    return inner.Call(operation, std::move(request));
  }

  Result<> Transact(Access access, const std::function<Result<>(Client&, Transaction&)>& work) override {
    const std::scoped_lock passing(gate);
    return inner.Transact(access, work);
  }

  [[nodiscard]] const Catalog* local_catalog() const override { return inner.local_catalog(); }

  Client& inner;
  std::mutex gate;
};

// Schedules are made at the real time, so the crawler's first firing lies far ahead, where the runners' clock is put.
class RunnerTest : public testing::Test {
 protected:
  // A server, as far as crawlers go.
  struct Server {
    explicit Server(RunnerTest& test)
        : catalog(test.OpenStore()),
          runner(*catalog.store, crawling,
                 {.max_running = 1, .clock = [this, &test] { return ++looks, test.now_.load(); }}) {}

    // Returns once the runner has acted on the present time.
    void Look() {
      for (const int enough = looks + 4; looks < enough; Sleep(1)) runner.Wake();
    }

    TestCatalog catalog;
    GatedClient crawling{catalog.client};
    std::atomic<int> looks = 0;
    CrawlerRunner runner;
  };

  void SetUp() override {
    std::filesystem::create_directories(folder_ / "lake");
    CreateCrawler("c", "cron(0 2 * * ? 2150-2151)");
  }

  [[nodiscard]] Result<std::unique_ptr<Store>> OpenStore() const { return OpenSqliteStore(folder_ / "limno.db"); }

  void CreateCrawler(std::string_view name, std::string_view schedule) const {
    Json crawler = Json::Object{{"Name", name}, {"Role", "r"}, {"DatabaseName", "d"}, {"Schedule", schedule}};
    crawler.At("Targets").At("S3Targets").Append(Reply("Path", (folder_ / "lake").native()));
    TestCatalog(OpenStore()).Call("CreateCrawler", crawler);
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  void SetTime(std::string_view time) { now_ = At(time); }

  // The crawler, once it is ready.
  static Json Ready(Server& server) {
    for (;;) {
      server.Look();
      Json crawler = server.catalog.Call("GetCrawler", Reply("Name", "c")).Take("Crawler");
      if (crawler["State"] == "READY") return crawler;
    }
  }

  // The starts of all runs, oldest first, once they have completed.
  static std::string Runs(Server& server) {
    Ready(server);
    const Json reply = server.catalog.Call("ListCrawls", Reply("CrawlerName", "c"));
    std::vector<std::string> starts;
    for (const Json& crawl : reply["Crawls"].items()) {
      EXPECT_EQ(crawl["State"], "COMPLETED") << crawl["ErrorMessage"].text();
      starts.insert(starts.begin(), FormatTime(crawl["StartTime"].integer() * kSecond, kToTheMinute));
    }
    return Join(starts, ", ");
  }

  static std::size_t LogLines(Server& server) {
    const Json request = R"({"logGroupName": "/aws-glue/crawlers", "logStreamName": "c"})"_json;
    return server.catalog.Call("GetLogEvents", request)["events"].items().size();
  }

 private:
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() / ("limno-" + RandomUuid());
  std::atomic<Millis> now_ = At("2150-01-01 01:59");
};

TEST_F(RunnerTest, AScheduleFiresOnceAndNotWhileItIsStopped) {
  Server server(*this);
  EXPECT_EQ(Runs(server), "");
  SetTime("2150-01-01 02:00");
  EXPECT_EQ(Runs(server), "2150-01-01 02:00");
  SetTime("2150-01-02 01:59");
  EXPECT_EQ(Runs(server), "2150-01-01 02:00");
  server.catalog.Call("StopCrawlerSchedule", Reply("CrawlerName", "c"));
  SetTime("2150-01-02 02:00");
  EXPECT_EQ(Runs(server), "2150-01-01 02:00");
}

TEST_F(RunnerTest, FiringsMissedWhileNoServerRanBecomeOne) {
  SetTime("2150-01-09 17:00");
  for (int restarts = 0; restarts < 2; ++restarts) {
    Server server(*this);
    EXPECT_EQ(Runs(server), "2150-01-09 17:00");
  }
}

TEST_F(RunnerTest, TwoServersFireAScheduleOnceBetweenThem) {
  Server one(*this);
  Server other(*this);
  SetTime("2150-01-01 02:00");
  other.Look();
  EXPECT_EQ(Runs(one), "2150-01-01 02:00");
  SetTime("2150-01-02 02:00");
  one.Look();
  EXPECT_EQ(Runs(other), "2150-01-01 02:00, 2150-01-02 02:00");
}

TEST_F(RunnerTest, WaitingRunsAreTakenUpInTheOrderOfTheirStart) {
  CreateCrawler("z", "");
  Must(Must(OpenStore())->Transact(Access::kWrite, [](Transaction& store) {
    return BeginRun(store, "z", At("2150-01-01 01:00")).and_then([&] {
      return BeginRun(store, "c", At("2150-01-01 01:01"));
    });
  }));
  Server server(*this);
  EXPECT_EQ(Runs(server), "2150-01-01 01:01");
  EXPECT_EQ(server.catalog.Call("GetCrawler", Reply("Name", "z"))["Crawler"]["State"], "READY");
}

TEST_F(RunnerTest, ALongRunLogsItsProgressAndFailsAfterADay) {
  Server server(*this);
  std::unique_lock hold(server.crawling.gate);
  SetTime("2150-01-01 02:00");
  server.Look();
  server.Look();
  server.catalog.Call("StopCrawlerSchedule", Reply("CrawlerName", "c"));
  EXPECT_EQ(LogLines(server), 1U);
  SetTime("2150-01-02 01:59");
  server.Look();
  EXPECT_EQ(LogLines(server), 2U);
  SetTime("2150-01-02 02:00");
  server.Look();
  hold.unlock();
  const Json last = Ready(server)["LastCrawl"];
  EXPECT_EQ(last["Status"], "FAILED");
  EXPECT_TRUE(last["ErrorMessage"].text().contains("timed out after 24 hours")) << last.Dump();
}

TEST_F(RunnerTest, LogsAreKeptForThirtyDaysAndRunsForAYear) {
  Server server(*this);
  SetTime("2150-01-01 02:00");
  Runs(server);
  server.catalog.Call("StopCrawlerSchedule", Reply("CrawlerName", "c"));
  SetTime("2150-01-30 02:00");
  server.Look();
  EXPECT_GT(LogLines(server), 0U);
  SetTime("2150-02-01 02:00");
  EXPECT_EQ(Runs(server), "2150-01-01 02:00");
  EXPECT_EQ(LogLines(server), 0U);
  SetTime("2151-01-02 02:00");
  EXPECT_EQ(Runs(server), "");
}

}  // namespace
}  // namespace limno
