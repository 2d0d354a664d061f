#include "tuner/workload/reader.hpp"

#include <algorithm>

#include "core/input/text_file.hpp"
#include "tuner/workload/formats/command_table.hpp"
#include "tuner/workload/formats/log.hpp"
#include "tuner/workload/formats/rocfft_list.hpp"
#include "tuner/workload/formats/table.hpp"
#include "tuner/workload/formats/tensile.hpp"

namespace hone::workload {
namespace {

// How much of a file is looked at to tell what kind it is.
constexpr size_t kHeadBytes = size_t{1} << 20U;

// Reads a file's lines in its format. Unless the user named that, files may have been joined, so a line of another
// format counts too where it cannot be mistaken: a log also holds whatever its program printed.
class LineReader {
 public:
  LineReader(Findings& findings, std::string_view head, bool takes_other_formats)
      : findings_(findings),
        takes_other_formats_(takes_other_formats),
        has_lengths_(std::ranges::any_of(split(head, "\r\n"), lists_lengths_and_batch)),
        log_(findings),
        commands_(findings),
        tables_(findings),
        tensile_(findings) {}

  void read(std::string_view line, bool is_unterminated) {
    const std::string_view content = trim(line);
    if (content.starts_with('#')) {
      if (contains(content, "-bench")) throw Skipped{"commented out"};
      if (takes(InputFormat::table)) tables_.read_comment(content);
    } else if (!read_content(line, is_unterminated)) {
      throw Skipped{findings_.format == InputFormat::table && lists_lengths(content)
                        ? "of bare numbers, which need a header, or --family fft if they are lengths"
                        : "not a call or a row of sizes"};
    }
  }

 private:
  [[nodiscard]] bool takes(InputFormat format) const { return takes_other_formats_ || format == findings_.format; }

  bool read_content(std::string_view line, bool is_unterminated) {
    using enum InputFormat;
    const std::string_view content = trim(line);
    // In a script, an empty line ends a continued command.
    if (content.empty() && !takes(log)) return true;
    if ((takes(log) || takes(table)) && commands_.read(content)) return true;
    const bool has_tensile_sizes = lists_tensile_sizes(content);
    // A row's other cells may hold any text.
    if (!has_tensile_sizes && tables_.read_row(line)) return true;
    if (takes(log) && log_.read(content, is_unterminated)) return true;
    const bool is_tensile = findings_.format == yaml || has_tensile_sizes || sets_tensile_type(content);
    if (takes(yaml) && is_tensile && tensile_.read_line(content)) return true;
    if (takes(table) && tables_.read(line)) return true;
    has_lengths_ = has_lengths_ || lists_lengths_and_batch(content);
    const bool is_transform = findings_.format == rocfft || (has_lengths_ && lists_lengths(content));
    return takes(rocfft) && is_transform && read_transform(content, findings_);
  }

  Findings& findings_;
  bool takes_other_formats_;
  /// Whether a line with a batch has shown that bare numbers are lengths, and not a table that lacks its header.
  bool has_lengths_;
  LogReader log_;
  CommandTableReader commands_;
  TableReader tables_;
  TensileReader tensile_;
};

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

void read_file_of_problems(const Path& path, std::optional<InputFormat> named, Findings& findings) {
  TextFile file(path);
  findings.format = InputFormat::yaml;
  const bool may_be_yaml = named ? named == InputFormat::yaml : looks_like_yaml(file.peek(kHeadBytes));
  if (may_be_yaml && read_yaml(file, findings)) return;
  const std::string_view head = file.peek(kHeadBytes).substr(0, kHeadBytes);
  findings.format = named ? *named : format_of(head, findings.context);
  LineReader reader(findings, head, !named);
  while (const auto line = file.next_line())
    findings.at_line(file.line_number(), [&] { reader.read(*line, file.line_is_unterminated()); });
  // The last line may ask to be continued.
  findings.at_line(file.line_number(), [&] { reader.read("", false); });
}

}  // namespace

std::vector<std::string> read_problems(const Path& path, const Context& context, Workload& workload,
                                       std::optional<InputFormat> format) {
  std::vector<std::string> notes;
  Workload mentions;
  bool any = false;
  for (const Path& file : files_under(path)) {
    Findings findings(context);
    located(file.string(), [&] { read_file_of_problems(file, format, findings); });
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
