#include "classify/xml/row_typer.h"

#include "base/text.h"
#include "classify/xml/row_fields.h"

namespace limno::classify {
namespace {

constexpr std::size_t kLongestTypedText = 256;

// Every element is typed as an object. One that only ever held text is that text.
Type WithoutTextWrappers(const Type& type) {
  if (!type.is_nested()) return type;
  std::vector<Field> children(type.children().begin(), type.children().end());
  if (children.size() == 1 && children.front().name == kXmlTextField) return children.front().type;
  for (Field& child : children) child.type = WithoutTextWrappers(child.type);
  return type.WithChildren(std::move(children));
}

}  // namespace

Result<> RowTyper::Open(std::string_view name, std::span<const XmlAttribute> attributes) {
  if (open_.empty() && !IsXmlRow(name, tag_)) return {};
  TRY(EndText());
  Shape* shape = open_.empty() ? &row_ : open_.back()->RepeatableMember(name);
  if (shape == nullptr) return row_.LimitError();
  shape->BeginObject();
  shape->FixKeys();
  open_.push_back(shape);
  for (const XmlAttribute& attribute : attributes) {
    TRY(AddValue(XmlFieldOf(attribute), attribute.value));
  }
  return {};
}

Result<> RowTyper::Text(std::string_view text) {
  if (open_.empty() || text_.size() > kLongestTypedText || (text_.empty() && Trim(text).empty())) return {};
  text_ += text.substr(0, kLongestTypedText + 1);
  return {};
}

Result<> RowTyper::Close() {
  if (open_.empty()) return {};
  TRY(EndText());
  open_.pop_back();
  whole_rows_ += open_.empty() ? 1 : 0;
  return {};
}

Result<> RowTyper::EndText() {
  if (text_.empty()) return {};
  TRY(AddValue(kXmlTextField, text_));
  text_.clear();
  return {};
}

Result<> RowTyper::AddValue(std::string_view field, std::string_view text) {
  Shape* value = open_.back()->Member(field);
  if (value == nullptr) return row_.LimitError();
  value->AddCell(Trim(text));
  return {};
}

Result<> RowTyper::TakeColumns(SampleDraft& draft) {
  TRY(draft.TakeColumns(row_));
  for (Field& column : draft.classification().columns) column.type = WithoutTextWrappers(column.type);
  return {};
}

}  // namespace limno::classify
