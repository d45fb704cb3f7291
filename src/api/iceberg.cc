#include "api/iceberg.h"

#include "base/location.h"
#include "classify/table_formats/table_formats.h"
#include "crawl/describe/describe.h"
#include "crawl/plan/definitions.h"
#include "glue/operations.h"
#include "glue/replies.h"
#include "objects/stores.h"

namespace limno::api {
namespace {

struct MetadataFile {
  std::string url;
  std::string text;
};

// Turns a request with OpenTableFormatInput into a plain one, and returns the file that its table then points to.
Result<std::optional<MetadataFile>> SpellOutIcebergTable(Json& request, const objects::AccessPolicy& policy) {
  const Json iceberg = request.Take("OpenTableFormatInput")["IcebergInput"];
  if (!iceberg) return std::nullopt;
  if (!request["TableInput"] && request["Name"].text().empty())
    return Fail(ErrorKind::kInvalidInput, "TableInput or Name is required");
  const Json name = request["Name"];
  Json& input = request.At("TableInput");
  input.SetDefault("Name", name);

  const Json metadata = TRY(classify::NewIcebergMetadata(input, iceberg));
  const std::string& location = metadata["location"].text();
  if (!location.starts_with('/') && !location.contains(":/"))
    return Fail(ErrorKind::kInvalidInput, "An Iceberg table's location must be a URL");
  const std::string written_url = classify::FirstIcebergMetadataUrl(metadata);
  const std::string url = TRY(CanonicalUrl(written_url));
  TRY(policy.Check(url));

  const classify::Classification described = TRY(classify::DescribeIcebergMetadata(metadata, url));
  const catalog::Table inferred = crawl::TableDefinition(crawl::RegisteredTable("", location, described), "", {}, {});
  input.At("StorageDescriptor").SetDefault("Location", location);
  if (input["StorageDescriptor"]["Columns"].items().empty())
    input.At("StorageDescriptor").Set("Columns", AsJson(inferred.storage.columns));
  input.SetDefault("TableType", "EXTERNAL_TABLE");
  input.At("Parameters").Set("table_type", "ICEBERG");
  input.At("Parameters").Set("metadata_location", written_url);

  return MetadataFile{.url = url, .text = metadata.Dump()};
}

Result<> Write(const MetadataFile& file, const objects::AccessPolicy& policy) {
  // A store that hangs is given up on before the caller gives up on us.
  const auto objects = objects::MakeObjectStore(policy, [deadline = Now() + 10 * kSecond] { return Now() > deadline; });
  const Result<> written = objects::WriteObject(*objects, file.url, file.text);
  if (written) return {};
  return Failure(written.error())
      .Code(written.error().kind == ErrorKind::kAccessDenied ? "AccessDeniedException" : "InvalidInputException");
}

}  // namespace

// The file comes last: if the table cannot be created it is not written, and if it cannot be, the table is not kept.
Result<Json> CreateTableOfAnyFormat(Context& context, Json& request) {
  const auto file = TRY(SpellOutIcebergTable(request, context.services.policy));
  TRY(glue::CreateTable(context, request));
  if (file && !context.is_rehearsal) TRY(Write(*file, context.services.policy));
  return glue::Done();
}

bool IsForOpenTableFormat(const Json& request) { return !request["OpenTableFormatInput"].is_null(); }

// Here the file must come first. After a trial run, only a caller who loses a race for the name leaves one behind.
Result<Json> CreateIcebergTable(const Errand& errand, Json& request) {
  const auto create = [&](glue::Client& catalog) { return catalog.Call("CreateTable", request); };
  if (const auto file = TRY(SpellOutIcebergTable(request, errand.services.policy))) {
    TRY(errand.catalog.Transact(catalog::Access::kRehearse, [&](glue::Client& trial, catalog::Transaction&) {
      return create(trial).transform([](const Json&) {});
    }));
    TRY(Write(*file, errand.services.policy));
  }
  return create(errand.catalog);
}

Result<Json> UpdateTableOfAnyFormat(Context& context, Json& request) {
  if (!request["UpdateOpenTableFormatInput"]["UpdateIcebergInput"]) return glue::UpdateTable(context, request);
  return Fail(ErrorKind::kUnsupported, "UpdateOpenTableFormatInput is not supported")
      .Fix("commit through an Iceberg client, which sends TableInput");
}

}  // namespace limno::api
