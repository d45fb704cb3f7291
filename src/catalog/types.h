#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/codec.h"
#include "base/parameters.h"

// What a catalog holds. The JSON of each is the stored document, and has the shape of Glue's reply.
// A struct has a field for all that Limno's rules look at, and carries the rest along in `other`.
namespace limno::catalog {

// Seconds since 1970.
using Time = std::optional<double>;

// Where a resource link leads. `name` is empty for a database.
struct Link {
  std::string database;
  std::string name;
  Others other;

  bool operator==(const Link&) const = default;
  static constexpr auto Members() {
    return std::tuple{Member{"DatabaseName", &Link::database}, Member{"Name", &Link::name}};
  }
};

struct Database {
  std::string name;
  std::optional<Link> target;
  Json default_permissions;
  Time create_time;
  std::string catalog_id;
  Others other;

  bool operator==(const Database&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Name", &Database::name), Member{"TargetDatabase", &Database::target},
                      Member{"CreateTableDefaultPermissions", &Database::default_permissions},
                      Member{"CreateTime", &Database::create_time}, Member{"CatalogId", &Database::catalog_id}};
  }
};

// A column or a partition key.
struct Column {
  std::string name;
  std::string type;
  std::string comment;
  Parameters parameters;
  Others other;

  bool operator==(const Column&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Name", &Column::name), Member{"Type", &Column::type},
                      Member{"Comment", &Column::comment}, Member{"Parameters", &Column::parameters}};
  }
};

using Columns = SharedList<Column>;

// The class that turns a file's records into rows, and its settings.
struct Serde {
  std::string library;
  Parameters parameters;
  Others other;

  bool operator==(const Serde&) const = default;
  static constexpr auto Members() {
    return std::tuple{Member{"SerializationLibrary", &Serde::library}, Member{"Parameters", &Serde::parameters}};
  }
};

struct SortColumn {
  std::string name;
  int ascends = 1;

  bool operator==(const SortColumn&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Column", &SortColumn::name), Member{"SortOrder", &SortColumn::ascends}};
  }
};

// Where the files of a table or a partition lie, and how they are read.
struct Storage {
  Columns columns;
  std::string location;
  std::string input_format;
  std::string output_format;
  std::optional<bool> is_compressed;
  std::optional<int> bucket_count;
  Serde serde;
  std::vector<std::string> bucket_columns;
  std::vector<SortColumn> sort_columns;
  Parameters parameters;
  std::optional<bool> has_subfolders;
  Others other;

  [[nodiscard]] bool is_given() const { return !codec::IsEmpty(*this); }

  bool operator==(const Storage&) const = default;
  static constexpr auto Members() {
    return std::tuple{Member{"Columns", &Storage::columns},
                      Member{"Location", &Storage::location},
                      Member{"InputFormat", &Storage::input_format},
                      Member{"OutputFormat", &Storage::output_format},
                      Member{"Compressed", &Storage::is_compressed},
                      Member{"NumberOfBuckets", &Storage::bucket_count},
                      Member{"SerdeInfo", &Storage::serde},
                      Member{"BucketColumns", &Storage::bucket_columns},
                      Member{"SortColumns", &Storage::sort_columns},
                      Member{"Parameters", &Storage::parameters},
                      Member{"StoredAsSubDirectories", &Storage::has_subfolders}};
  }
};

// A view's SQL in one dialect.
struct ViewRepresentation {
  std::string dialect;
  Others other;

  bool operator==(const ViewRepresentation&) const = default;
  static constexpr auto Members() { return std::tuple{Member{"Dialect", &ViewRepresentation::dialect}}; }
};

struct View {
  std::vector<ViewRepresentation> representations;
  Others other;

  bool operator==(const View&) const = default;
  static constexpr auto Members() { return std::tuple{Member{"Representations", &View::representations}}; }
};

struct Table {
  std::string name;
  std::string description;
  std::string owner;
  std::optional<int> retention;
  std::string type;
  Storage storage;
  Columns keys;
  Parameters parameters;
  std::optional<Link> target;
  std::optional<View> view;
  Time last_access_time;

