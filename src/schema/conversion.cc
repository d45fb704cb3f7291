#include "schema/conversion.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace limno::schema {
namespace {

using enum TypeKind;

// For each child of `declared`, the matching child of `stored`, or null.
std::vector<const Type*> Counterparts(const Type& declared, const Type& stored) {
  std::unordered_map<std::string, const Type*> by_name;
  for (const Field& field : stored.children()) by_name.emplace(ToLower(field.name), &field.type);
  std::vector<const Type*> counterparts;
  for (const Field& field : declared.children()) {
    if (declared.kind() == kStruct) {
      counterparts.push_back(by_name[ToLower(field.name)]);
    } else {
      counterparts.push_back(counterparts.size() < stored.children().size() ? &stored.child(counterparts.size())
                                                                            : nullptr);
    }
  }
  return counterparts;
}

// `accepts` judges wherever the two are not nested alike.
bool AllLeaves(const Type& stored, const Type& declared, bool (*accepts)(const Type&, const Type&)) {
  if (stored.kind() == kNull || stored == declared) return true;
  if (!stored.is_nested() || stored.kind() != declared.kind()) return accepts(stored, declared);
  const std::vector<const Type*> counterparts = Counterparts(declared, stored);
  for (std::size_t i = 0; i < counterparts.size(); ++i) {
    if (counterparts[i] != nullptr && !AllLeaves(*counterparts[i], declared.child(i), accepts)) return false;
  }
  return true;
}

bool IsText(const Type& type) { return type.kind() >= kString && type.kind() <= kVarchar; }

bool OnlyWidens(const Type& stored, const Type& declared) {
  if (stored.is_integer() && declared.is_integer()) return stored.kind() <= declared.kind();
  if (stored.kind() == kDecimal && declared.kind() == kDecimal) {
    const auto whole_digits = [](const Type& type) { return type.precision() - type.scale(); };
    return stored.scale() <= declared.scale() && whole_digits(stored) <= whole_digits(declared);
  }
  return stored.kind() == declared.kind() || (stored.kind() == kFloat && declared.kind() == kDouble) ||
         (IsText(stored) && declared.kind() == kString);
}

}  // namespace

bool IsReadableAs(const Type& stored, const Type& declared) { return AllLeaves(stored, declared, OnlyWidens); }

bool IsCoercible(const Type& stored, const Type& declared) {
  return AllLeaves(stored, declared, [](const Type& from, const Type& to) {
    if (OnlyWidens(from, to)) return true;
    if (from.is_nested()) return false;
    if (to.kind() == kString) return from.kind() != kDate && from.kind() != kBinary && from.kind() != kFloat;
    return (from.is_number() && to.kind() == kDouble) || (IsText(from) && to.is_number());
  });
}

bool IsParsableAs(const Type& seen, const Type& declared) {
  return AllLeaves(seen, declared, [](const Type& from, const Type& to) {
    if (IsText(to) || from.kind() == to.kind()) return true;
    if (from.is_nested() && to.is_nested()) return from.kind() != kArray && to.kind() != kArray;  // A struct or a map.
    if (!from.is_number() || !to.is_number()) return false;
    if (to.is_integer()) return from.is_integer() && !from.exceeds_int() && !from.exceeds_double();
    return to.kind() == kDecimal || !from.exceeds_double();
  });
}

Type WithScalarsOf(const Type& declared, const Type& stored) {
  if (!declared.is_nested()) return stored.kind() == kNull || stored.is_nested() ? declared : stored;
  if (declared.kind() != stored.kind()) return declared;
  Schema children(declared.children().begin(), declared.children().end());
  const std::vector<const Type*> counterparts = Counterparts(declared, stored);
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (counterparts[i] != nullptr) children[i].type = WithScalarsOf(children[i].type, *counterparts[i]);
  }
  return declared.WithChildren(std::move(children));
}

}  // namespace limno::schema
