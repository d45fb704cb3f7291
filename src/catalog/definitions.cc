#include "catalog/definitions.h"

namespace limno::catalog {
namespace {

std::string_view NounOf(DefinitionKind kind) {
  switch (kind) {
    case DefinitionKind::kConnection:
      return "Connection";
    case DefinitionKind::kClassifier:
      return "Classifier";
    case DefinitionKind::kCrawler:
      return "Crawler";
    default:
      return "Definition";
  }
}

}  // namespace

Failure NoSuchDefinition(DefinitionKind kind, std::string_view name) {
  return Fail(ErrorKind::kNotFound, "{} entry with name {} does not exist", NounOf(kind), name);
}

Failure DefinitionExists(DefinitionKind kind, std::string_view name) {
  return Fail(ErrorKind::kAlreadyExists, "{} {} already exists.", NounOf(kind), name);
}

}  // namespace limno::catalog