  // The catalog sets these.
  std::string database;
  Time create_time;
  Time update_time;
  std::string created_by;
  std::string catalog_id;
  std::string version;
  std::optional<bool> is_in_lake_formation;
  std::optional<bool> is_multi_dialect_view;

  Others other;

  bool operator==(const Table&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Name", &Table::name),
                      Member{"DatabaseName", &Table::database},
                      Member{"Description", &Table::description},
                      Member{"Owner", &Table::owner},
                      Member{"Retention", &Table::retention},
                      Member{"TableType", &Table::type},
                      Member{"StorageDescriptor", &Table::storage},
                      Member{"PartitionKeys", &Table::keys},
                      Member{"Parameters", &Table::parameters},
                      Member{"TargetTable", &Table::target},
                      Member{"ViewDefinition", &Table::view},
                      Member{"LastAccessTime", &Table::last_access_time},
                      Member{"CreateTime", &Table::create_time},
                      Member{"UpdateTime", &Table::update_time},
                      Member{"CreatedBy", &Table::created_by},
                      Member{"CatalogId", &Table::catalog_id},
                      Member{"VersionId", &Table::version},
                      Member{"IsRegisteredWithLakeFormation", &Table::is_in_lake_formation},
                      Member{"IsMultiDialectView", &Table::is_multi_dialect_view}};
  }
};

// One for each of a table's keys.
using Values = std::vector<std::string>;

struct Partition {
  Values values;
  Storage storage;
  Parameters parameters;

  // The catalog sets these.
  Time creation_time;
  std::string database;
  std::string table;
  std::string catalog_id;

  Others other;

  bool operator==(const Partition&) const = default;
  static constexpr auto Members() {
    return std::tuple{Member{"Values", &Partition::values},         Member{"StorageDescriptor", &Partition::storage},
                      Member{"Parameters", &Partition::parameters}, Member{"CreationTime", &Partition::creation_time},
                      Member{"DatabaseName", &Partition::database}, Member{"TableName", &Partition::table},
                      Member{"CatalogId", &Partition::catalog_id}};
  }
};

struct IndexDefinition {
  std::string name;
  std::vector<std::string> keys;

  static constexpr auto Members() {
    return std::tuple{Required("IndexName", &IndexDefinition::name), Required("Keys", &IndexDefinition::keys)};
  }
};

struct ColumnStatistics {
  std::string column;
  Others other;

  bool operator==(const ColumnStatistics&) const = default;
  static constexpr auto Members() { return std::tuple{Required("ColumnName", &ColumnStatistics::column)}; }
};

struct Function {
  std::string name;
  std::string type;

  // The catalog sets these.
  std::string database;
  Time create_time;
  std::string catalog_id;

  Others other;

  static constexpr auto Members() {
    return std::tuple{Member{"FunctionName", &Function::name}, Member{"FunctionType", &Function::type},
                      Member{"DatabaseName", &Function::database}, Member{"CreateTime", &Function::create_time},
                      Member{"CatalogId", &Function::catalog_id}};
  }
};

struct Connection {
  std::string name;
  std::string type;
  std::vector<std::string> match_criteria;

  // The catalog sets these.
  Time creation_time;
  Time update_time;
  std::string updated_by;
  std::string status;

  Others other;

  bool operator==(const Connection&) const = default;
  static constexpr auto Members() {
    return std::tuple{Required("Name", &Connection::name),
                      Member{"ConnectionType", &Connection::type},
                      Member{"MatchCriteria", &Connection::match_criteria},
                      Member{"CreationTime", &Connection::creation_time},
                      Member{"LastUpdatedTime", &Connection::update_time},
                      Member{"LastUpdatedBy", &Connection::updated_by},
                      Member{"Status", &Connection::status}};
  }
};

}  // namespace limno::catalog

namespace limno::codec {

// These are compiled once, in types.cc.
extern template Json Write(const catalog::Column& value);
extern template bool Read(Json& json, catalog::Column& value);
extern template Json Write(const catalog::Storage& value);
extern template bool Read(Json& json, catalog::Storage& value);
extern template Json Write(const catalog::Table& value);
extern template bool Read(Json& json, catalog::Table& value);
extern template Json Write(const catalog::Partition& value);
extern template bool Read(Json& json, catalog::Partition& value);

}  // namespace limno::codec
