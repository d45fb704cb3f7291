#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "deploy/parameters.h"
#include "glue/client/entity.h"

namespace limno::deploy {

struct DeployOptions {
  std::string stack;
  bool is_stack_named = false;  // By the user, and not after the file.
  std::string template_path;    // Absolute.
  std::string template_text;
  Values parameters;
  std::string region;
  bool deletes = false;
  bool adopts = false;
  bool is_dry_run = false;
  std::atomic<std::uint64_t>& changes_done;
};

enum class DeployAction : std::uint8_t { kCreate, kUpdate, kAdopt, kDelete, kKeep, kUnchanged, kSkip };

struct DeployStep {
  DeployAction action;
  std::string id;
  std::string type;
  std::string name;
  std::string note;
};

struct DeployReport {
  std::vector<DeployStep> steps;
  std::vector<std::string> remarks;
};

// Brings a stack's entities to what its template says, or deletes them. The work is rehearsed first, so a fault in
// the template writes nothing. A local catalog gets all or nothing; a remote one can be deployed to again.
Result<DeployReport> Deploy(glue::Client& catalog, const DeployOptions& options);

}  // namespace limno::deploy
