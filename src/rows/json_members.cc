#include "rows/json_members.h"

#include "classify/json/json_outline.h"
#include "classify/wrappers.h"
#include "rows/json_parser.h"

namespace limno::rows {
namespace {

// So that the value outlasts the parser's next call.
void KeepTexts(Value& value, RowTexts& texts) {
  value.key = texts.Keep(std::string(value.key));
  value.text = texts.Keep(std::string(value.text));
  for (Value& item : value.items) KeepTexts(item, texts);
}

}  // namespace

Result<DocumentMembers> ReadMembers(classify::csv::TextSource& source, const classify::Classification& file) {
  const std::vector<std::string> list = classify::WrapperOf(file).value().path;
  const std::optional<classify::JsonOutline> outline = TRY(classify::OutlineDocument(source));
  const std::string_view skeleton = outline ? outline->skeleton : std::string_view("{}");
  const std::string padded = std::string(skeleton).append(objects::Content::kPadding, ' ');
  Value object;
  const bool is_valid = ParseJson({padded.data(), skeleton.size()}, object).empty();
  if (!is_valid || !outline || outline->list.path != list) {
    return Fail(ErrorKind::kCorruptObject, "the file is not one whole JSON document, as its start is")
        .Fix("crawl it with --full-scan, or write it again");
  }

  DocumentMembers members;
  KeepTexts(object, members.texts);
  std::vector<std::string> path;
  for (const std::string& step : list) {
    Value inner;
    for (Value& member : object.items) {
      if (member.key == step) {
        inner = std::move(member);
        continue;
      }
      path.emplace_back(member.key);
      const std::string_view column = classify::ColumnOfMember(file, path);
      if (!column.empty()) member.key = column;
      members.values.push_back(std::move(member));
      path.pop_back();
    }
    path.push_back(step);
    object = std::move(inner);
  }
  return members;
}

}  // namespace limno::rows
