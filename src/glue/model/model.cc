#include "glue/model/model.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "base/digest.h"
#include "base/text.h"

namespace limno::glue {
namespace {

constexpr unsigned char kGlueShapes[] = {
#embed "glue.json"
};
constexpr unsigned char kOtherShapes[] = {
#embed "others.json"
};

enum class Kind : std::uint8_t {
  kStructure,
  kList,
  kMap,
  kString,
  kBlob,
  kBoolean,
  kInteger,
  kLong,
  kDouble,
  kTimestamp,
  kDocument
};

struct Shape {
  struct Member {
    std::string name;
    const Shape* shape;
    bool is_required;
  };

  Kind kind = Kind::kDocument;
  std::int64_t min = std::numeric_limits<std::int64_t>::min();  // Of the value, or of the length.
  std::int64_t max = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string> choices;
  std::optional<std::string> controls;  // The only control characters that a string may hold.
  std::vector<Member> members;
  const Shape* key = nullptr;
  const Shape* item = nullptr;
};

using Shapes = std::map<std::string, Shape, std::less<>>;

void Load(std::span<const unsigned char> text, Shapes& shapes) {
  constexpr std::string_view kKinds[] = {"structure", "list", "map",    "string",    "blob",    "boolean",
                                         "integer",   "long", "double", "timestamp", "document"};
  const Json all = *Json::Parse({reinterpret_cast<const char*>(text.data()), text.size()});
  for (const auto& [name, json] : all.members()) {
    Shape& shape = shapes[name];
    shape.kind = static_cast<Kind>(std::ranges::find(kKinds, json["type"].text()) - kKinds);
    shape.min =
        json["min"].integer(shape.kind == Kind::kInteger ? std::numeric_limits<std::int32_t>::min() : shape.min);
    shape.max =
        json["max"].integer(shape.kind == Kind::kInteger ? std::numeric_limits<std::int32_t>::max() : shape.max);
    shape.choices = json["enum"].texts();
    if (json["controls"]) shape.controls = json["controls"].text();
    for (const auto& [member, type] : json["members"].members()) {
      shape.members.push_back(
          {member, &shapes[type.text()], std::ranges::contains(json["required"].items(), member, &Json::text)});
    }
    if (json["key"]) shape.key = &shapes[json["key"].text()];
    if (json["member"] || json["value"]) shape.item = &shapes[json[json["key"] ? "value" : "member"].text()];
  }
}

const Shapes& AllShapes() {
  static const Shapes kShapes = [] {
    Shapes shapes;
    Load(kGlueShapes, shapes);
    Load(kOtherShapes, shapes);
    return shapes;
  }();
  return kShapes;
}

// The path is put together on the way out, so a valid request pays nothing for it.
struct Violation {
  std::string constraint;
  bool is_wrong_kind = false;
  std::string path;
};
using Outcome = std::optional<Violation>;

Outcome Within(std::string step, Outcome outcome) {
  if (step.empty()) return outcome;
  step.front() = ToLower(step.front());
  outcome->path = step + (outcome->path.empty() ? "" : ".") + outcome->path;
  return outcome;
}

Outcome WrongKind(std::string_view wanted) { return Violation{fmt::format("Member must be {}", wanted), true}; }

Outcome CheckRange(const Shape& shape, std::int64_t amount, std::string_view what) {
  if (amount >= shape.min && amount <= shape.max) return std::nullopt;
  return Violation{fmt::format("Member must have {} {} than or equal to {}", what,
                               amount < shape.min ? "greater" : "less", amount < shape.min ? shape.min : shape.max)};
}

Outcome CheckText(const Shape& shape, const std::string& text) {
  if (!shape.choices.empty() && !std::ranges::contains(shape.choices, text)) {
    return Violation{fmt::format("Member must satisfy enum value set: [{}]", Join(shape.choices, ", "))};
  }
  const auto is_forbidden = [&](char c) {
    return static_cast<unsigned char>(c) < 0x20 && !shape.controls->contains(c);
  };
  if (shape.controls && std::ranges::any_of(text, is_forbidden))
    return Violation{"Member must satisfy regular expression pattern: no control characters"};
  const bool is_surely_fine = shape.min <= 1 && !text.empty() && std::ssize(text) <= shape.max;
  return is_surely_fine ? std::nullopt : CheckRange(shape, static_cast<std::int64_t>(CountCodePoints(text)), "length");
}

void Coerce(const Shape& shape, Json& value) {
  if (shape.kind == Kind::kString && (value.is_number() || value.is_bool())) value = value.Dump();
  if (!value.is_string() || shape.kind < Kind::kBoolean || shape.kind == Kind::kDocument) return;
  if (const auto scalar = Json::Parse(ToLower(value.text())); scalar && (scalar->is_number() || scalar->is_bool()))
    value = *scalar;
}

class Checker {
 public:
  explicit Checker(Conformance conformance) : coerces_(conformance == Conformance::kCoerce) {}

