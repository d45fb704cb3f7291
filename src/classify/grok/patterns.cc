#include "classify/grok/patterns.h"

#include <algorithm>

namespace limno::classify {
namespace {

// Java recurses once for each turn of a repeated group, so long runs are matched by repeating a class instead.
constexpr GrokPattern kPatterns[] = {
    // Text
    {"WORD", R"(\b\w+\b)"},
    {"NOTSPACE", R"(\S+)"},
    {"SPACE", R"(\s*)"},
    {"DATA", ".*?"},
    {"GREEDYDATA", ".*"},
    {"QUOTEDSTRING",
     R"((?<!\\)(?:"[^"\\]*+(?:\\.[^"\\]*+)*+"|'[^'\\]*+(?:\\.[^'\\]*+)*+'|`[^`\\]*+(?:\\.[^`\\]*+)*+`))"},
    {"QS", "%{QUOTEDSTRING}"},
    {"UUID", "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){4}[0-9a-fA-F]{8}"},
    {"USERNAME", R"([\w.-]+)"},
    {"USER", "%{USERNAME}"},
    {"BOOLEAN", "(?i:true|false)"},
    {"LOGLEVEL",
     "(?i:trace|debug|info(?:rmation)?|notice|warn(?:ing)?|err(?:or)?|crit(?:ical)?|severe|fatal|alert|"
     "emerg(?:ency)?)"},

    // Numbers
    {"INT", R"([-+]?\d+)"},
    {"POSINT", R"(\b(?!0)\d+\b)"},
    {"NONNEGINT", R"(\b\d+\b)"},
    {"BASE10NUM", R"((?<![\d.+-])[-+]?(?>\d*\.\d+|\d+))"},
    {"NUMBER", "%{BASE10NUM}"},
    {"BASE16NUM", R"((?<![\da-fA-F])[-+]?(?:0[xX])?[\da-fA-F]+)"},
    {"BASE16FLOAT", R"((?<![\w.])[-+]?(?:0[xX])?(?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+)\b)"},

    // Networks
    {"IPV4", R"((?<!\d)(?:(?:[01]?\d?\d|2[0-4]\d|25[0-5])\.){3}(?:[01]?\d?\d|2[0-4]\d|25[0-5])(?!\d))"},
    // Eight groups, or fewer around "::". The last two may be an IPv4 address.
    {"IPV6", R"((?:(?:[\da-fA-F]{1,4}:){6}|(?:(?:[\da-fA-F]{1,4}:){1,7}|:):(?:[\da-fA-F]{1,4}:){0,6}))"
             R"((?:\d{1,3}(?:\.\d{1,3}){3}|[\da-fA-F]{1,4}(?::[\da-fA-F]{1,4})?|(?<=::))(?:%\w+)?)"},
    {"IP", "%{IPV4}|%{IPV6}"},
    {"HOSTNAME", R"(\b[a-zA-Z\d][\w-]*(?:\.[a-zA-Z\d][\w-]*)*\.?)"},
    {"HOST", "%{HOSTNAME}"},
    {"IPORHOST", "%{IP}|%{HOSTNAME}"},
    {"HOSTPORT", "%{IPORHOST}:%{POSINT:PORT}"},
    {"CISCOMAC", R"([\da-fA-F]{4}(?:\.[\da-fA-F]{4}){2})"},
    {"WINDOWSMAC", R"([\da-fA-F]{2}(?:-[\da-fA-F]{2}){5})"},
    {"COMMONMAC", R"([\da-fA-F]{2}(?::[\da-fA-F]{2}){5})"},
    {"MAC", "%{COMMONMAC}|%{WINDOWSMAC}|%{CISCOMAC}"},

    // Paths
    {"UNIXPATH", R"(/[\w/.,:@!$%+~-]*)"},
    {"WINPATH", R"((?:[a-zA-Z]:|\\)\\[^?*"<>|]*)"},
    {"PATH", "%{UNIXPATH}|%{WINPATH}"},
    {"TTY", R"(/dev/(?:pts/|tty[a-zA-Z]*/?)\d+)"},
    {"URIPROTO", R"([a-zA-Z][a-zA-Z\d+.-]*)"},
    {"URIHOST", "%{IPORHOST}(?::%{POSINT:port})?"},
    {"URIPATH", R"(/[\w/.,;:=@#%&$+!*'(){}~-]*)"},
    {"URIPARAM", R"(\?[\w/.,;:=@#%&$+!*'(){}~?|<>\[\]-]*)"},
    {"URIPATHPARAM", "%{URIPATH}%{URIPARAM}?"},
    {"URI", R"(%{URIPROTO}://(?:[^\s/@]+@)?%{URIHOST}?%{URIPATH}?%{URIPARAM}?)"},

