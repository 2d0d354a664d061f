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

// Where Hone is under CLBlast's name: installed, or in the build. Empty if this Hone has no drop-in.
Path drop_in_folder() {
  for (const char* libraries : {HONE_INSTALLED_LIBRARIES, "../lib"}) {
    const Path folder = own_executable().parent_path() / libraries / "hone" / "clblast";
    if (std::error_code absent; is_directory(folder, absent)) return folder.lexically_normal();
  }
  return {};
}

}  // namespace

Recording record_program(const std::vector<std::string>& words) {
  const ScratchFolder folder;
  const Path file = absolute(folder.path()) / "calls.jsonl";
  write_file(file, "");
  std::map<std::string, std::string> variables = {{kRecordVariable, utf8(file)}};
  // Only a program that asks for CLBlast finds anything there.
  const std::string others = environment(kLibraryPath);
  if (const Path drop_in = drop_in_folder(); !drop_in.empty())
    variables[kLibraryPath] = others.empty() ? utf8(drop_in) : utf8(drop_in) + kPathSeparator + others;

  note(formatted("recording the calls of {}. Ctrl-C stops it and goes on to tuning", words.front()));
  const ChildProcess::Ending ending = run_in_foreground(words, variables);
  if (!ending.fault.empty() || ending.exit_status != 0)
    note(formatted("{} ended with {}", words.front(),
                   ending.fault.empty() ? formatted("status {}", ending.exit_status) : ending.fault));

  Json records = Json::array();
  std::vector<std::string> command;
  TextFile lines(file);
  while (const auto line = lines.next_line()) {
    if (*line == kDropInRecord) {
      command = {formatted("{}={}", kLibraryPath, shell_word(variables[kLibraryPath]))};
    } else if (!lines.line_is_unterminated()) {
      records.push_back(parse_json(*line));
    }
  }
  if (records.empty())
    throw Error(
        "{} made no call to Hone or CLBlast, so there is nothing to tune. A CLBlast that is linked statically, or "
        "found through an RPATH, cannot be replaced",
        words.front());
  std::ranges::transform(words, std::back_inserter(command), shell_word);
  return {calls_by_device(records, kernels::catalogue()), join(command, " ")};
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
