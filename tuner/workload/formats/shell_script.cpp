#include "tuner/workload/formats/shell_script.hpp"

#include "core/error.hpp"
#include "core/input/text_file.hpp"

namespace hone::workload {
namespace {

constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
constexpr size_t kMaxVariables = 1000;

// In a POSIX shell, cmd.exe or PowerShell.
bool is_continued(std::string_view line) {
  return line.ends_with('\\') || line.ends_with(" ^") || line.ends_with(" `");
}

std::string_view name_at(std::string_view text) { return text.substr(0, text.find_first_not_of(kNameLetters)); }

std::string_view without_export(std::string_view line) {
  return line.starts_with("export ") ? trim(line.substr(7)) : line;
}

bool begins_with_assignment(std::string_view line) {
  line = without_export(line);
  return !name_at(line).empty() && line.substr(name_at(line).size()).starts_with('=');
}

bool has_several_calls(std::string_view line) { return line.find("-bench") != line.rfind("-bench"); }

void check_length(const std::string& command) {
  if (command.size() > TextFile::kMaxLineBytes) throw Error("the command is longer than the limit of 1 MiB");
}

}  // namespace

bool ShellScript::concerns(std::string_view line) const {
  return !continued_.empty() || is_continued(line) || contains(line, "$") || begins_with_assignment(line) ||
         line.starts_with("for ") || (line.find_first_of(";&") != std::string_view::npos && has_several_calls(line));
}

std::string ShellScript::expanded(std::string_view text) const {
  std::string result;
  for (size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos;) {
    const bool braced = text.substr(dollar).starts_with("${");
    const std::string_view name = name_at(text.substr(dollar + (braced ? 2 : 1)));
    const auto known = variables_.find(name);
    const size_t end = std::min(text.size(), dollar + name.size() + (braced ? 3 : 1));
    const bool is_known = known != variables_.end() && (!braced || text[end - 1] == '}');
    result += is_known ? formatted("{}{}", text.substr(0, dollar), known->second) : std::string(text.substr(0, end));
    check_length(result);
    text.remove_prefix(end);
  }
  return result += text;
}

// False unless the command is one assignment and nothing else.
bool ShellScript::assign(std::string_view command) {
  if (!begins_with_assignment(command)) return false;
  command = without_export(command);
  const std::string name(name_at(command));
  const std::string_view value = trim(command.substr(0, command.find(" #")).substr(name.size() + 1), " \t;");
  const bool is_quoted = value.size() > 1 && value.find_first_of("\"'`") == 0 && value.back() == value.front();
  if (!is_quoted && !value.starts_with("$(") && contains(value, " ")) return false;
  variables_.erase(name);
  // A value that comes from another command stays unknown, and is refused where a problem needs it.
  if (!contains(value, "$(") && !contains(value, "`") && variables_.size() < kMaxVariables)
    variables_[name] = trim(value, "\"'");
  return true;
}

std::vector<std::string> ShellScript::take(std::string_view line) {
  continued_ += line;
  check_length(continued_);
  if (is_continued(line)) {
    continued_.back() = ' ';
    return {};
  }
  const std::string whole = expanded(std::exchange(continued_, {}));
  if (whole.starts_with("for ")) variables_.erase(std::string(name_at(trim(std::string_view(whole).substr(4), " ("))));
  if (assign(whole)) return {};
  if (!has_several_calls(whole)) return {whole};
  std::vector<std::string> commands;
  for (const std::string_view command : split(std::string_view(whole).substr(0, whole.find(" #")), ";&")) {
    if (contains(command, "-bench")) commands.emplace_back(trim(command));
  }
  return commands;
}

}  // namespace hone::workload
