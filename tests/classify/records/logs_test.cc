#include <algorithm>
#include <set>
#include <sstream>

#include "classify/grok/expansion.h"
#include "classify/grok/grok_classifier.h"
#include "classify/grok/line_regex.h"
#include "classify/grok/patterns.h"
#include "classify/hive_classes.h"
#include "classify/logs/logs_classifier.h"
#include "outcome.h"

namespace limno {
namespace {

using namespace classify;

const std::unique_ptr<Classifier> kLogs = MakeLogsClassifier();

// The row that RegexSerDe makes of the line, as " name=value " for each column with a value.
std::string RowOf(const Classification& log, std::string_view line) {
  const LineRegex regex = Must(LineRegex::Compile(log.storage.serde_parameters.at("input.regex"), LineRegex::kBuiltIn));
  LineRegex::Matcher matcher(regex);
  if (!Must(matcher.Matches(line))) return "no match";
  std::string row = " ";
  for (std::size_t i = 0; i < log.columns.size(); ++i) {
    const std::string_view value = matcher.Group(i + 1).value_or("");
    if (!value.empty()) row += fmt::format("{}={} ", log.columns[i].name, value);
  }
  return row;
}

struct LogCase {
  std::string format;
  std::string line;
  std::vector<std::string> values;
  std::string header;
};

const std::string kCommonLine = R"(10.0.0.7 - ana [02/Jan/2024:03:04:05 +0100] "GET /a?b=1,2 HTTP/1.1" 200 512)";

const LogCase kLogCases[] = {
    {"apache", kCommonLine, {"clientip=10.0.0.7 ident=- auth=ana", "request=/a?b=1,2 httpversion=1.1 response=200"}},
    {"apache", R"(::1 - - [02/Jan/2024:03:04:05 +0000] "\x16\x03" 400 -)", {R"(rawrequest=\x16\x03 response=400)"}},
    {"combined_apache", kCommonLine + R"( "-" "Fox \"9\"" 0.031)", {R"(bytes=512 referrer=- agent=Fox \"9\")"}},
    {"combined_apache", "shop:443 " + kCommonLine + R"( "-" "Fox")", {"vhost=shop:443 clientip=10.0.0.7"}},
    {"combined_apache", "10.0.0.9, " + kCommonLine + R"( "-" "Fox")", {"clientip=10.0.0.9, 10.0.0.7 ident=-"}},
    {"cri_log", "2024-01-02T03:04:05.000000006Z stderr F up: 1, 2", {"stream=stderr tag=F message=up: 1, 2"}},
    {"application_log", "2024-01-02T03:04:05Z INFO main: started", {"level=INFO message=main: started"}},
    {"application_log",
     "2024-01-02 03:04:05,006 - shop.cart - WARNING - -1 left, INFO sent",
     {"timestamp=2024-01-02 03:04:05,006 context=shop.cart level=WARNING message=-1 left, INFO sent"}},
    {"application_log",
     "2024-01-02 03:04:05.006 [main] ERROR a.B - no",
     {"context=[main] level=ERROR message=a.B - no"}},
    {"application_log", "2024-01-02 03:04:05.006  INFO 7 --- up", {"timestamp=2024-01-02 03:04:05.006 level=INFO"}},
    {"application_log", "2024/01/02 03:04:05 [error] 7#7: gone", {"level=error message=7#7: gone"}},
    {"application_log", "[2024-01-02 03:04:05] shop.DEBUG: up", {"context=shop level=DEBUG message=up"}},
    {"syslog", "Jan  2 03:04:05 alba sshd[81]: Closed: 1, 2", {"program=sshd pid=81 message=Closed: 1, 2"}},
    {"syslog", "2024-01-02T03:04:05.1+01:00 alba cron: ran", {"logsource=alba program=cron message=ran"}},
    {"syslog", R"(<34>1 2024-01-02T03:04:05Z alba su - ID4 [x a="\]"] failed)", {"priority=34", "message=failed"}},
    {"linux_kernel", "Jan 12 03:04:05 alba kernel: [1.5] usb 1-1: up", {"message=[1.5] usb 1-1: up"}},
    {"linux_kernel", "[    0.004000] ACPI: ready", {"uptime=0.004000 message=ACPI: ready"}},
    {"ruby_logger", "I, [2024-01-02T03:04:05.000006 #77]  INFO -- A::B: x: y", {"progname=A::B message=x: y"}},
    {"squid",
     "1704164645.123    180 10.0.0.7 TCP_MISS/200 411 GET http://a.test/ - HIER_DIRECT/10.0.0.9 text/html",
     {"duration=180", "status_code=200", "server=10.0.0.9 content_type=text/html"}},
    {"redismonlog", R"(1704164645.107412 [0 127.0.0.1:6086] "set" "k" "v")", {R"(command=set params="k" "v")"}},
    {"redislog", "1:M 02 Jan 2024 03:04:05.123 * Ready", {"pid=1 role=M", "level=* message=Ready"}},
    {"redislog", "[4018] 14 Nov 07:01:22.119 # Bye", {"pid=4018 timestamp=14 Nov 07:01:22.119"}},
    {"alb_access_log",
     R"(h2 2024-01-02T03:04:05.000006Z app/lb/50 10.0.0.7:2817 - -1 -1 -1 503 - 34 366 "GET https://a.test:443/ b )"
     R"(HTTP/2.0" "curl 8" AES TLSv1.2 arn:tg "Root=1" "a.test" "arn:cert" 0 2024-01-02T03:04:04Z "forward" "-" "-" )"
     R"("10.0.0.1:80 10.0.0.2:80" "200" "-" "-" TID_1 "new" "newer")",
     {"client_port=2817 request_processing_time=-1", "request_url=https://a.test:443/ b", "conn_trace_id=TID_1"}},
    {"elb_access_log",
     R"(2024-01-02T03:04:05.000006Z lb 10.0.0.7:2817 10.0.0.1:80 0.1 0.2 0.3 - - 57 502 "- - - " "-" - -)",
     {"target_ip=10.0.0.1 target_port=80", "request_proto=- user_agent=-"}},
    {"nlb_access_log",
     "tls 2.0 2024-01-02T03:04:05 net/lb/c6 g3 10.0.0.7:51341 10.0.0.1:443 5 2 98 246 - arn:cert - AES tlsv12 - a.test",
     {"destination_port=443", "domain_name=a.test"}},
    {"s3_access_log",
     R"(79a5 lake [02/Jan/2024:03:04:05 +0000] 10.0.0.7 arn:me 3E57 REST.GET.OBJECT a.csv "GET /a.csv HTTP/1.1" 200 - )"
     R"(113 - 7 - "-" "Tool "x"/1" - s9= SigV4 AES AuthHeader lake.test TLSv1.2 - Yes more)",
     {"key=a.csv", R"(user_agent=Tool "x"/1 version_id=-)", "acl_required=Yes"}},
    {"cloudfront_log",
     "2024-01-02\t03:04:05\tOSL50\t392\tFox%209\tnew",
     {"date=2024-01-02", "sc_bytes=392 cs_user_agent=Fox%209"},
     "#Version: 1.0\n#Fields: date time x-edge-location sc-bytes cs(User-Agent)\n"},
    {"microsoft_log",
     "2024-01-02 03:04:05 GET 200",
     {"cs_method=GET sc_status=200"},
     "#Software: Microsoft Internet Information Services\n#Version: 1.0\n#Fields: date time cs-method sc-status\n"},
    {"vpc_flow_log", "10.0.0.7 10.0.0.1 - vpc-1", {"bytes=- vpc_id=vpc-1"}, "srcaddr dstaddr bytes vpc-id\n"},
    {"vpc_flow_log",
     "2 012345678901 eni-1 10.0.0.7 10.0.0.1 20641 22 6 20 4249 1704164645 1704164705 ACCEPT OK",
     {"account_id=012345678901", "action=ACCEPT log_status=OK"}},
};