    // Parts of dates
    {"YEAR", R"(\d{4}|\d{2})"},
    {"MONTH", R"(\b(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|)"
              R"(oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b)"},
    {"MONTHNUM", "1[0-2]|0?[1-9]"},
    {"MONTHNUM2", "1[0-2]|0[1-9]"},
    {"MONTHDAY", R"(3[01]|[12]\d|0?[1-9])"},
    {"DAY", "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun"},
    {"HOUR", R"(2[0-3]|[01]?\d)"},
    {"MINUTE", R"([0-5]\d)"},
    {"SECOND", R"((?:60|[0-5]?\d)(?:[.,:]\d+)?)"},
    {"TIME", R"((?<!\d)%{HOUR}:%{MINUTE}(?::%{SECOND})?(?!\d))"},
    {"TZ", "UTC|GMT|[ECMP][SD]T"},
    {"ISO8601_TIMEZONE", "Z|[-+]%{HOUR}(?::?%{MINUTE})?"},
    {"ISO8601_SECOND", "%{SECOND}"},

    // Dates
    {"DATE_US", "%{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}"},
    {"DATE_EU", "%{MONTHDAY}[-/.]%{MONTHNUM}[-/.]%{YEAR}"},
    {"DATESTAMP_US", "%{DATE_US}[ -]%{TIME}"},
    {"DATESTAMP_EU", "%{DATE_EU}[ -]%{TIME}"},
    {"TIMESTAMP_ISO8601", "%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[T ]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?"},
    {"DATESTAMP_RFC822", "%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}"},
    {"DATESTAMP_RFC2822", "%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} (?:%{ISO8601_TIMEZONE}|%{TZ})"},
    {"DATESTAMP_OTHER", "%{DAY} %{MONTH} +%{MONTHDAY} %{TIME} %{TZ} %{YEAR}"},
    {"DATESTAMP_EVENTLOG", "%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}"},
    {"CISCOTIMESTAMP", "%{MONTH} +%{MONTHDAY} (?:%{YEAR} )?%{TIME}"},
    {"SYSLOGTIMESTAMP", "%{MONTH} +%{MONTHDAY} %{TIME}"},
    {"HTTPDATE", "%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}"},

    // Syslog
    {"PROG", R"([^\s\[\]:]+)"},
    {"SYSLOGPROG", R"(%{PROG:program}(?:\[%{NONNEGINT:pid}\])?)"},
    {"SYSLOGHOST", "%{IPORHOST}"},
    {"SYSLOGFACILITY", R"(<%{NONNEGINT:facility}\.%{NONNEGINT:priority}>)"},
    {"SYSLOGBASE", "%{SYSLOGTIMESTAMP:timestamp} (?:%{SYSLOGFACILITY} )?%{SYSLOGHOST:logsource} %{SYSLOGPROG}:"},
    {"MESSAGESLOG", "%{SYSLOGBASE} %{DATA}"},

    // Apache
    {"COMMONAPACHELOG", R"(%{IPORHOST:clientip} %{NOTSPACE:ident} %{NOTSPACE:auth} \[%{HTTPDATE:timestamp}\] )"
                        R"("(?:%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion})?|%{DATA:rawrequest})\" )"
                        R"(%{INT:response} (?:-|%{INT:bytes}))"},
    {"COMBINEDAPACHELOG", "%{COMMONAPACHELOG} %{QS:referrer} %{QS:agent}"},
    {"COMMONAPACHELOG_DATATYPED",
     R"(%{IPORHOST:clientip} %{NOTSPACE:ident} %{NOTSPACE:auth} \[%{HTTPDATE:timestamp}\] )"
     R"("(?:%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion:float})?|%{DATA:rawrequest})\" )"
     R"(%{INT:response:int} (?:-|%{INT:bytes:long}))"},
};

}  // namespace

std::span<const GrokPattern> BuiltInGrokPatterns() { return kPatterns; }

std::string_view BuiltInGrokPattern(std::string_view name) {
  const auto* found = std::ranges::find(kPatterns, name, &GrokPattern::name);
  return found == std::end(kPatterns) ? "" : found->definition;
}

}  // namespace limno::classify
