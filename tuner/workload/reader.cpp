#include "tuner/workload/reader.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "core/input/text_file.hpp"
#include "tuner/workload/formats/call_lines.hpp"
#include "tuner/workload/formats/command_table.hpp"
#include "tuner/workload/formats/rocfft_list.hpp"
#include "tuner/workload/formats/shell_script.hpp"
#include "tuner/workload/formats/table.hpp"
#include "tuner/workload/formats/tensile.hpp"

namespace hone::workload {
namespace {

// How much of a file is looked at to tell what kind it is.
constexpr size_t kHeadBytes = size_t{1} << 20U;
// The lines that are remembered grow with the distinct problems, not with the file.
constexpr size_t kSpareLines = 10'000;
constexpr size_t kMaxKeptLength = 2048;

// Tells each line's format by its content.
class LineReader {
 public:
  LineReader(Findings& findings, std::string_view head)
      : findings_(findings), tensile_(findings), tables_(findings), commands_(findings), transforms_(findings, head) {}

  void read(std::string_view line, bool is_unterminated) {
    const std::string_view content = trim(line);
    if (content.starts_with('#')) {
      if (contains(content, "-bench")) throw Skipped{"commented out"};
      return tables_.read_comment(content);
    }
    if (!shell_.concerns(content)) return read_command(line, is_unterminated);
    for (const std::string& command : shell_.take(content)) read_command(command, is_unterminated);
  }

 private:
  void read_command(std::string_view line, bool is_unterminated) {
    const std::string_view content = trim(line);
    // TunableOp's files begin with the versions that they are valid for.
    if (content.empty() || content.starts_with("Validator") || commands_.read(content)) return;
    if (is_unterminated ? read_last_call(content) : read_call(content)) return;
    if (!tensile_.read_line(content) && !tables_.read(line) && !transforms_.read(content))
      throw Skipped{"not a call or a row of sizes"};
  }

  // A long log repeats few lines, so each is parsed once.
  bool read_call(std::string_view line) {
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
  void note_logger(const Record& record, std::string_view line) {
    const std::string_view key = record.last_key();
    const bool is_logged =
        contains(line, "--alpha") || contains(line, "--incx") ||
        (contains(line, " precision=") && (key.starts_with("trans") || key == "op" || key == "real"));
    if (is_logged && key != "atomicsnotallowed" && key != "atomicsallowed")
      last_keys_[std::string(record.find("function"))] = key;
  }

  // A program that was killed leaves half a line, which could still be read as another problem.
  bool read_last_call(std::string_view line) {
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

  Findings& findings_;
  std::deque<std::string> lines_;
  std::unordered_map<std::string_view, std::vector<Item>> calls_;
  /// By function, the key that a whole line of the log ends with.
  std::map<std::string, std::string> last_keys_;
  ShellScript shell_;
  TensileReader tensile_;
  TableReader tables_;
  CommandTableReader commands_;
  TransformListReader transforms_;
};

// Whether a value may span lines, so that the file has to be read as a whole.
bool looks_like_yaml(std::string_view head) {
  const auto lines = split(head.substr(0, head.find_last_of("\r\n")), "\r\n");
  return std::ranges::any_of(lines, [](std::string_view line) {
    line = trim(line, "- \t");
    const auto has = [&](std::string_view key) { return contains(line, key); };
    return !line.starts_with('#') &&
           (has("BenchmarkProblems") || has("ProblemSizes") || has("Exact:") || has("Range:") ||
            ((has("function:") || has("function\":")) && !(has("{") && has("}"))));
  });
}

// False if it is not YAML as a whole, as where lines of Tensile's stand among others.
bool read_yaml(TextFile& file, Findings& findings) {
  const std::string_view text = file.peek(kMaxYamlBytes + 1);
  std::optional<Yaml> yaml;
  try {
    yaml.emplace(text);
  } catch (const Error&) {
    if (contains(text, "BenchmarkProblems") || contains(text, "OperationType")) throw;
    return false;
  }
  TensileReader(findings).read(yaml->documents());
  return !findings.workload.items().empty() || !findings.skipped_lines().empty();
}

void read_file_of_problems(const Path& path, Findings& findings) {
  TextFile file(path);
  if (looks_like_yaml(file.peek(kHeadBytes)) && read_yaml(file, findings)) return;
  LineReader reader(findings, file.peek(kHeadBytes));
  while (const auto line = file.next_line())
    findings.at_line(file.line_number(), [&] { reader.read(*line, file.line_is_unterminated()); });
  // The last line may ask to be continued.
  findings.at_line(file.line_number(), [&] { reader.read("", false); });
}

}  // namespace

std::vector<std::string> read_problems(const Path& path, const Context& context, Workload& workload) {
  std::vector<std::string> notes;
  Workload mentions;
  bool any = false;
  for (const Path& file : files_under(path)) {
    Findings findings(context);
    located(file.string(), [&] { read_file_of_problems(file, findings); });
    for (const Item& item : findings.workload.items()) workload.add(item);
    mentions.mention(findings.workload);
    const bool empty = findings.workload.items().empty();
    const std::string skipped = findings.skipped_lines();
    const std::string note = formatted("{}: {}{}{}", file.string(), empty ? "holds no problem" : "",
                                       empty && !skipped.empty() ? "; " : "", skipped);
    if (empty && file == path) throw Error(note);
    if (empty || !skipped.empty()) notes.push_back(note);
    any = any || !empty;
  }
  if (!any) throw Error("{}: no file in this folder holds a problem", path.string());
  if (const auto ignored = mentions.ignored(); !ignored.empty())
    notes.push_back(formatted("{}: ignored: {}", path.string(), join(ignored, ", ")));
  return notes;
}

}  // namespace hone::workload
