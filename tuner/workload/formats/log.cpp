#include "tuner/workload/formats/log.hpp"

#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {

// The lines that are remembered grow with the distinct problems, not with the file.
constexpr size_t kSpareLines = 10'000;
constexpr size_t kMaxKeptLength = 2048;

bool LogReader::read(std::string_view line, bool is_unterminated) {
  if (!shell_.concerns(line)) return read_command(line, is_unterminated);
  const std::vector<std::string> commands = shell_.take(line);
  size_t calls = 0;
  for (const std::string& command : commands) calls += read_command(trim(command), is_unterminated) ? 1 : 0;
  if (calls > 0 && calls < commands.size()) throw Skipped{"with a command that is no call"};
  return calls == commands.size();
}

bool LogReader::read_command(std::string_view command, bool is_unterminated) {
  // TunableOp's files begin with the versions that they are valid for.
  if (command.empty() || command.starts_with("Validator")) return true;
  return is_unterminated ? read_last_call(command) : read_call(command);
}

// A long log repeats few lines, so each is parsed once.
bool LogReader::read_call(std::string_view line) {
  auto known = calls_.find(line);
  if (known == calls_.end()) {
    const auto record = logged_call(line);
    if (!record) return false;
    note_logger(*record, line);
    if (lines_.size() > kSpareLines + 2 * findings_.workload.items().size() || line.size() > kMaxKeptLength) {
      findings_.add(*record);
      return true;
    }
    Workload own;
    record->add_to(own, findings_.context);
    findings_.workload.mention(own);
    known = calls_.emplace(lines_.emplace_back(line), own.items()).first;
  }
  for (const Item& item : known->second) findings_.workload.add(item);
  return true;
}

// Loggers, unlike people, write every argument and in one order.
void LogReader::note_logger(const Record& record, std::string_view line) {
  const std::string_view key = record.last_key();
  const bool is_logged = contains(line, "--alpha") || contains(line, "--incx") ||
                         (contains(line, " precision=") && (key.starts_with("trans") || key == "op" || key == "real"));
  if (is_logged && key != "atomicsnotallowed" && key != "atomicsallowed")
    last_keys_[std::string(record.find("function"))] = key;
}

// A program that was killed leaves half a line, which could still be read as another problem.
bool LogReader::read_last_call(std::string_view line) {
  if (calls_.empty() || calls_.contains(line)) return read_call(line);
  try {
    const auto record = logged_call(line);
    const auto usual = record ? last_keys_.find(std::string(record->find("function"))) : last_keys_.end();
    if (usual == last_keys_.end() || !record->find(usual->second).empty()) return read_call(line);
  } catch (const Error& failure) {
    throw Skipped{formatted("cut off ({})", failure.what())};
  }
  throw Skipped{"cut off"};
}

}  // namespace hone::workload
