#include "schema/conversion.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace limno {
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

bool AllScalars(const Type& stored, const Type& declared, bool (*accepts)(const Type&, const Type&)) {
  if (stored.kind() == kNull || stored == declared) return true;
  if (!stored.is_nested() && !declared.is_nested()) return accepts(stored, declared);
  if (stored.kind() != declared.kind()) return false;
  const std::vector<const Type*> counterparts = Counterparts(declared, stored);
  for (std::size_t i = 0; i < counterparts.size(); ++i) {
    if (counterparts[i] != nullptr && !AllScalars(*counterparts[i], declared.child(i), accepts)) return false;
  }
  return true;
}

bool IsText(const Type& type) { return type.kind() >= kString && type.kind() <= kVarchar; }

bool OnlyWidens(const Type& stored, const Type& declared) {
  if (stored.is_integer() && declared.is_integer()) return stored.kind() <= declared.kind();
  return stored.kind() == declared.kind() || (stored.kind() == kFloat && declared.kind() == kDouble) ||
         (IsText(stored) && declared.kind() == kString);
}

}  // namespace

bool IsReadableAs(const Type& stored, const Type& declared) { return AllScalars(stored, declared, OnlyWidens); }

bool IsCoercible(const Type& stored, const Type& declared) {
  return AllScalars(stored, declared, [](const Type& from, const Type& to) {
    if (OnlyWidens(from, to)) return true;
    if (to.kind() == kString) return from.kind() != kDate && from.kind() != kBinary && from.kind() != kFloat;
    return (from.is_number() && to.kind() == kDouble) || (IsText(from) && to.is_number());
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

}  // namespace limno
