// Command lines of MIOpenDriver, which MIOpen also logs with MIOPEN_ENABLE_LOGGING_CMD=1.
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {
namespace {

struct DriverFlag {
  std::string_view letter, name;
  /// Empty where the flag only decides whether the line is a problem for Hone.
  std::string_view field;
  std::string_view default_value;
};

// The letters differ in case, so they cannot be left to Record.
constexpr std::array<DriverFlag, 21> kDriverFlags = {{
    {"-n", "--batchsize", "batch", "100"},
    {"-c", "--in_channels", "channels", "3"},
    {"-H", "--in_h", "height", "32"},
    {"-W", "--in_w", "width", "32"},
    {"-k", "--out_channels", "filters", "32"},
    {"-y", "--fil_h", "kernel_h", "3"},
    {"-x", "--fil_w", "kernel_w", "3"},
    {"-p", "--pad_h", "pad_h", "0"},
    {"-q", "--pad_w", "pad_w", "0"},
    {"-u", "--conv_stride_h", "stride_h", "1"},
    {"-v", "--conv_stride_w", "stride_w", "1"},
    {"-l", "--dilation_h", "dilation_h", "1"},
    {"-j", "--dilation_w", "dilation_w", "1"},
    {"-g", "--group_count", "groups", "1"},
    {"-b", "--bias", "bias", "0"},
    {"-I", "--in_layout", "layout", "NCHW"},
    {"-F", "--forw", "", "0"},
    {"-m", "--mode", "", "conv"},
    {"-z", "--pad_mode", "", "default"},
    {"-_", "--spatial_dim", "", "2"},
    {"-Z", "--tensor_vect", "", "0"},
}};

bool names_driver(std::string_view word) {
  word = trim(word, "\"':");
  return word.ends_with("MIOpenDriver") || word.ends_with("MIOpenDriver.exe");
}

// The driver's first argument, which lists of problems give without the program.
auto find_command(std::span<const std::string_view> words) {
  if (const auto program = std::ranges::find_if(words, names_driver); program != words.end()) return program + 1;
  const bool is_bare =
      words.size() > 2 && words[0].starts_with("conv") &&
      std::ranges::any_of(words, [](std::string_view word) { return word == "-H" || word == "--in_h"; });
  return is_bare ? words.begin() : words.end();
}

// MIOpen logs the same command for each direction and for a search, and says which it is before the command.
void require_forward_call(std::span<const std::string_view> prefix) {
  for (const std::string_view word : prefix) {
    if (names_driver(word)) continue;
    if (contains(word, "Find")) throw Skipped{"a search for a kernel, not a call"};
    if (contains(word, "Backward")) throw Skipped{"a backward convolution"};
  }
}

}  // namespace

std::optional<Record> miopen_driver_call(const CallLine& line) {
  const auto first = find_command(line.words);
  if (first == line.words.end()) return std::nullopt;
  const std::string_view command = *first;
  if (!command.starts_with("conv")) throw Skipped{formatted("Hone has no family for {}", excerpt(command, 30))};

  require_forward_call({line.words.begin(), first});

  Record record;
  std::map<std::string_view, std::string_view> values;
  for (const DriverFlag& flag : kDriverFlags) values[flag.name] = flag.default_value;
  for (const auto& option : bench_options({first + 1, line.words.end()})) {
    const std::string_view given = option.first;
    const auto* flag = std::ranges::find_if(
        kDriverFlags, [&](const DriverFlag& known) { return given == known.letter || given == known.name; });
    if (flag == kDriverFlags.end()) {
      record.leave_out(given);
    } else if (option.second.empty()) {
      throw Error("{} has no value", given);
    } else {
      values[flag->name] = option.second.front();
    }
  }
  // The directions are bits, and 0 stands for all of them.
  const auto directions = parse_integer(values["--forw"]);
  if (!directions) throw Error("-F is '{}', not a whole number", excerpt(values["--forw"]));
  if (*directions != 0 && *directions % 2 == 0) throw Skipped{"a backward convolution"};
  if (values["--mode"] == "trans") throw Skipped{"a transposed convolution"};
  if (values["--spatial_dim"] != "2") throw Skipped{"a convolution in three dimensions"};
  if (values["--pad_mode"] != "default") throw Skipped{"a padding mode, where Hone needs -p and -q"};
  if (values["--tensor_vect"] != "0") throw Skipped{"a tiled layout, which Hone lacks"};

  record.set("function", "conv");
  const std::string_view type = command.substr(4);
  record.set("precision", type.empty() ? "f32" : type == "bfp16" ? "bf16" : type);
  for (const DriverFlag& flag : kDriverFlags) {
    if (!flag.field.empty()) record.set(flag.field, values[flag.name]);
  }
  return record;
}

}  // namespace hone::workload
