#include "crawlers/cloudwatch.h"

#include <algorithm>
#include <map>

#include "base/bytes.h"
#include "base/digest.h"
#include "base/text.h"
#include "catalog/paging.h"
#include "crawlers/records.h"
#include "glue/replies.h"

namespace limno::crawlers {
namespace {

constexpr std::int64_t kMaxEvents = 10'000;

Failure NoSuch(std::string_view what) {
  return Fail(ErrorKind::kNotFound, "The specified log {} does not exist.", what).Code("ResourceNotFoundException");
}

Result<> CheckGroup(const Json& request) {
  const std::string& group =
      request["logGroupName"] ? request["logGroupName"].text() : request["logGroupIdentifier"].text();
  const bool is_its_arn = group.ends_with(fmt::format(":log-group:{}", kLogGroup));
  return group == kLogGroup || is_its_arn ? Result<>() : NoSuch("group");
}

Result<std::optional<std::string>> Position(std::string_view token) {
  const auto position = glue::PagePosition(token);
  return position ? position : Failure(position.error()).Code("InvalidParameterException");
}

catalog::KeyRange TimeRange(const Json& request, std::uint64_t past_end) {
  // Unsigned, since clients give the largest time there is for "no end".
  const auto time = [](const Json& given) { return static_cast<std::uint64_t>(std::max<Millis>(given.integer(), 0)); };
  catalog::KeyRange range{.from = SortableBytes(time(request["startTime"]))};
  if (request["endTime"]) range.end = SortableBytes(time(request["endTime"]) + past_end);
  return range;
}

Json Event(std::string_view key, std::string_view line) {
  const auto time = BigEndian<Millis>(key);
  return Json::Object{{"timestamp", time}, {"message", line}, {"ingestionTime", time}};
}

// The terms of an unstructured filter pattern: all plain ones, none with -, and any with ?.
class Pattern {
 public:
  static Result<Pattern> Parse(std::string_view text) {
    text = Trim(text);
    if (text.starts_with('{') || text.starts_with('[') || text.starts_with('%')) {
      return Fail(ErrorKind::kUnsupported, "Only filter patterns of terms and quoted phrases are supported")
          .Code("InvalidParameterException");
    }
    Pattern pattern;
    for (; !text.empty(); text = Trim(text)) {
      const char mark = text.starts_with('-') || text.starts_with('?') ? text.front() : '\0';
      if (mark != '\0') text.remove_prefix(1);
      const bool is_quoted = text.starts_with('"');
      if (is_quoted) text.remove_prefix(1);
      const std::string_view term = text.substr(0, text.find(is_quoted ? '"' : ' '));
      (mark == '-' ? pattern.none_ : mark == '?' ? pattern.any_ : pattern.all_).push_back(term);
      text.remove_prefix(std::min(term.size() + 1, text.size()));
    }
    return pattern;
  }

  [[nodiscard]] bool Matches(std::string_view line) const {
    const auto is_in = [&](std::string_view term) { return line.contains(term); };
    return std::ranges::all_of(all_, is_in) && std::ranges::none_of(none_, is_in) &&
           (any_.empty() || std::ranges::any_of(any_, is_in));
  }

