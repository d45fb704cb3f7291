#pragma once

#include <optional>
#include <string>

#include "deploy/template.h"

namespace limno::deploy {

// The kind of entity that a resource of this type makes, if it makes one.
std::optional<glue::EntityKind> KindOfResourceType(std::string_view type);

// `properties` are the evaluated ones of `resource`. `made_up_name` serves if they give none.
Result<GlueResource> ToGlueResource(glue::EntityKind kind, const TemplateNode& resource, Json properties,
                                    const std::string& made_up_name);

// What Ref gives: the name as the template spells it.
std::string RefOf(const glue::Entity& entity);

}  // namespace limno::deploy
