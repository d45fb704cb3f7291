#include <algorithm>
#include <map>

#include "base/text.h"
#include "classify/xml/row_fields.h"
#include "rows/built_rows.h"
#include "rows/format_readers.h"

namespace limno::rows {
namespace {

using classify::kXmlTextField;

// What the classifier found an element or attribute to be. XML itself does not show that a lone element is a list of
// one, or that text is the _VALUE of a struct.
struct XmlField {
  XmlField(std::string_view field_name, const schema::Type& type)
      : name(field_name), repeats(type.kind() == schema::TypeKind::kArray) {
    for (const schema::Field& child : (repeats ? type.child(0) : type).children()) {
      children.emplace_back(child.name, child.type);
    }
    for (std::size_t i = 0; i < children.size(); ++i) child_named.emplace(children[i].name, i);
    for (std::size_t i = 0; i < children.size(); ++i) child_named.emplace(ToLower(children[i].name), i);
  }

  [[nodiscard]] const XmlField* Find(std::string_view child) const {
    auto found = child_named.find(child);
    if (found == child_named.end()) found = child_named.find(ToLower(child));
    return found == child_named.end() ? nullptr : &children[found->second];
  }

  std::string name;
  bool repeats;
  std::vector<XmlField> children;
  std::map<std::string, std::size_t, std::less<>> child_named;
};

class XmlReader final : public BuildingReader, private classify::XmlListener {
 public:
  XmlReader(std::unique_ptr<objects::Content> content, const classify::Classification& file)
      : content_(std::move(content)),
        window_(*content_, WholeFileLimits()),
        parser_(window_, *this),
        tag_(ValueOf(file.storage.serde_parameters, classify::kXmlRowTag)),
        columns_("", schema::Type::Struct(file.columns)) {}

 private:
  struct Element {
    const XmlField* field = nullptr;  // Null if the classifier did not see it.
    Value* value = nullptr;
    std::string text;
    std::map<const XmlField*, std::size_t> lists;  // Where among the value's items its repeating fields are.
  };

  Result<bool> Step(BuiltRows& rows) override {
    rows_ = &rows;
    const classify::XmlFault fault = TRY(parser_.Read());
    if (fault.line != 0) rows.AddFault({.fault = fmt::format("{}: {}", kBreaksOff, fault.cause), .place = fault.line});
    if (!parser_.is_done() && window_.Suffices(0)) return UnpacksWithoutEnd();
    return !parser_.is_done();
  }

  [[nodiscard]] bool HasEnough(const classify::SampleWindow& window) const override {
    return rows_->is_full() || window.Suffices(0);
  }

  Result<> Open(std::string_view name, std::span<const classify::XmlAttribute> attributes) override {
    if (!open_.empty()) {
      open_.push_back(TRY(AddChild(open_.back(), name)));
    } else if (classify::IsXmlRow(name, tag_)) {
      row_ = {};
      row_line_ = parser_.line();
      open_.push_back({.field = &columns_, .value = &row_.value()});
    } else {
      return {};
    }
    for (const classify::XmlAttribute& attribute : attributes) {
      TRY(AddText(open_.back(), classify::XmlFieldOf(attribute), attribute.value));
    }
    return {};
  }

  Result<> Text(std::string_view text) override {
    if (open_.empty()) return {};
    std::string& so_far = open_.back().text;
    if (so_far.empty() && Trim(text).empty()) return {};
    so_far += text;
    if (so_far.size() <= WholeFileLimits().record_bytes) return {};
    return Fail(ErrorKind::kLimitExceeded, "the text of an element of the row on line {} is longer than {}", row_line_,
                HumanBytes(WholeFileLimits().record_bytes));
  }

  Result<> Close() override {
    if (open_.empty()) return {};
    TRY(SetText(open_.back(), Trim(open_.back().text)));
    open_.pop_back();
    if (open_.empty()) rows_->Add(std::move(row_), row_line_);
    return {};
  }

  Result<Element> AddChild(Element& parent, std::string_view name) {
    const XmlField* field = parent.field != nullptr ? parent.field->Find(name) : nullptr;
    Value* holder = parent.value;
    holder->kind = Value::kObject;
    if (field != nullptr && field->repeats) {
      const auto [place, is_new] = parent.lists.try_emplace(field, holder->items.size());
      if (is_new) TRY(row_.AddItem(*holder, field->name))->kind = Value::kList;
      holder = &holder->items[place->second];
    }
    Value* value = TRY(row_.AddItem(*holder, field != nullptr ? field->name : row_.Keep(name)));
    return Element{.field = field, .value = value};
  }

  Result<> AddText(Element& parent, std::string_view name, std::string_view text) {
    Element child = TRY(AddChild(parent, name));
    return SetText(child, text);
  }

  Result<> SetText(Element& element, std::string_view text) {
    if (text.empty()) return {};
    const bool is_struct = element.field != nullptr && !element.field->children.empty();
    if (is_struct || element.value->kind == Value::kObject) return AddText(element, kXmlTextField, text);
    element.value->SetText(Value::kCell, row_.Keep(text));
    return {};
  }

  std::unique_ptr<objects::Content> content_;
  classify::SampleWindow window_;
  classify::XmlParser parser_;
  std::string tag_;
  XmlField columns_;

  BuiltRows* rows_ = nullptr;
  BuiltRow row_;
  std::uint64_t row_line_ = 0;
  std::vector<Element> open_;
};

}  // namespace

OpenedReader OpenXmlReader(std::unique_ptr<objects::Content> content, const Source& file) {
  return std::make_unique<XmlReader>(std::move(content), *file.classification);
}

}  // namespace limno::rows