TEST(Logs, PutsEachValueInItsColumn) {
  for (const LogCase& log : kLogCases) {
    SCOPED_TRACE(log.line);
    const std::optional<Sample> sample = Must(ClassifyBytes(*kLogs, log.header + log.line + "\r\n" + log.line));
    ASSERT_TRUE(sample);
    const Classification& found = *sample->classification;
    EXPECT_EQ(found.format, log.format);
    EXPECT_EQ(found.storage.serde, kRegexSerde);
    EXPECT_EQ(found.binding, Binding::kByPosition);
    EXPECT_TRUE(found.notes.empty());
    EXPECT_EQ(sample->records, 2);
    const auto skipped = found.storage.serde_parameters.find(kSkipHeaderLines);
    EXPECT_EQ(skipped == found.storage.serde_parameters.end() ? 0 : std::stoi(skipped->second),
              std::ranges::count(log.header, '\n'));
    const std::string row = RowOf(found, log.line);
    for (const std::string& values : log.values) EXPECT_TRUE(row.contains(" " + values + " ")) << row;
  }
}

TEST(Logs, CountsLinesThatDoNotMatch) {
  const std::string line = "Jan  2 03:04:05 alba sshd[81]: closed\n";
  const std::string columns = "timestamp:string logsource:string program:string pid:int message:string";
  ExpectOutcomes(
      *kLogs,
      {{"among others", line + "oops\n" + line + "\n",
        columns + " | log_unmatched_lines (2 lines, the first is line 2)"},
       {"first", "osed\n" + line + line, columns + " | log_unmatched_lines (line 1)"},
       {"in the tail", Repeated(line, 5000) + "Jan  2 03", columns + " | log_unmatched_lines (near the end)"},
       {"most", line + "a\nb\n", "not mine"},
       {"only a header", "srcaddr dstaddr srcport\n", "srcaddr:string dstaddr:string srcport:int"},
       {"levels in a table", "2024-01-02 03:04:05 UTC,ERROR,a b\n", "not mine"},
       {"levels below a header", "day time level n\n" + Repeated("2024-01-02 03:04:05 INFO 5\n", 3), "not mine"}});
  EXPECT_EQ(SampleOf(*kLogs, "Jan  2 03:04:05 alba kernel: up\n" + line).classification->format, "syslog");
}

