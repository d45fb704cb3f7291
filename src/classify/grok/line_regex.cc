#include "classify/grok/line_regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/handle.h"

namespace limno::classify {
namespace {

using Program = Handle<pcre2_code, pcre2_code_free>;

// PCRE2's match limit counts steps, and one step may scan the whole line. So it bounds the work only on short lines;
// long and hard ones run a slower program that reports each move.
constexpr std::size_t kShortLine = 512;
constexpr std::uint32_t kStepsOnShortLine = 4'000;
constexpr std::uint32_t kStepsOfBuiltIn = 1'000'000;
constexpr std::int64_t kWorkPerFile = 5'000'000;
constexpr std::int64_t kWorkPerByte = 100;
constexpr std::size_t kMaxStackBytes = 8 << 20;

struct Meter {
  std::int64_t work_left = kWorkPerFile;
  std::int64_t position = 0;
};

int Charge(pcre2_callout_block* block, void* data) {
  Meter& meter = *static_cast<Meter*>(data);
  const auto position = static_cast<std::int64_t>(block->current_position);
  meter.work_left -= 1 + (std::abs(position - meter.position) / 8);
  meter.position = position;
  return meter.work_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

PCRE2_SPTR Units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

// Other expressions match bytes, so that `.` also takes what is not UTF-8, as it does in engines.
bool NamesUnicode(std::string_view regex) {
  return regex.contains("\\p") || regex.contains("\\P") || regex.contains("\\x{") ||
         std::ranges::any_of(regex, [](char c) { return (c & 0x80) != 0; });
}

Result<Program> CompileProgram(std::string_view regex, std::uint32_t options) {
  options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL | PCRE2_DUPNAMES | PCRE2_NEVER_BACKSLASH_C;
  if (NamesUnicode(regex)) options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  int error = 0;
  PCRE2_SIZE offset = 0;
  Program program(pcre2_compile(Units(regex), regex.size(), options, &error, &offset, nullptr));
  if (!program) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    return Fail(ErrorKind::kInvalidInput, "Grok pattern cannot be compiled. Its regular expression is invalid: {}",
                reinterpret_cast<const char*>(message.data()));
  }
  pcre2_jit_compile(program.get(), PCRE2_JIT_COMPLETE);  // Where that fails, the interpreter runs.
  return program;
}

pcre2_jit_stack* StackOfThread(void* /*unused*/) {
  thread_local const Handle<pcre2_jit_stack, pcre2_jit_stack_free> stack(
      pcre2_jit_stack_create(32 << 10, kMaxStackBytes, nullptr));
  return stack.get();
}

}  // namespace

struct LineRegex::Programs {
  Program quick;
  Program metered;
};

Result<LineRegex> LineRegex::Compile(std::string_view regex, Origin origin) {
  auto programs = std::make_shared<Programs>();
  programs->quick = TRY(CompileProgram(regex, 0));
  if (origin == kFromUser) programs->metered = TRY(CompileProgram(regex, PCRE2_AUTO_CALLOUT));
  LineRegex compiled;
  compiled.programs_ = std::move(programs);
  return compiled;
}

struct LineRegex::Matcher::State {
  Handle<pcre2_match_data, pcre2_match_data_free> groups;
  Handle<pcre2_match_context, pcre2_match_context_free> context{pcre2_match_context_create(nullptr)};
  Meter meter;
  std::string_view line;

  int Run(const Program& program, std::uint32_t steps) const {
    pcre2_set_match_limit(context.get(), steps);
    return pcre2_match(program.get(), Units(line), line.size(), 0, 0, groups.get(), context.get());
  }
};

LineRegex::Matcher::Matcher(const LineRegex& regex) : regex_(regex), state_(std::make_unique<State>()) {
  state_->groups.reset(pcre2_match_data_create_from_pattern(regex.programs_->quick.get(), nullptr));
  pcre2_jit_stack_assign(state_->context.get(), StackOfThread, nullptr);
  pcre2_set_heap_limit(state_->context.get(), kMaxStackBytes >> 10);
  pcre2_set_callout(state_->context.get(), Charge, &state_->meter);
}

LineRegex::Matcher::~Matcher() = default;

Result<bool> LineRegex::Matcher::Matches(std::string_view line) {
  const Programs& programs = *regex_.programs_;
  state_->line = line;
  if (!programs.metered) return state_->Run(programs.quick, kStepsOfBuiltIn) > 0;

  state_->meter.work_left += kWorkPerByte * static_cast<std::int64_t>(line.size());
  state_->meter.position = 0;
  int result = line.size() <= kShortLine ? state_->Run(programs.quick, kStepsOnShortLine) : PCRE2_ERROR_MATCHLIMIT;
  if (result < PCRE2_ERROR_NOMATCH) result = state_->Run(programs.metered, UINT32_MAX);
  if (result >= PCRE2_ERROR_NOMATCH) return result > 0;
  return Fail(ErrorKind::kLimitExceeded, "the Grok pattern backtracks too much on this file")
      .Fix("start it with ^, and use narrower patterns than DATA and GREEDYDATA");
}

std::optional<std::string_view> LineRegex::Matcher::Group(std::size_t number) const {
  if (number >= pcre2_get_ovector_count(state_->groups.get())) return std::nullopt;
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(state_->groups.get()) + (2 * number);
  if (bounds[0] == PCRE2_UNSET) return std::nullopt;
  return state_->line.substr(bounds[0], bounds[1] - bounds[0]);
}

}  // namespace limno::classify