 private:
  std::vector<std::string_view> all_, none_, any_;
};

}  // namespace

// At either end the reply repeats the token that it was given, which is how clients know to stop.
Result<Json> GetLogEvents(catalog::Session& session, Json& request) {
  TRY(CheckGroup(request));
  const std::optional<StoredCrawler> stored = TRY(Crawlers(session.store).Find(request["logStreamName"].text()));
  if (!stored) return NoSuch("stream");
  const std::string_view token = request["nextToken"].text();
  const bool forward = token.empty() ? request["startFromHead"].boolean() : token.starts_with("f/");
  const auto position = TRY(Position(token.substr(std::min<std::size_t>(token.size(), 2))));
  catalog::KeyRange range = TimeRange(request, 0);
  if (position && forward) range.from = std::max(range.from, *position);
  if (position && !forward) range.end = std::min(range.end.value_or(*position), *position);

  std::map<std::string, Json> events;
  TRY(session.store.Scan(stored->log(), range, forward ? catalog::Order::kAscending : catalog::Order::kDescending,
                         [&](auto key, auto line) -> Result<bool> {
                           events.emplace(key, Event(key, line));
                           return std::ssize(events) < request["limit"].integer(kMaxEvents);
                         }));
  const std::string first = events.empty() ? position.value_or("") : events.begin()->first;
  const std::string past_last = events.empty() ? first : catalog::KeyRange::After(events.rbegin()->first).from;
  Json reply = Json::Object{{"events", Json::Array{}},
                            {"nextForwardToken", "f/" + glue::PageToken(past_last)},
                            {"nextBackwardToken", "b/" + glue::PageToken(first)}};
  for (auto& [key, event] : events) reply.At("events").Append(std::move(event));
  return reply;
}

Result<Json> FilterLogEvents(catalog::Session& session, Json& request) {
  TRY(CheckGroup(request));
  const Pattern pattern = TRY(Pattern::Parse(request["filterPattern"].text()));
  const std::string after = TRY(Position(request["nextToken"].text())).value_or("");
  const auto limit = static_cast<std::size_t>(request["limit"].integer(kMaxEvents));
  constexpr std::size_t kKeyBytes = 16;
  catalog::KeyRange range = TimeRange(request, 1);
  range.from = std::max(range.from, after.substr(0, kKeyBytes));

  // The streams are merged by time; one event more than the limit shows that there is another page.
  std::map<std::string, Json> events;
  for (const auto& [name, stored] : TRY(Crawlers(session.store).All())) {
    const Json::Array& streams = request["logStreamNames"].items();
    if (!name.starts_with(request["logStreamNamePrefix"].text()) ||
        (!streams.empty() && !std::ranges::contains(streams, Json(name))))
      continue;
    TRY(session.store.Scan(stored.log(), range, catalog::Order::kAscending,
                           [&](std::string_view key, auto line) -> Result<bool> {
                             const std::string position = std::string(key) + name;
                             if (events.size() > limit && position > events.rbegin()->first) return false;
                             if (position <= after || !pattern.Matches(line)) return true;
                             Json& event = events[position] = Event(key, line);
                             event.Set("logStreamName", name);
                             event.Set("eventId", Hex(position));
                             if (events.size() > limit + 1) events.erase(std::prev(events.end()));
                             return true;
                           }));
  }
  Json reply = Json::Object{{"events", Json::Array{}}, {"searchedLogStreams", Json::Array{}}};
  if (events.size() > limit) {
    events.erase(std::prev(events.end()));
    reply.Set("nextToken", glue::PageToken(events.rbegin()->first));
  }
  for (auto& [position, event] : events) reply.At("events").Append(std::move(event));
  return reply;
}

Result<Json> DescribeLogGroups(catalog::Session& /*session*/, Json& request) {
  Json::Array groups;
  if (kLogGroup.starts_with(request["logGroupNamePrefix"].text()))
    groups.push_back(glue::Reply("logGroupName", kLogGroup));
  return glue::Reply("logGroups", std::move(groups));
}

Result<Json> DescribeLogStreams(catalog::Session& session, Json& request) {
  TRY(CheckGroup(request));
  Json::Array streams;
  for (const auto& [name, stored] : TRY(Crawlers(session.store).All())) {
    if (!name.starts_with(request["logStreamNamePrefix"].text())) continue;
    TRY(session.store.Scan(
        stored.log(), {}, catalog::Order::kDescending, [&](std::string_view key, auto) -> Result<bool> {
          streams.emplace_back(
              Json::Object{{"logStreamName", name},
                           {"creationTime", static_cast<Millis>(stored.definition.creation_time.value_or(0)) * kSecond},
                           {"lastEventTimestamp", BigEndian<Millis>(key)}});
          return false;
        }));
  }
  if (request["orderBy"] == "LastEventTime")
    std::ranges::stable_sort(streams, {}, [](const Json& it) { return it["lastEventTimestamp"].integer(); });
  if (request["descending"].boolean()) std::ranges::reverse(streams);
  return glue::Reply("logStreams", std::move(streams));
}

}  // namespace limno::crawlers
