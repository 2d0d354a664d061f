#include "cli/shared_options.hpp"

#include <algorithm>
#include <csignal>

#include "blas/built_in.hpp"
#include "blas/decomposition.hpp"
#include "cli/targets.hpp"
#include "core/parallel.hpp"
#include "kernels/catalogue.hpp"
#include "workload/generators.hpp"
#include "workload/reader.hpp"
#include "workload/record.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;

constexpr int64_t kDefaultMaxJobs = 16;

std::atomic<bool> interrupted = false;

std::string_view key_of(const Option& option) { return trim(split(option.names, ",").front(), "-"); }

// A flag and its help for each field of any family.
std::map<std::string, std::string> field_options() {
  std::map<std::string, std::string> options;
  for (const Family& family : kernels::families()) {
    for (const Field& field : family.routine->fields()) {
      std::string& help = options[concat("--", field.name)];
      help +=
          concat(help.empty() ? "Of " : ", ", family.name, field.labels.empty() ? "" : concat(" (", field.labels, ')'));
    }
  }
  return options;
}

// These alone only fill in what a list of sizes leaves out.
constexpr std::array<std::string_view, 7> kDefaultingKeys = {"transa",  "transb",  "direction", "real",
                                                             "inplace", "min_wgs", "max_wgs"};

bool names_one_problem(const Arguments& arguments) {
  return std::ranges::any_of(problem_options(), [&](const Option& option) {
    return std::ranges::count(kDefaultingKeys, key_of(option)) == 0 && arguments.has(key_of(option));
  });
}

void add_one_problem(const Arguments& arguments, const workload::Context& context, workload::Workload& workload) {
  using Dialect = workload::Record::Dialect;
  std::vector<std::pair<std::string, std::string>> values;
  for (const Option& option : problem_options())
    values.emplace_back(split(option.names, ",").front(), arguments.text(key_of(option)));
  workload::Record record(arguments.has("function") ? Dialect::rocblas : Dialect::plain);
  const std::vector<std::string> types = arguments.words("precision");
  if (types.size() == 1 && lower(types.front()) != "all") record.set("precision", types.front());
  try {
    for (const auto& [key, value] : values) record.set(key, value);
    record.add_to(workload, context);
    if (const auto ignored = workload.ignored(); !ignored.empty()) note("ignored: " + join(ignored, ", "));
  } catch (const Error& failure) {
    throw UsageError(failure.what());
  } catch (const workload::Skipped& skipped) {
    throw UsageError(skipped.reason);
  }
}

template <typename Predicate>
void keep_only(std::vector<workload::Item>& items, std::string_view kind, Predicate wanted) {
  const size_t dropped = std::erase_if(items, std::not_fn(wanted));
  if (items.empty()) throw Error("none of the problems is of that ", kind);
  if (dropped > 0) note(concat("leaving out ", counted(dropped, "problem"), " of another ", kind));
}

}  // namespace

std::vector<Precision> precisions_from(const Arguments& arguments) {
  std::vector<Precision> precisions;
  for (const std::string& word : arguments.words("precision")) {
    if (lower(word) == "all") return {kPrecisions.begin(), kPrecisions.end()};
    const Precision precision = parse_precision(workload::type_name(word));
    if (std::ranges::count(precisions, precision) == 0) precisions.push_back(precision);
  }
  return precisions;
}

std::vector<const Family*> families_from(const Arguments& arguments) {
  std::vector<const Family*> families;
  for (const std::string& word : arguments.words("family")) families.push_back(&kernels::family_named(word));
  for (size_t i = 0; !arguments.has("family") && i < kernels::families().size(); ++i)
    families.push_back(&kernels::families()[i]);
  return families;
}

Options problem_options() {
  Options options = {{"-m,--sizem", "M", "The rows of C"},
                     {"-n,--sizen", "N", "The columns of C, or the length of a vector"},
                     {"-k,--sizek", "K", "The length of the sums"},
                     {"--batch,--batch_count,--nbatch", "COUNT", "The matrices in a strided batch, or the transforms"},
                     {"--length", "N,...", "Of an FFT: one to three lengths, the last one contiguous"},
                     {"--istride", "N,...", "An FFT's stride for each length, in the input"},
                     {"--ostride", "N,...", "And in the output"},
                     {"--transa,--transposeA,--transA", "N|T|C", "Also for listed sizes that do not say"},
                     {"--transb,--transposeB,--transB", "N|T|C", "Also for listed sizes that do not say"},
                     {"--lda", "LD", "Leading dimensions; the default is the least"},
                     {"--ldb", "LD", ""},
                     {"--ldc", "LD", ""},
                     {"--stride_a", "STRIDE", "From one matrix of a batch to the next"},
                     {"--stride_b", "STRIDE", ""},
                     {"--stride_c", "STRIDE", ""},
                     {"--alpha", "X", "Default: 1"},
                     {"--beta", "X", "Default: 0"},
                     {"--alphai", "X", "The imaginary parts"},
                     {"--betai", "X", ""},
                     {"--function,-f", "NAME", "As for hipblas-bench, whose defaults then apply"},
                     {"--a_type", "TYPE", "The types of gemm_ex"},
                     {"--b_type", "TYPE", ""},
                     {"--c_type", "TYPE", ""},
                     {"--compute_type,--compute_type_gemm", "TYPE", ""}};
  // Options only refer to their text.
  static const std::map<std::string, std::string> fields = field_options();
  for (const auto& [flag, help] : fields) {
    if (std::ranges::count(options, trim(flag, "-"), key_of) == 0) options.push_back({flag, "VALUE", help});
  }
  return options;
}

