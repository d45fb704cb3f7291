#pragma once

#include "catalog/session.h"
#include "glue/client/entity.h"

// What Glue's operations cannot say, and a backup must bring back. It is written below them, in a local catalog.
namespace limno::dump {

// Gives an entity that was just written the times, author and version that `shown` has.
Result<> RestoreHistory(catalog::Session& session, glue::EntityKind kind, const Json& shown);

// For a partition whose values no longer match its table's keys in number. Returns false if it exists.
Result<bool> RestoreStrandedPartition(catalog::Session& session, const glue::Entity& partition,
                                      const Json& creation_time);

// While it lives, what the session creates bears the creation time of `shown`. The session may be null.
class Backdating {
 public:
  Backdating(catalog::Session* session, const Json& shown);
  Backdating(const Backdating&) = delete;
  Backdating& operator=(const Backdating&) = delete;
  ~Backdating();

 private:
  catalog::Session* session_;
  Millis present_ = 0;
};

}  // namespace limno::dump
