#include "classify/json/cloudtrail.h"

#include "base/text.h"
#include "classify/hive_classes.h"
#include "classify/json/json_notes.h"
#include "classify/json/json_reader.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace limno::classify {
namespace {

// The parts that differ from one service to the next are strings, to be read with json_extract.
constexpr std::string_view kEventType = R"(struct<
  eventVersion:string,
  userIdentity:struct<
    type:string, principalId:string, arn:string, accountId:string, invokedBy:string, accessKeyId:string,
    userName:string, onBehalfOf:struct<userId:string, identityStoreArn:string>,
    sessionContext:struct<
      attributes:struct<mfaAuthenticated:string, creationDate:string>,
      sessionIssuer:struct<type:string, principalId:string, arn:string, accountId:string, userName:string>,
      ec2RoleDelivery:string,
      webIdFederationData:struct<federatedProvider:string, attributes:map<string,string>>>>,
  eventTime:string, eventSource:string, eventName:string, awsRegion:string, sourceIPAddress:string, userAgent:string,
  errorCode:string, errorMessage:string, requestParameters:string, responseElements:string, additionalEventData:string,
  requestID:string, eventID:string, resources:array<struct<arn:string, accountId:string, type:string>>,
  eventType:string, apiVersion:string, readOnly:string, recipientAccountId:string, serviceEventDetails:string,
  sharedEventID:string, vpcEndpointId:string, vpcEndpointAccountId:string, eventCategory:string,
  managementEvent:string, addendum:struct<reason:string, updatedFields:string, originalRequestID:string,
  originalEventID:string>, sessionCredentialFromConsole:string, edgeDeviceDetails:string,
  tlsDetails:struct<tlsVersion:string, cipherSuite:string, clientProvidedHostHeader:string>>)";

// Moves past the tokens, if the text starts with them.
bool Take(std::string_view& text, std::initializer_list<std::string_view> tokens) {
  for (const std::string_view token : tokens) {
    text = Trim(text);
    if (!text.starts_with(token)) return false;
    text.remove_prefix(token.size());
  }
  return true;
}

// Notifications of S3, SQS and others have the same envelope, but their source is like "aws:s3".
bool OpensCloudTrail(std::string_view text) {
  constexpr std::string_view kSourceKey = R"("eventSource")";
  if (!Take(text, {"{", R"("Records")", ":", "[", "{"})) return false;
  const bool has_time = text.contains(R"("eventTime")");
  const bool has_version = text.contains(R"("eventVersion")");
  const std::size_t source = text.find(kSourceKey);
  if (source == std::string_view::npos) return has_version && (has_time || text.contains(R"("eventName")"));
  text.remove_prefix(source);
  return Take(text, {kSourceKey, ":", "\""}) && !text.substr(0, text.find('"')).contains(':') &&
         (has_time || has_version);
}

// The documented fields, then any newer ones that the file has.
Schema EventColumns(const Schema& seen) {
  static const Type kEvent = schema::ParseType(kEventType).value();
  Schema untyped = seen;
  for (Field& field : untyped) field.type = {};
  schema::SchemaUnion columns;
  columns.Add(kEvent.children());
  columns.Add(untyped);
  return std::move(columns).fields();
}

}  // namespace

Result<std::optional<Sample>> ClassifyCloudTrail(std::string_view opening, objects::Content& content,
                                                 const SampleLimits& limits) {
  if (!OpensCloudTrail(opening)) return std::nullopt;
  SampleWindow window(content, limits);
  JsonRecords events(/*names_only=*/true);
  const JsonSurvey survey =
      TRY(JsonReader(window, events).ReadMatches({{.name = "Records"}, {.kind = PathStep::kEveryElement}}));
  if (survey.records == 0) return Damaged(survey);

  Storage storage = TextStorage("org.apache.hive.hcatalog.data.JsonSerDe");
  storage.input_format = "com.amazon.emr.cloudtrail.CloudTrailInputFormat";
  SampleDraft draft("cloudtrail", std::move(storage));
  draft.classification().columns = EventColumns(TRY(events.shape().TakeColumns()).columns);
  draft.AddNote(
      {.code = "cloudtrail_engine",
       .severity = Severity::kWarning,
       .cause = "CloudTrail keeps a file's events in one array, which only AWS's CloudTrailInputFormat splits",
       .effect = "Athena and EMR read the table; Trino and Spark elsewhere cannot",
       .remedy = "query it with Athena, or write the events one a line for other engines"});
  NoteDamage(survey, draft);
  return std::move(draft).Finish(window, survey.records);
}

}  // namespace limno::classify