Result<std::unique_ptr<Classifier>> Grok(std::string_view pattern, std::string_view custom = "") {
  return MakeGrokClassifier(
      Json::Object{{"Classification", "app"}, {"GrokPattern", pattern}, {"CustomPatterns", custom}});
}

TEST(Grok, KnowsAllOfGluesNames) {
  const std::pair<std::string, std::string> examples[] = {
      {"WORD USERNAME USER NOTSPACE DATA GREEDYDATA PROG HOSTNAME HOST IPORHOST SYSLOGHOST URIPROTO", "alba"},
      {"SPACE", " \t"},
      {"QUOTEDSTRING QS", R"("a \" b")"},
      {"UUID", "123e4567-e89b-12d3-a456-426614174000"},
      {"BOOLEAN", "True"},
      {"LOGLEVEL", "WARNING"},
      {"INT POSINT NONNEGINT YEAR MONTHNUM MONTHNUM2 MONTHDAY HOUR MINUTE SECOND ISO8601_SECOND", "12"},
      {"BASE10NUM NUMBER", "-1.5"},
      {"BASE16NUM BASE16FLOAT", "0x1F"},
      {"IP IPV4", "10.0.0.255"},
      {"IPV6", "2001:db8:0:1:2:3:4:5"},
      {"IPV6", "::1"},
      {"IPV6", "fe80::"},
      {"IP", "::ffff:10.0.0.1"},
      {"HOSTPORT URIHOST", "a.test:80"},
      {"MAC CISCOMAC", "0a1b.2c3d.4e5f"},
      {"WINDOWSMAC", "0A-1B-2C-3D-4E-5F"},
      {"COMMONMAC", "0a:1b:2c:3d:4e:5f"},
      {"PATH UNIXPATH TTY URIPATH URIPATHPARAM", "/dev/pts/0"},
      {"WINPATH", R"(C:\Program Files\a.txt)"},
      {"URIPARAM", "?a=1&b[]=2"},
      {"URI", "https://me:pw@a.test:8443/x/y?z=1"},
      {"MONTH", "September"},
      {"DAY", "Tuesday"},
      {"TIME", "23:59:60.5"},
      {"TZ", "PDT"},
      {"ISO8601_TIMEZONE", "+05:30"},
      {"DATE_US", "12/31/2024"},
      {"DATE_EU", "31.12.2024"},
      {"DATESTAMP_US", "12/31/24 03:04:05"},
      {"DATESTAMP_EU", "31/12/2024-03:04:05"},
      {"TIMESTAMP_ISO8601", "2024-01-02 03:04:05,678"},
      {"DATESTAMP_RFC822", "Tue Jan 2 2024 03:04:05 UTC"},
      {"DATESTAMP_RFC2822", "Tue, 02 Jan 2024 03:04:05 +0100"},
      {"DATESTAMP_OTHER", "Tue Jan  2 03:04:05 UTC 2024"},
      {"DATESTAMP_EVENTLOG", "20240102030405"},
      {"CISCOTIMESTAMP SYSLOGTIMESTAMP", "Jan  2 03:04:05"},
      {"HTTPDATE", "02/Jan/2024:03:04:05 -0700"},
      {"SYSLOGPROG", "postfix/smtpd[81]"},
      {"SYSLOGFACILITY", "<4.6>"},
      {"SYSLOGBASE", "Jan  2 03:04:05 alba cron[8]:"},
      {"MESSAGESLOG", "Jan  2 03:04:05 alba cron: ran"},
      {"COMMONAPACHELOG COMMONAPACHELOG_DATATYPED", kCommonLine},
      {"COMBINEDAPACHELOG", kCommonLine + R"( "-" "Fox")"}};
  std::set<std::string> tested;
  for (const auto& [names, text] : examples) {
    std::istringstream words(names);
    for (std::string name; words >> name; tested.insert(name)) {
      const Sample sample = SampleOf(*Must(Grok("^%{" + name + ":all}\\|$")), text + "|");
      EXPECT_TRUE(RowOf(*sample.classification, text + "|").starts_with(" all=" + text + " ")) << name;
    }
  }
  EXPECT_EQ(tested.size(), 74);
  EXPECT_EQ(BuiltInGrokPatterns().size(), 74);
}

