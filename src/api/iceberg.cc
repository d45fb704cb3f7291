#include "api/iceberg.h"

#include "catalog/tables.h"
#include "classify/table_formats/table_formats.h"
#include "crawl/describe/describe.h"
#include "crawl/plan/definitions.h"
#include "objects/location.h"
#include "objects/stores.h"

namespace limno {

Result<Json> CreateTableOfAnyFormat(Context& context, Json& request) {
  const Json iceberg = request["OpenTableFormatInput"]["IcebergInput"];
  if (!iceberg) return CreateTable(context, request);
  if (!request["TableInput"] && request["Name"].text().empty())
    return Fail(ErrorKind::kInvalidInput, "TableInput or Name is required");
  const Json name = request["Name"];
  Json& input = request.At("TableInput");
  input.SetDefault("Name", name);

  const Json metadata = TRY(NewIcebergMetadata(input, iceberg));
  const std::string& location = metadata["location"].text();
  if (!location.starts_with('/') && !location.contains(":/"))
    return Fail(ErrorKind::kInvalidInput, "An Iceberg table's location must be a URL");
  const std::string written_url = FirstIcebergMetadataUrl(metadata);
  const std::string url = TRY(CanonicalUrl(written_url));
  TRY(context.services.policy.Check(url));

  const Classification described = TRY(DescribeIcebergMetadata(metadata, url));
  const Json storage = TableDefinition(RegisteredTable("", location, described), "", {}, {}).Take("StorageDescriptor");
  input.At("StorageDescriptor").SetDefault("Location", location);
  if (input["StorageDescriptor"]["Columns"].items().empty())
    input.At("StorageDescriptor").Set("Columns", storage["Columns"]);
  input.SetDefault("TableType", "EXTERNAL_TABLE");
  input.At("Parameters").Set("table_type", "ICEBERG");
  input.At("Parameters").Set("metadata_location", written_url);

  // The file comes last: if the table cannot be created it is not written, and if it cannot be, the table is not kept.
  TRY(CreateTable(context, request));
  if (!context.is_rehearsal) {
    // Other writers wait meanwhile, so a store that hangs is given up on soon.
    const auto objects =
        MakeObjectStore(context.services.policy, [deadline = Now() + 10 * kSecond] { return Now() > deadline; });
    if (const Result<> written = WriteObject(*objects, url, metadata.Dump()); !written) {
      return Failure(written.error())
          .Code(written.error().kind == ErrorKind::kAccessDenied ? "AccessDeniedException" : "InvalidInputException");
    }
  }
  return Done();
}

Result<Json> UpdateTableOfAnyFormat(Context& context, Json& request) {
  if (!request["UpdateOpenTableFormatInput"]) return UpdateTable(context, request);
  return Fail(ErrorKind::kUnsupported, "UpdateOpenTableFormatInput is not supported")
      .Fix("commit through an Iceberg client, which sends TableInput");
}

}  // namespace limno
