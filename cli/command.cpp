// The only file that includes CLI11, which is slow to compile.
#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/targets.hpp"
#include "core/error.hpp"
#include "core/platform/own_process.hpp"
#include "tuner/workers/worker.hpp"

namespace hone::cli {
namespace {

constexpr double kMaxSeconds = 30 * 86400;

std::string first_name(const Option& option) { return std::string(split(option.names, ",").front()); }

std::string dashed(std::string_view key) { return formatted("{}{}", key.size() == 1 ? "-" : "--", key); }

bool is_positional(const Option& option) {
  return !option.names.starts_with('-') && option.kind != Option::Kind::trailing;
}

void declare(CLI::App& app, const Command& command, bool shows_all) {
  using enum Option::Kind;
  app.footer(formatted("Example:\n  {}", command.example));
  if (std::ranges::any_of(command.options, [](const Option& option) { return !option.group.empty(); }))
    app.set_help_all_flag("--help-all", "Also show -m, -n, -k and the rarer options");
  for (const Option& option : command.options) {
    if (option.kind == trailing) {
      app.footer(formatted("-- {} {}.\n{}", option.placeholder, option.help, app.get_footer()));
      continue;
    }
    const std::string names(option.names);
    const std::string help(option.help);
    CLI::Option* added = option.kind == flag ? app.add_flag(names, help) : app.add_option(names, help);
    added->type_name(std::string(option.placeholder));
    // CLI11 hides the group that has no name.
    if (!option.group.empty()) added->group(shows_all ? std::string(option.group) : "");
    if (option.kind == required || option.kind == required_list) added->required();
    // In `--precision f32 FILE`, the file is no second precision.
    const bool takes_following_words =
        option.kind == words || is_positional(option) || std::ranges::none_of(command.options, is_positional);
    if (option.kind == list || option.kind == required_list || option.kind == words)
      added->expected(1, -1)->allow_extra_args(takes_following_words)->take_all();
  }
  for (const Command& subcommand : command.subcommands) {
    declare(*app.add_subcommand(std::string(subcommand.name), std::string(subcommand.about)), subcommand, shows_all);
  }
  app.require_subcommand(0, 1);
}

int run_parsed(const CLI::App& app, const Command& command, Arguments::Values values) {
  for (const Command& subcommand : command.subcommands) {
    const CLI::App* parsed = app.get_subcommand(std::string(subcommand.name));
    if (parsed->parsed()) return run_parsed(*parsed, subcommand, std::move(values));
  }
  if (!command.run) {
    std::fputs(app.help().c_str(), stderr);
    return kWrongUsage;
  }
  for (const Option& option : command.options) {
    if (option.kind == Option::Kind::trailing) continue;
    const CLI::Option* parsed = app.get_option(first_name(option));
    if (parsed->count() > 0) values[std::string(option.key())] = parsed->results();
  }
  return command.run(Arguments(std::move(values)));
}

// Takes the words from "--" on off the command line, if the subcommand has an option for them.
Arguments::Values trailing_words(const Command& program, int& argc, char** argv) {
  const auto subcommand = std::ranges::find(program.subcommands, argc > 1 ? argv[1] : "", &Command::name);
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (subcommand == program.subcommands.end() || dashes == end) return {};
  const auto option = std::ranges::find(subcommand->options, Option::Kind::trailing, &Option::kind);
  if (option == subcommand->options.end()) return {};
  if (dashes + 1 == end) throw UsageError("-- has to be followed by {}", option->placeholder);
  argc = static_cast<int>(dashes - argv);
  return {{std::string(option->key()), {dashes + 1, end}}};
}

int dispatch(const Command& program, int argc, char** argv) {
  Arguments::Values trailing = trailing_words(program, argc, argv);
  CLI::App app(std::string(program.about), std::string(program.name));
  app.set_version_flag("--version", "hone " HONE_VERSION);
  app.get_formatter()->column_width(28);
  declare(app, program, std::count(argv, argv + argc, std::string_view("--help-all")) > 0);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? 0 : kWrongUsage;
  }
  return run_parsed(app, program, std::move(trailing));
}

}  // namespace

std::string_view Option::key() const { return trim(split(names, ",").front(), "-"); }

std::vector<std::string> Arguments::list(std::string_view key) const {
  const auto found = values_.find(key);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view key, std::string_view otherwise) const {
  if (!has(key)) return std::string(otherwise);
  if (list(key).back().empty()) throw UsageError("{} is empty", dashed(key));
  return list(key).back();
}

Path Arguments::path(std::string_view key) const { return path_from_utf8(text(key)); }

std::vector<std::string> Arguments::words(std::string_view key) const {
  std::vector<std::string> all;
  for (const std::string& value : list(key)) {
    for (const std::string_view word : split(value, ", ")) all.emplace_back(word);
  }
  return all;
}

int64_t Arguments::integer(std::string_view key, int64_t otherwise, int64_t low, int64_t high) const {
  if (!has(key)) return otherwise;
  const auto value = parse_integer(text(key));
  if (value && *value >= low && *value <= high) return *value;
  throw UsageError("{} is '{}', not a whole number from {} to {}", dashed(key), excerpt(text(key)), low, high);
}

double Arguments::seconds(std::string_view key, double otherwise) const {
  if (!has(key)) return otherwise;
  std::string value = lower(text(key));
  try {
    CLI::AsNumberWithUnit(std::map<std::string, double>{{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}})(
        value);
  } catch (const CLI::Error&) {
    value.clear();
  }
  const double number = parse_number(value).value_or(0);
  if (number > 0 && number <= kMaxSeconds) return number;
  throw UsageError("{} is '{}', not a time such as 90s, 5m or 1h, up to 30 days", dashed(key), excerpt(text(key)));
}

std::string Arguments::choice(std::string_view key, std::span<const std::string_view> allowed) const {
  std::string word = lower(text(key, allowed.front()));
  if (std::ranges::count(allowed, word) > 0) return word;
  throw UsageError("{} is '{}': use {}", dashed(key), excerpt(word), join(allowed, ", "));
}

int run_program(const Command& program, int argc, char** argv) {
  try {
    if (argc == 2 && argv[1] == std::string_view("worker")) tuner::serve_as_worker(make_target);
    prepare_standard_streams();
    const int status = dispatch(program, argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("standard output cannot be written");
    return status;
  } catch (const UsageError& failure) {
    note(failure.what());
    return kWrongUsage;
  } catch (const std::exception& failure) {
    note(failure.what());
    return kFailed;
  }
}

void note(std::string_view text) { std::fputs(formatted("hone: {}\n", text).c_str(), stderr); }

}  // namespace hone::cli