TEST(Grok, MakesOneGroupOfEachColumn) {
  const std::string line = "[web] 7 {ok} GET took 1.5 (a) ü";
  const auto grok = Must(Grok(R"(\[%{APP:app}\] %{INT:n:long} {(ok|no)} (?<verb>[(A-Z]+) %{WORD:UNWANTED} %{TOOK})",
                              "APP (web|db)\r\n\r\n# Milliseconds\r\nTOOK  %{NUMBER:n:double}"));
  const Sample sample = SampleOf(*grok, line);
  EXPECT_EQ(sample.classification->format, "app");
  EXPECT_EQ(ColumnsText(sample.classification->columns), "app:string n:bigint verb:string n_2:double");
  EXPECT_EQ(RowOf(*sample.classification, line), " app=web n=7 verb=GET n_2=1.5 ");
  EXPECT_TRUE(sample.classification->storage.table_parameters.at("grokPattern").starts_with(R"(\[%{APP:app})"));
}

TEST(Grok, NotesWhatEnginesWillMiss) {
  ExpectOutcomes(*Must(Grok("^%{LOGLEVEL:level} %{NUMBER:n:byte}")),
                 {{"stack trace", "ERROR 1\n at a\n at b\n",
                   "level:string n:tinyint | log_unmatched_lines (2 lines, the first is line 2)"},
                  {"cast", "INFO 1\nINFO 300\n", "level:string n:tinyint | grok_cast (line 2)"},
                  {"another format", "id,name\n1,a\n", "not mine"},
                  {"one endless line", std::string(11 << 20, 'x'), "not mine"}});
  const auto twice = Must(Grok(R"((?<word>\w+) \k<word>)"));
  EXPECT_EQ(Outcome(*twice, "go go"), "word:string | grok_engine");
  EXPECT_EQ(SampleOf(*twice, "go go").classification->storage.serde, "com.amazonaws.glue.serde.GrokSerDe");
}

TEST(Grok, BoundsBacktracking) {
  const auto nested = Must(Grok(R"(^(?<x>(a+)+)\d$)"));
  const std::string hard = Repeated(std::string(60, 'a') + "\n", 1000);
  EXPECT_EQ(Outcome(*nested, hard), "not mine");
  EXPECT_EQ(Outcome(*nested, "a1\n" + hard), "past a limit");
  EXPECT_EQ(Outcome(*Must(Grok(R"((?<x>[^!]*+)\d)")), std::string(900'000, 'a')), "not mine");
  EXPECT_EQ(Outcome(*Must(Grok("%{INT:n} %{DATA:text}!")), Repeated("1 " + std::string(9000, 'a') + "!\n", 200)),
            "n:string text:string");
}

TEST(Grok, RefusesBadDefinitions) {
  std::string doubling = "P0 x\n";
  for (int i = 1; i < 40; ++i) doubling += fmt::format("P{} %{{P{}}}%{{P{}}}\n", i, i - 1, i - 1);
  const std::pair<std::string, std::string> definitions[] = {
      {"", ""},   {"%{NOPE:a}", ""}, {"%{INT:a:date}", ""},        {"%{INT:a", ""},      {"a)(b", ""},
      {"[a", ""}, {"a\nb", ""},      {"%{A}", "A %{B}\nB x|%{A}"}, {"%{P39}", doubling}, {"a{2,1}", ""}};
  for (const auto& [pattern, custom] : definitions) {
    EXPECT_EQ(ErrorOf(Grok(pattern, custom)).kind, ErrorKind::kInvalidInput) << pattern;
  }
  EXPECT_FALSE(MakeGrokClassifier(Json::Object{{"GrokPattern", "%{INT:a}"}}));
}

}  // namespace
}  // namespace limno
