#include "library/tuning_job.hpp"

#include "core/platform/child_process.hpp"
#include "core/platform/own_process.hpp"
#include "core/platform/shared_library.hpp"
#include "library/api.hpp"
#include "library/arguments.hpp"
#include "library/submission.hpp"

namespace hone {
namespace {

constexpr double kUsualBudgetSeconds = 60, kMaxBudgetSeconds = 30 * 86400;
constexpr std::chrono::milliseconds kReportInterval(100);

Path worker_program(const hone_tuning& options) {
  if (options.worker != nullptr) return path_from_utf8(options.worker);
  std::error_code absent;
  const Path beside = canonical(own_module(), absent).parent_path();
  const std::array folders = {beside, beside / "hone", own_executable().parent_path()};
  for (const Path& folder : folders) {
    if (!folder.empty() && is_regular_file(folder / HONE_WORKER_FILE, absent)) return folder / HONE_WORKER_FILE;
  }
  throw Error("{} is not in {}, {} or {}. Ship it with the program", HONE_WORKER_FILE, utf8(folders[0]),
              utf8(folders[1]), utf8(folders[2]));
}

// Returns the worker's last line.
Json converse(const Json& job, const hone_tuning& options) {
  ChildProcess worker(worker_program(options), "job", {});
  worker.send(json_text(job) + '\n');
  Json latest = {{"stage", "starting"}, {"family", ""}, {"seconds", 0}, {"speedup", 1}};
  bool is_cancelled = false;
  for (std::string pending;;) {
    const auto bytes = worker.receive(kReportInterval);
    if (!bytes) {
      const ChildProcess::Ending ending = worker.stop();
      throw Error("{} ended early: {}", HONE_WORKER_FILE,
                  ending.fault.empty() ? formatted("status {}", ending.exit_status) : ending.fault);
    }
    pending += *bytes;
    for (size_t end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
      latest = parse_json(pending.substr(0, end));
      if (!latest.contains("stage")) return latest;
      pending.erase(0, end + 1);
    }
    const hone_progress progress{text_member(latest, "stage").c_str(), text_member(latest, "family").c_str(),
                                 number_member(latest, "seconds"), number_member(job, "budget"),
                                 number_member(latest, "speedup")};
    if (options.progress == nullptr || is_cancelled || options.progress(&progress, options.user) == 0) continue;
    is_cancelled = true;
    worker.send("\n");
  }
}

}  // namespace

bool run_tuning_job(Json job, const UserDatabase& database, const hone_tuning* options, hone_gain* gain) {
  const hone_tuning given = options != nullptr ? *options : hone_tuning{};
  if (gain != nullptr) *gain = {0, 1, 0};
  if (!(given.budget_seconds >= 0 && given.budget_seconds <= kMaxBudgetSeconds))
    blas::refuse("the budget is {} s, and not from 0 to 30 days", given.budget_seconds);
  if (database.folder.empty()) throw BadDatabase("there is no database to keep the results in: call hone_set_database");
  const Path cache = process_cache().folder();
  job.update({{"version", HONE_VERSION},
              {"database", utf8(absolute(database.folder))},
              {"cache", cache.empty() ? "" : utf8(absolute(cache))},
              {"budget", given.budget_seconds > 0 ? given.budget_seconds : kUsualBudgetSeconds},
              {"again", given.again != 0}});
  Json outcome;
  try {
    outcome = converse(job, given);
  } catch (const Error& failure) {
    outcome = {{"error", failure.what()}};
  }
  if (outcome.contains("cancelled"))
    throw StatusError(HONE_CANCELLED, "tuning was cancelled, and the next call resumes it");
  if (outcome.contains("error")) throw StatusError(HONE_TUNING_FAILED, text_member(outcome, "error"));
  const auto problems = static_cast<size_t>(count_member(outcome, "problems"));
  // JSON has no infinity.
  if (gain != nullptr)
    *gain = {problems, number_member(outcome, "gain"),
             outcome["noise"].is_null() ? HUGE_VAL : number_member(outcome, "noise")};
  return problems > 0;
}

}  // namespace hone

hone_status hone_tune(cl_command_queue queue, const hone_tuning* options, hone_gain* gain) {
  using namespace hone;
  return guarded([&] {
    Json records = process_engine().tally().records(Submission(process_engine(), queue, Precision::f32).device());
    if (records.empty()) blas::refuse("no call has been made on this device, so there is nothing to tune for");
    if (run_tuning_job({{"records", std::move(records)}}, process_database(), options, gain)) reread_database();
  });
}
