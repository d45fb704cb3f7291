#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "deploy/parameters.h"
#include "glue/client/entity.h"

namespace limno::deploy {

struct GlueResource {
  std::string id;
  int line = 0;
  glue::Entity entity;  // Its request has Glue's shape.
  Json tags;
  bool is_retained = false;  // By DeletionPolicy.
  bool is_retained_if_replaced = false;
};

// What a template asks of the catalog.
struct Blueprint {
  std::vector<GlueResource> resources;  // In an order in which they can be created.
  Values skipped;                       // The types of the other resources, by id.
  std::vector<std::string> remarks;
  Json parameters;  // To remember.
  Values exports;   // Without those that hold a secret.
};

struct TemplateContext {
  std::string stack;
  glue::Account account;
  Values parameters;
  Json earlier_parameters;
  Values exports;  // Of other stacks.
};

// Evaluates a CloudFormation template, in YAML or JSON. An error's subject is "line 12" or "line 12, resource Id".
Result<Blueprint> EvaluateTemplate(std::string_view text, const TemplateContext& context);

Failure AboutResource(const Error& error, std::string_view id, int line);

}  // namespace limno::deploy
