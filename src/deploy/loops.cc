// Fn::ForEach: a member of a map that stands for a copy of its fragment's members for each item of a list.

#include <algorithm>

#include "base/text.h"
#include "deploy/evaluator.h"

namespace limno::deploy {
namespace {

using enum TemplateNode::Kind;

std::string Alphanumeric(std::string text) {
  std::erase_if(text, [](char c) { return !IsLetter(c) && !IsDigit(c); });
  return text;
}

}  // namespace

bool IsLoop(const TemplateNode& member) { return member.key.starts_with("Fn::ForEach::"); }

Result<TemplateNode> Evaluator::Unrolled(const TemplateNode& map) {
  TemplateNode unrolled{.kind = kMap, .line = map.line, .key = map.key};
  TRY(Unroll(map, unrolled));
  return unrolled;
}

Result<> Evaluator::Unroll(const TemplateNode& map, TemplateNode& into) {
  TRY(CheckKeys(map));
  for (const TemplateNode& member : map.children) {
    if (IsLoop(member)) {
      TRY(RunLoop(member, into));
    } else if (into.places.contains(member.key)) {
      return FailAt(member.line, "a loop makes {} a second time", member.key)
          .Fix("put the loop's identifier in the key, and list each item once");
    } else {
      into.Add(member);
    }
  }
  return {};
}

Result<> Evaluator::RunLoop(const TemplateNode& loop, TemplateNode& into) {
  const std::vector<TemplateNode>& parts = loop.children;
  if (loop.kind != kList || parts.size() != 3 || parts[0].text.empty() || parts[2].kind != kMap) {
    return FailAt(loop.line, "Fn::ForEach takes an identifier, a list and a map");
  }
  for (const Json& item : TRY(List(parts[1]))) {
    if (item.is_array() || item.is_object()) return FailAt(parts[1].line, "Fn::ForEach loops only over texts");
    const LoopItem bound{parts[0].text, item.is_string() ? item.text() : item.Dump()};
    TRY(Unroll(TRY(Substituted(parts[2], bound)), into));
  }
  return {};
}

Result<std::string> Evaluator::Substituted(const std::string& text, const LoopItem& item, int line) {
  const auto most_uses = static_cast<std::size_t>(std::ranges::count(text, '{'));
  TRY(Spend(text.size() + (most_uses * item.text.size()), line));
  return ReplaceAll(ReplaceAll(text, "&{" + item.identifier + '}', Alphanumeric(item.text)),
                    "${" + item.identifier + '}', item.text);
}

Result<TemplateNode> Evaluator::Substituted(const TemplateNode& node, const LoopItem& item) {
  TRY(Spend(sizeof(TemplateNode), node.line));
  TemplateNode copy{
      .kind = node.kind, .is_plain = node.is_plain, .line = node.line, .repeated_line = node.repeated_line};
  copy.key = TRY(Substituted(node.key, item, node.line));
  if (node.children.size() == 1 && node["Ref"].text == item.identifier) {
    TRY(Spend(item.text.size(), node.line));
    copy.kind = kScalar;
    copy.text = item.text;
    return copy;
  }
  copy.text = TRY(Substituted(node.text, item, node.line));
  for (const TemplateNode& child : node.children) copy.Add(TRY(Substituted(child, item)));
  return copy;
}

}  // namespace limno::deploy
