#include "classify/logs/log_formats.h"

#include "base/text.h"

namespace limno::classify {
namespace {

// Looser than Grok's own patterns, since a line that does not match is lost to queries.
constexpr std::string_view kFieldPatterns = R"grok(
F \S++
NUM [-\d.]++
TEXT [^"\\]*+(?:\\.[^"\\]*+)*+
STAMP \d{4}-\d\d-\d\dT[\d:.]++(?:Z|[-+][\d:]++)?
WEB_STAMP \d\d/\w{3}/\d{4}:[^\]]++
SYS_STAMP [A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?|%{STAMP}
SYS_OPENING (?:<\d{1,3}>)?%{SYS_STAMP:timestamp} (?!%{LOGLEVEL} )(?<logsource>[\w.:-]++)
DIGITS \d++
SYS_PID (?:\[%{DIGITS:pid:int}\])?:(?: |$)
ADDRESS \S+
WEB_REQUEST (?<verb>[A-Z]++) (?<request>[^\s"]++)(?: HTTP/%{NUM:httpversion})?|%{TEXT:rawrequest}
WEB_CLIENT (?<clientip>[\w.:%-]++(?:, [\w.:%-]++){0,16}+) %{F:ident} %{F:auth}
APACHE %{WEB_CLIENT} \[%{WEB_STAMP:timestamp}\] "%{WEB_REQUEST}" %{NUM:response:int} %{NUM:bytes:long}
LB_PEERS %{ADDRESS:client_ip}:%{DIGITS:client_port:int} (?:-|%{ADDRESS:target_ip}:%{DIGITS:target_port:int})
LB_TIMES %{NUM:request_processing_time:double} %{NUM:target_processing_time:double}
LB_RESPONSE %{NUM:response_processing_time:double} %{NUM:elb_status_code:int} %{NUM:target_status_code:int}
LB_REQUEST "%{F:request_verb} %{DATA:request_url} (?<request_proto>[^\s"]*+) ?"
BALANCED %{LB_PEERS} %{LB_TIMES} %{LB_RESPONSE} %{NUM:received_bytes:long} %{NUM:sent_bytes:long} %{LB_REQUEST}
APP_STAMP \d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z| ?[-+]\d\d:?\d\d)?
APP_LEVEL TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|(?<=\[)%{LOGLEVEL}(?=\])
APP_OPENING \[?%{APP_STAMP:timestamp}\]? (?:- )?(?:(?<context>[^,;|\t"{=]{1,80}?)(?: -|\.)? ?)??
)grok";

constexpr std::string_view kWebStamp = "[99/aaa/9999:";
constexpr std::string_view kIsoStamp = "9999-99-99T";
constexpr std::string_view kSyslogLine =
    R"(%{SYS_OPENING} (?:(?<program>[^\s\[:,]++)%{SYS_PID}|(?=last message|-- ))%{GREEDYDATA:message})";

constexpr std::string_view kCombinedLine = R"(%{APACHE} "%{TEXT:referrer}" "%{TEXT:agent}")";
// A time and a level, perhaps with a thread or a logger's name between them, as most logging libraries write by
// default.
constexpr std::string_view kApplicationLine =
    R"(%{APP_OPENING} *+\[?\b%{APP_LEVEL:level}\]?:?(?: ++-)?(?: ++|$)(?!\|)%{GREEDYDATA:message})";

constexpr LogFormat kFormats[] = {
    {"combined_apache", {3, kWebStamp}, kCombinedLine},
    {"apache", {3, kWebStamp}, "%{APACHE}"},
    {"combined_apache", {4, kWebStamp}, kCombinedLine},  // Behind a proxy, the client is a list.
    {"combined_apache", {4, kWebStamp}, R"(%{F:vhost} %{APACHE} "%{TEXT:referrer}" "%{TEXT:agent}")"},

    {"syslog", {2, "99:99:99"}, kSyslogLine},
    {"syslog", {0, kIsoStamp}, kSyslogLine},
    {"syslog",
     {1, kIsoStamp},
     R"(<%{DIGITS:priority:int}>1 %{F:timestamp} %{F:logsource} %{F:program} %{F:pid} %{F:msgid} )"
     R"((?<structured_data>-|(?:\[[^\]\\]*+(?:\\.[^\]\\]*+)*+\])++) ?%{GREEDYDATA:message})"},
    {"linux_kernel", {0, "["}, R"(\[ *(?=\d+\.\d{6}\])%{NUM:uptime:double}\] ?%{GREEDYDATA:message})"},

    {"ruby_logger",
     {1, "[9999-99-99T"},
     R"([DIWEFA], \[%{STAMP:timestamp} ?#%{DIGITS:pid:int}\] +%{WORD:loglevel} -- %{DATA:progname}:(?: |$))"
     R"(%{GREEDYDATA:message})"},
    {"squid",
     {0, "9999999999.999 "},
     R"(%{NUM:timestamp:double} +%{NUM:duration:long} %{F:client_address} (?<cache_result>\w++)/%{NUM:status_code:int} )"
     R"(%{NUM:bytes:long} %{F:request_method} %{F:url} %{F:user} (?<hierarchy_code>\w++)/%{F:server} %{F:content_type})"},
    {"redismonlog",
     {0, "9999999999.999999 ["},
     R"(%{NUM:timestamp:double} \[%{DIGITS:database:int} %{ADDRESS:client}\] "%{TEXT:command}" ?%{GREEDYDATA:params})"},
    {"redislog",
     {1, "99 aaa "},
     R"(\[?%{DIGITS:pid:int}(?:\]|:(?<role>[A-Z])) (?<timestamp>\d\d \w{3} (?:\d{4} )?[\d:.]++) (?<level>[-.*#]) )"
     R"(%{GREEDYDATA:message})"},

    {"alb_access_log",
     {1, kIsoStamp},
     R"((?<type>[a-z\d]++) %{STAMP:time} %{F:elb} %{BALANCED})",
     R"("%{TEXT:user_agent}" %{F:ssl_cipher} %{F:ssl_protocol} %{F:target_group_arn} "%{TEXT:trace_id}" )"
     R"("%{TEXT:domain_name}" "%{TEXT:chosen_cert_arn}" %{F:matched_rule_priority} %{F:request_creation_time} )"
     R"("%{TEXT:actions_executed}" "%{TEXT:redirect_url}" "%{TEXT:error_reason}" "%{TEXT:target_port_list}" )"
     R"("%{TEXT:target_status_code_list}" "%{TEXT:classification}" "%{TEXT:classification_reason}" )"
     R"(%{F:conn_trace_id})"},
    {"elb_access_log",
     {0, kIsoStamp},
     "%{STAMP:time} %{F:elb} %{BALANCED}",
     R"("%{TEXT:user_agent}" %{F:ssl_cipher} %{F:ssl_protocol})"},
    {"nlb_access_log",
     {2, kIsoStamp},
     "(?<type>tls) %{F:version} %{STAMP:time} %{F:elb} %{F:listener} %{ADDRESS:client_ip}:%{DIGITS:client_port:int} "
     "%{ADDRESS:destination_ip}:%{DIGITS:destination_port:int} %{NUM:connection_time:long} "
     "%{NUM:tls_handshake_time:long} %{NUM:received_bytes:long} %{NUM:sent_bytes:long}",
     "%{F:incoming_tls_alert} %{F:chosen_cert_arn} %{F:chosen_cert_serial} %{F:tls_cipher} %{F:tls_protocol_version} "
     "%{F:tls_named_group} %{F:domain_name} %{F:alpn_fe_protocol} %{F:alpn_be_protocol} "
     "%{F:alpn_client_preference_list} %{F:tls_connection_creation_time}"},
    // S3 does not escape the quotes inside a field.
    {"s3_access_log",
     {2, kWebStamp},
     R"(%{F:bucket_owner} %{F:bucket} \[%{WEB_STAMP:time}\] %{F:remote_ip} %{F:requester} %{F:request_id} )"
     R"(%{F:operation} %{F:key} (?:-|"%{DATA:request_uri}\") %{NUM:http_status:int} %{F:error_code} )"
     R"(%{NUM:bytes_sent:long} %{NUM:object_size:long} %{NUM:total_time:long} %{NUM:turn_around_time:long} )"
     R"((?:-|"%{DATA:referrer}\") (?:-|"%{DATA:user_agent}\"))",
     "%{F:version_id} %{F:host_id} %{F:signature_version} %{F:cipher_suite} %{F:authentication_type} %{F:host_header} "
     "%{F:tls_version} %{F:access_point_arn} %{F:acl_required}"},
    {"cri_log", {1, "std"}, "%{STAMP:timestamp} (?<stream>stdout|stderr) (?<tag>[FP]) ?%{GREEDYDATA:message}"},
    {.name = "application_log", .mark = {0, "9999-99-99"}, .fields = kApplicationLine, .is_loose = true},
    {.name = "application_log", .mark = {0, "9999/99/99"}, .fields = kApplicationLine, .is_loose = true},
    {.name = "application_log", .mark = {0, "[9999-99-99"}, .fields = kApplicationLine, .is_loose = true},
};

}  // namespace

std::span<const LogFormat> LogFormats() { return kFormats; }

std::string_view LogFieldPatterns() { return kFieldPatterns; }

std::string GrokOf(const LogFormat& format) {
  std::string pattern(format.fields);
  if (pattern.contains("%{GREEDYDATA:")) return pattern;
  std::string closers;
  for (const std::string_view field : Split(format.later_fields, ' ')) {
    if (field.empty()) continue;
    pattern.append("(?: ").append(field);
    closers += ")?";
  }
  return pattern + closers + "(?: .*)?";
}

}  // namespace limno::classify
