#pragma once

#include <map>
#include <string>
#include <utility>

#include "glue/client/entity.h"

namespace limno::deploy {

// An entity that a stack manages. It holds names and a digest, never the definition, which may have passwords.
struct StackMember {
  std::string id;
  glue::Entity entity;  // Its names only.
  std::string digest;   // Of the request that was last applied.
  Json created;         // Its creation time, which tells it from a namesake that someone made later.
  Json tags;
  bool is_adopted = false;
  bool is_retained = false;
  bool is_retained_if_replaced = false;
};

using EntityKey = std::pair<glue::EntityKind, std::string>;

// What is noted of a stack between runs.
struct StackRecord {
  std::string template_path;
  Json parameters;
  Json exports;
  std::map<EntityKey, StackMember> members;  // In an order in which they can be created.

  static StackRecord FromJson(const Json& json);
  [[nodiscard]] Json ToJson() const;
};

inline EntityKey KeyOf(const glue::Entity& entity) { return {entity.kind, entity.name()}; }

}  // namespace limno::deploy
