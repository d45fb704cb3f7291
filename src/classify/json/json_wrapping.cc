#include "classify/json/json_wrapping.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify {
namespace {

constexpr std::size_t kMostMembersOfTitle = 6;
constexpr std::size_t kMostMembersOfTitleOnOneLine = 3;
constexpr std::uint64_t kRecordsOfLongList = 100;

// Whether the name is among the words, whatever its case and separators.
bool IsAmong(std::string_view name, std::string_view words) {
  std::string plain = ToLower(name);
  std::erase_if(plain, [](char c) { return !IsLetter(c); });
  return words.contains(' ' + plain + ' ');
}

// What an API says about the page that it returns.
bool DescribesPage(std::string_view name) {
  return IsAmong(name,
                 " count cursor hasmore limit links meta next nextcursor nextpage nextpagetoken nexttoken offset page"
                 " pageinfo pagination paging perpage totalcount totalitems totalpages totalresults ");
}

// A document that has one is a thing of its own.
bool IsIdentifier(std::string_view name) {
  if (IsAmong(name, " correlationid requestid traceid ")) return false;
  const std::string lower = ToLower(name);
  return IsAmong(name, " id uuid guid no number ") || name.ends_with("Id") || name.ends_with("ID") ||
         lower.ends_with("_id") || lower.ends_with("-id") || lower.ends_with("_no") || lower.ends_with("number");
}

bool NamesParts(std::string_view list) { return IsAmong(list, " items lineitems lines orderlines tags "); }

}  // namespace

std::optional<Wrapping> JudgeWrapping(const JsonOutline& document) {
  using enum Wrapping;
  const std::vector<std::string>& names = document.names;
  const std::string& list = document.list.path.back();
  const std::uint64_t records = document.list.records;
  // CloudWatch Logs writes any number of these to a file, and so also one.
  if (list == "logEvents") return std::nullopt;
  const bool is_geojson = list == "features" && std::ranges::contains(names, "type");
  if (is_geojson || records >= kRecordsOfLongList) return kLikely;
  if (std::ranges::any_of(names, IsIdentifier)) return kUnlikely;
  if (IsNameOfPayload(list) || std::ranges::any_of(names, DescribesPage)) return kLikely;

  // Engines read a document on one line as it is, so there it takes more to change that.
  const std::size_t most_members = document.spans_lines ? kMostMembersOfTitle : kMostMembersOfTitleOnOneLine;
  const std::uint64_t least_records = document.spans_lines ? 1 : 2;
  if (names.size() > most_members || (NamesParts(list) && !names.empty())) return kUnlikely;
  return records >= least_records ? kLikely : kOpen;
}

}  // namespace limno::classify
