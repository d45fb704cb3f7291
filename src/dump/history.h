#pragma once

#include "catalog/entity.h"
#include "catalog/session.h"

// What Glue's operations cannot say, and a backup must bring back. It is written below them, in a local catalog.
namespace limno {

// Gives an entity that was just written the times, author and version that `shown` has.
Result<> RestoreHistory(Session& session, EntityKind kind, const Json& shown);

// For a partition whose values no longer match its table's keys in number. Returns false if it exists.
Result<bool> RestoreStrandedPartition(Session& session, const Entity& partition, const Json& creation_time);

// While it lives, what the session creates bears the creation time of `shown`. The session may be null.
class Backdating {
 public:
  Backdating(Session* session, const Json& shown);
  Backdating(const Backdating&) = delete;
  Backdating& operator=(const Backdating&) = delete;
  ~Backdating();

 private:
  Session* session_;
  Millis present_ = 0;
};

}  // namespace limno
