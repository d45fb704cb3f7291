#include "classify/wrappers.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/json.h"
#include "base/text.h"

namespace limno::classify {
namespace {

// The keys of Reading::settings.
constexpr std::string_view kListSetting = "list";
constexpr std::string_view kWrappingSetting = "wrapping";
constexpr std::string_view kUnwrappedSetting = "unwrapped";

constexpr auto kWrappingNames = std::to_array<std::string_view>({"unlikely", "open", "likely", "sure"});

using Path = std::span<const std::string>;

std::string PathText(Path path) { return Json(std::vector(path.begin(), path.end())).Dump(); }

// The type of the list's elements, or null if no list is there.
const Type* ElementAt(std::span<const Field> fields, Path path) {
  const auto field = std::ranges::find(fields, path.front(), &Field::name);
  if (field == fields.end()) return nullptr;
  if (path.size() == 1) return field->type.kind() == TypeKind::kArray ? &field->type.child(0) : nullptr;
  return field->type.kind() == TypeKind::kStruct ? ElementAt(field->type.children(), path.subspan(1)) : nullptr;
}

// Gives each member of the objects around the list a column, under a name that no record has.
void AddMembers(std::span<const Field> document, Path list, Classification& file) {
  std::set<std::string> taken;
  for (const Field& column : file.columns) taken.insert(ToLower(column.name));
  std::vector<std::string> path;
  for (const std::string& step : list) {
    for (const Field& member : document) {
      if (member.name == step) continue;
      path.push_back(member.name);
      std::string name = Join(path, "_");
      while (!taken.insert(ToLower(name)).second) name.insert(0, "document_");
      file.reading.settings[PathText(path)] = name;
      file.columns.push_back({.name = std::move(name), .type = member.type});
      path.pop_back();
    }
    path.push_back(step);
    document = std::ranges::find(document, step, &Field::name)->type.children();
  }
}

Note WrappedRecords(Path list) {
  return {.code = "json_document",
          .severity = Severity::kError,
          .cause = fmt::format("each file is one JSON document, whose records are in the list '{}'",
                               Printable(Truncate(Join(list, "."), 100))),
          .effect = "Trino, Athena and Hive take each line for a record: queries fail or miss rows",
          .remedy = "write one record a line, or let a crawl with --warehouse keep a clean copy"};
}

}  // namespace

bool MarkAsWrapper(Classification& file, const Wrapper& wrapper) {
  const Type* element = ElementAt(file.columns, wrapper.path);
  if (element == nullptr || (element->kind() != TypeKind::kStruct && element->kind() != TypeKind::kNull)) return false;
  SetParameter(file.reading.settings, kListSetting, PathText(wrapper.path));
  SetParameter(file.reading.settings, kWrappingSetting,
               std::string(kWrappingNames[std::to_underlying(wrapper.wrapping)]));
  return true;
}

std::optional<Wrapper> WrapperOf(const Classification& file) {
  const auto* name = std::ranges::find(kWrappingNames, ValueOf(file.reading.settings, kWrappingSetting));
  if (name == kWrappingNames.end()) return std::nullopt;
  Wrapper wrapper{.path = Json::Parse(ValueOf(file.reading.settings, kListSetting)).value_or(Json()).texts(),
                  .wrapping = static_cast<Wrapping>(name - kWrappingNames.begin())};
  if (wrapper.path.empty() || (!IsUnwrapped(file) && ElementAt(file.columns, wrapper.path) == nullptr)) {
    return std::nullopt;
  }
  return wrapper;
}

bool WrapsRecords(const Classification& file) {
  return ElementAt(file.columns, WrapperOf(file).value().path)->kind() == TypeKind::kStruct;
}

Classification Unwrapped(Classification file) {
  const std::vector<std::string> list = WrapperOf(file).value().path;
  const Schema document = std::exchange(file.columns, {});
  file.columns.assign_range(ElementAt(document, list)->children());
  AddMembers(document, list, file);
  SetParameter(file.reading.settings, kUnwrappedSetting, "true");

  // Notes keep their places, since each file has details for them.
  const auto layout = std::ranges::find(file.notes, "json_layout", &Note::code);
  (layout == file.notes.end() ? file.notes.emplace_back() : *layout) = WrappedRecords(list);
  return file;
}

bool IsUnwrapped(const Classification& file) { return file.reading.settings.contains(kUnwrappedSetting); }

std::string_view ColumnOfMember(const Classification& file, Path path) {
  return ValueOf(file.reading.settings, PathText(path));
}

}  // namespace limno::classify
