#pragma once

#include <functional>
#include <string_view>

#include "base/json.h"
#include "catalog/session.h"
#include "glue/replies.h"

namespace limno::glue {

// A catalog as commands and crawls see it: Glue's operations, answered in this process or by a remote endpoint.
class Client {
 public:
  virtual ~Client() = default;

  // Members that the operation's input lacks are dropped, so an entity that was read can be sent back as it is.
  // Errors carry Glue's code, and the matching kind.
  virtual Result<Json> Call(std::string_view operation, Json request) = 0;

  // The same for a call that the caller can do without: a failing endpoint is not asked for long.
  virtual Result<Json> Try(std::string_view operation, Json request) { return Call(operation, std::move(request)); }

  // Runs `work` with a client for its calls, and the rows where Limno keeps its own notes on this catalog.
  // For a local catalog all is one transaction. For a remote one only the notes are, and they lie in a local file.
  // In a rehearsal a local catalog raises its own objections, and a remote one is only read.
  using Work = std::function<Result<>(Client&, catalog::Transaction& notes)>;
  virtual Result<> Transact(catalog::Access access, const Work& work) = 0;

  // The typed catalog behind a local client: all of it, or within Transact the session. Otherwise null.
  [[nodiscard]] virtual const catalog::Catalog* local_catalog() const { return nullptr; }
  [[nodiscard]] virtual catalog::Session* local_session() { return nullptr; }
};

// Takes all steps of some writing, in transactions so short that other writers hardly wait. A step returns whether
// there are more. If one fails, those of earlier transactions stay done.
using Step = std::function<Result<bool>(Client&, catalog::Transaction& notes)>;
Result<> InTurns(Client& client, const Step& step);

// The reply, or null if the entity does not exist.
Result<Json> CallIfExists(Client& client, std::string_view operation, Json request);

// Visits each item of a paged listing.
Result<> ForEachItem(Client& client, std::string_view operation, Json request, std::string_view list_name,
                     const std::function<Result<>(Json& item)>& visit);

// Sends entries in batches of Glue's size. An entry that fails fails the call, unless its kind is `tolerated`.
class Batcher {
 public:
  struct Operation {
    std::string_view name;
    std::string_view list_name;
    std::size_t size;
    ErrorKind tolerated;
  };

  static constexpr Operation kCreatePartitions{"BatchCreatePartition", "PartitionInputList", 100,
                                               ErrorKind::kAlreadyExists};
  static constexpr Operation kUpdatePartitions{"BatchUpdatePartition", "Entries", 100, ErrorKind::kNotFound};
  static constexpr Operation kDeletePartitions{"BatchDeletePartition", "PartitionsToDelete", 25, ErrorKind::kNotFound};

  // `request` holds the members that every batch has.
  Batcher(Client& client, const Operation& operation, Json request)
      : client_(client), operation_(operation), request_(std::move(request)) {}

  Result<> Add(Json entry);
  Result<> Flush();

  // How many entries failed in the tolerated way.
  [[nodiscard]] std::size_t passed_over() const { return passed_over_; }

 private:
  Client& client_;
  Operation operation_;
  Json request_;
  Json::Array entries_;
  std::size_t passed_over_ = 0;
};

}  // namespace limno::glue
