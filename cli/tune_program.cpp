#include "cli/tune_program.hpp"

#include "cli/shared_options.hpp"
#include "cli/tune_summary.hpp"
#include "core/input/text_file.hpp"
#include "core/platform/own_process.hpp"
#include "core/platform/scratch_folder.hpp"
#include "kernels/catalogue.hpp"
#include "library/call_tally.hpp"
#include "tuner/warming.hpp"

namespace hone::cli {
namespace {

#if defined(_WIN32)
constexpr const char* kLibraryPath = "PATH";
constexpr char kPathSeparator = ';';
#elif defined(__APPLE__)
constexpr const char* kLibraryPath = "DYLD_LIBRARY_PATH";
constexpr char kPathSeparator = ':';
#else
constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";
constexpr char kPathSeparator = ':';
#endif
constexpr const char* kPreload = "LD_PRELOAD";

// Among Hone's libraries: installed, in the build, or in a wheel. Empty if this Hone lacks it.
Path library_file(const Path& name) {
  for (const char* libraries : {HONE_INSTALLED_LIBRARIES, "../lib", "."}) {
    const Path file = own_executable().parent_path() / libraries / name;
    if (std::error_code absent; exists(file, absent)) return file.lexically_normal();
  }
  return {};
}

std::string before_others(const Path& file, const char* variable) {
  const std::string others = environment(variable);
  return others.empty() ? utf8(file) : utf8(file) + kPathSeparator + others;
}

}  // namespace

Path host_blas_library() {
  Path library = library_file("libhone_blas.so");
  if (library.empty()) throw Error("this Hone has no libhone_blas.so, which exists only on Linux");
  if (utf8(library).find_first_of(" :") != std::string::npos)
    throw Error("{} cannot be preloaded, as its path has a blank or a colon", utf8(library));
  return library;
}

Recording record_program(const std::vector<std::string>& words, const Path& preloaded) {
  const ScratchFolder folder;
  const Path file = absolute(folder.path()) / "calls.jsonl";
  write_file(file, "");
  std::map<std::string, std::string> variables = {{kRecordVariable, utf8(file)}};
  // Only a program that asks for CLBlast finds anything there.
  if (const Path drop_in = library_file("hone/clblast"); !drop_in.empty())
    variables[kLibraryPath] = before_others(drop_in, kLibraryPath);
  if (!preloaded.empty()) variables[kPreload] = before_others(preloaded, kPreload);

  note(formatted("recording the calls of {}. Ctrl-C stops it and goes on to tuning", words.front()));
  const ChildProcess::Ending ending = run_in_foreground(words, variables);
  if (!ending.fault.empty() || ending.exit_status != 0)
    note(formatted("{} ended with {}", words.front(),
                   ending.fault.empty() ? formatted("status {}", ending.exit_status) : ending.fault));

  Json records = Json::array();
  std::set<host::CalledFunction> functions;
  std::set<std::string> needed;
  if (!preloaded.empty()) needed.insert(kPreload);
  TextFile lines(file);
  while (const auto line = lines.next_line()) {
    if (*line == kDropInRecord) {
      needed.insert(kLibraryPath);
    } else if (!lines.line_is_unterminated()) {
      Json record = parse_json(*line);
      if (const auto function = host::host_call_in(record)) {
        functions.insert(*function);
      } else {
        records.push_back(std::move(record));
      }
    }
  }
  if (records.empty() && functions.empty()) {
    if (!preloaded.empty())
      throw Error(
          "{} made no call to BLAS that is large enough for a device. A BLAS that is linked statically cannot be "
          "replaced",
          words.front());
    throw Error(
        "{} made no call to Hone or CLBlast, so there is nothing to tune. A CLBlast that is linked statically, or "
        "found through an RPATH, cannot be replaced. For a program that calls the host's BLAS, add --target blas",
        words.front());
  }
  std::vector<std::string> command;
  command.reserve(needed.size() + words.size());
  for (const std::string& name : needed) command.push_back(formatted("{}={}", name, shell_word(variables[name])));
  std::ranges::transform(words, std::back_inserter(command), shell_word);
  return {calls_by_device(records, kernels::catalogue()), functions, join(command, " ")};
}

void finish_program(const tuner::TuneOptions& options, const Selector& selector, const DeviceCalls& calls) {
  const WeighedCalls weighed(calls);
  std::vector<std::string> light;
  for (const workload::Item& item : weighed.light)
    light.push_back(formatted("{} {} {}", item.family->name, item.type(), item.routine().brief(item.problem)));
  if (!light.empty())
    std::puts(formatted("Not tuned, with about {:.1f}% of the time: {}.", 100 * weighed.light_share, first_few(light))
                  .c_str());
  if (!DiskCache::for_user().enabled()) return;
  std::ranges::for_each(tuner::warm({options.lab, &selector}, calls.calls.items()).notes, note);
}

}  // namespace hone::cli