  Outcome Check(const Shape& shape, Json& value) const {
    if (coerces_) Coerce(shape, value);
    if (value.is_raw()) return std::nullopt;
    switch (shape.kind) {
      case Kind::kStructure:
        return value.is_object() ? CheckMembers(shape, value.MutableMembers()) : WrongKind("an object");
      case Kind::kList:
        return value.is_array() ? CheckItems(shape, value.MutableItems()) : WrongKind("a list");
      case Kind::kMap:
        return value.is_object() ? CheckEntries(shape, value.MutableMembers()) : WrongKind("a map");
      case Kind::kString:
        return value.is_string() ? CheckText(shape, value.text()) : WrongKind("a string");
      case Kind::kBlob:
        return value.is_string() && FromBase64(value.text()) ? std::nullopt : WrongKind("base64 text");
      case Kind::kBoolean:
        return value.is_bool() ? std::nullopt : WrongKind("a boolean");
      case Kind::kInteger:
      case Kind::kLong:
        if (!value.is_number() || static_cast<double>(value.integer()) != value.number())
          return WrongKind("a whole number");
        value = value.integer();
        return CheckRange(shape, value.integer(), "value");
      case Kind::kDouble:
        return value.is_number() || value == "NaN" || value == "Infinity" || value == "-Infinity"
                   ? std::nullopt
                   : WrongKind("a number");
      case Kind::kTimestamp:
        // Clients cannot read back a time outside the years 1 to 9999.
        return value.is_number() && value.number() > -62'135'596'801.0 && value.number() < 253'402'300'800.0
                   ? std::nullopt
                   : WrongKind("a time in seconds");
      case Kind::kDocument:
        break;
    }
    return std::nullopt;
  }

 private:
  Outcome CheckMembers(const Shape& shape, Json::Object& members) const {
    std::uint64_t seen = 0;
    bool has_dropped = false;
    for (auto& [name, value] : members) {
      const auto member = std::ranges::find(shape.members, name, &Shape::Member::name);
      if (member == shape.members.end()) value = Json();
      has_dropped = has_dropped || value.is_null();
      if (value.is_null()) continue;
      const std::uint64_t bit = std::uint64_t{1} << (member - shape.members.begin());
      if ((seen & bit) != 0) return Within(name, WrongKind("given only once"));
      seen |= bit;
      // Terraform sends the strings that it does not set as empty ones.
      if (!member->is_required && member->shape->kind == Kind::kString && value.is_string() && value.text().empty())
        continue;
      if (Outcome outcome = Check(*member->shape, value)) return Within(name, std::move(outcome));
    }
    if (has_dropped) std::erase_if(members, [](const Json::Member& member) { return member.second.is_null(); });
    for (const Shape::Member& member : shape.members) {
      if (member.is_required && (seen & 1) == 0) return Within(member.name, Violation{"Member must not be null"});
      seen >>= 1;
    }
    return std::nullopt;
  }

  Outcome CheckItems(const Shape& shape, Json::Array& items) const {
    if (Outcome outcome = CheckRange(shape, std::ssize(items), "length")) return outcome;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (Outcome outcome = Check(*shape.item, items[i]))
        return Within(fmt::format("{}.member", i + 1), std::move(outcome));
    }
    return std::nullopt;
  }

  Outcome CheckEntries(const Shape& shape, Json::Object& entries) const {
    std::erase_if(entries, [](const Json::Member& entry) { return entry.second.is_null(); });
    for (auto& [key, value] : entries) {
      Outcome outcome = CheckText(*shape.key, key);
      if (!outcome) outcome = Check(*shape.item, value);
      if (outcome) return Within(std::string(Truncate(key, 100)), std::move(outcome));
    }
    return CheckRange(shape, std::ssize(entries), "length");
  }

  bool coerces_;
};

}  // namespace

Result<> Conform(std::string_view operation, Json& request, Conformance conformance) {
  const auto shape = AllShapes().find(operation);
  if (shape == AllShapes().end())
    return Fail(ErrorKind::kUnsupported, "{} has no known input", operation).Code("UnknownOperationException");
  const Outcome violation = Checker(conformance).Check(shape->second, request);
  if (!violation) return {};
  // The value itself stays out: it may be a password.
  return Fail(ErrorKind::kInvalidInput, "1 validation error detected: Value at '{}' failed to satisfy constraint: {}",
              violation->path, violation->constraint)
      .Code(violation->is_wrong_kind ? "SerializationException" : "ValidationException");
}

}  // namespace limno::glue