Options workload_options() {
  return Options{kFamilyOption,
                 kPrecisionOption,
                 {"--problems", "FILE", "Logs, tables or folders of them", list},
                 {"--suite", "NAME", "Shipped suites, or FILE:NAME from your own JSON", list}} +
         problem_options();
}

bool names_a_workload(const Arguments& arguments) {
  return arguments.has("problems") || arguments.has("files") || arguments.has("suite") || names_one_problem(arguments);
}

std::vector<workload::Item> workload_from(const Arguments& arguments, std::string_view default_suite,
                                          std::span<const Family* const> families) {
  workload::Context context{
      kernels::families(), families.front(), precisions_from(arguments), {}, {blas::is_composite, blas::decompose}};
  for (const std::string_view key : kDefaultingKeys) {
    if (arguments.has(key)) context.defaults.set(key, arguments.text(key));
  }
  workload::Workload workload;
  const auto report = [](const std::vector<std::string>& notes) { std::ranges::for_each(notes, note); };
  for (const std::string_view key : {"files", "problems"}) {
    for (const std::string& path : arguments.list(key)) report(workload::read_problems(path, context, workload));
  }
  for (const std::string& suite : arguments.list("suite")) report(workload::generate_suite(suite, context, workload));
  if (names_one_problem(arguments)) add_one_problem(arguments, context, workload);
  if (!names_a_workload(arguments)) {
    if (default_suite.empty()) throw UsageError("name the problems: a file, --suite NAME, -m, -n and -k, or --length");
    report(workload::generate_suite(default_suite, context, workload));
  }

  std::vector<workload::Item> items = workload.items();
  if (items.empty()) throw Error("there is no problem to work on");
  const auto is_wanted = [&](const workload::Item& item) { return std::ranges::count(families, item.family) > 0; };
  if (!names_a_workload(arguments)) {
    const auto is_foreign = [](const workload::Item& item) { return !item.foreign_type.empty(); };
    std::erase_if(items, std::not_fn(is_wanted));
    if (!std::ranges::all_of(items, is_foreign)) std::erase_if(items, is_foreign);
  }
  keep_only(items, "family", is_wanted);
  const auto is_lacking = [&](Precision wanted) { return !items.front().routine().precision_for(wanted); };
  const auto is_alike = [&](const workload::Item& item) { return item.family == items.front().family; };
  if (!context.precisions.empty() && std::ranges::all_of(context.precisions, is_lacking) &&
      std::ranges::all_of(items, is_alike))
    throw UsageError(items.front().family->name, " has no kernels for ", name(context.precisions.front()));
  keep_only(items, "precision", [&](const workload::Item& item) {
    const auto serves = [&](Precision wanted) {
      return item.routine().precision_for(wanted) == item.problem.precision;
    };
    return context.precisions.empty() || (item.foreign_type.empty() && std::ranges::any_of(context.precisions, serves));
  });
  return items;
}

void refuse_to_overwrite_input(const Path& file, const Arguments& arguments) {
  std::error_code absent;
  if (!is_regular_file(file, absent)) return;
  for (const std::string_view key : {"files", "problems", "suite", "db"}) {
    for (const std::string& value : arguments.list(key)) {
      const Path input = key == "suite" ? value.substr(0, value.rfind(':')) : value;
      for (const Path& each : exists(input, absent) ? files_under(input) : std::vector<Path>()) {
        if (equivalent(each, file, absent) && (key != "db" || each.extension() == ".json"))
          throw Error(file.string(), ": is an input of this command, so it is not overwritten");
      }
    }
  }
}

Options database_options() {
  return {{"--db", "DIR", "A database to lay over the built-in one and HONE_DATABASE"},
          {"--no-builtin", "", "Leave out the built-in database", flag}};
}

Selector selector_from(const Arguments& arguments) {
  Selector selector(arguments.has("no-builtin") ? std::span<const Table>() : built_in_tables());
  if (const Path overlay = environment("HONE_DATABASE"); !overlay.empty()) {
    located("HONE_DATABASE", [&] { selector.lay_over(kernels::families(), overlay); });
  }
  if (arguments.has("db")) selector.lay_over(kernels::families(), arguments.text("db"));
  return selector;
}

Options worker_options() {
  return {{"--jobs,-j", "N", "Compile workers. Default: one for each processor, up to 16"},
          {"--timeout", "TIME", "For one compilation or launch. Default: 30s"},
          {"--cache", "DIR", "Keep the compiled candidates here, so that later runs need not compile them again"}};
}

tuner::LabOptions lab_options_from(const Arguments& arguments) {
  tuner::LabOptions options;
  options.target = targets().front();
  options.device = arguments.text("device");
  options.executable = own_executable();
  // With many processors, one is left to the worker that times.
  const auto processors = static_cast<int64_t>(usable_processors());
  options.builders = static_cast<size_t>(
      arguments.integer("jobs", std::min(processors > 4 ? processors - 1 : processors, kDefaultMaxJobs), 1, 256));
  options.timeout_seconds = arguments.seconds("timeout", options.timeout_seconds);
  options.cache_folder = arguments.text("cache");
  options.interrupted = &interruption();
  return options;
}

const std::atomic<bool>& interruption() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  return interrupted;
}

Path own_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("/._-+:,@", std::string(1, static_cast<char>(c)));
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

}  // namespace hone::cli
