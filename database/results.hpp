#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"

namespace hone {

/// Whose kernels a family's results are about.
struct Origin {
  /// "hone", "spec" for a user's kernel that Hone tuned, "foreign" for one that another tuner did, or the name of an
  /// ExternalLibrary.
  std::string name;

  static Origin own() { return {"hone"}; }
  static Origin spec() { return {"spec"}; }
  static Origin foreign() { return {"foreign"}; }

  [[nodiscard]] bool is_library() const { return !is_launched_by_hone() && *this != foreign(); }
  [[nodiscard]] bool is_launched_by_hone() const { return *this == own() || *this == spec(); }
  bool operator==(const Origin&) const = default;
};

/// What is known about a configuration on a problem. Of two reports, the one earlier in this list is kept.
enum class Standing : uint8_t {
  wrong,      ///< it gave a wrong answer, so it is never selected on this device
  confirmed,  ///< verified at ragged sizes and timed beside its rivals
  timed,
  recorded,  ///< named as a winner, with no time
  failed,
};

struct Outcome {
  Standing standing = Standing::failed;
  double microseconds = 0;
  /// "cause: detail", where the cause is one word such as compile, crash or timeout.
  std::string failure;

  static Outcome timed(double microseconds) { return {Standing::timed, microseconds, {}}; }
  static Outcome confirmed(double microseconds) { return {Standing::confirmed, microseconds, {}}; }
  static Outcome failed(std::string_view cause, std::string_view detail = {});

  [[nodiscard]] bool has_time() const { return standing == Standing::confirmed || standing == Standing::timed; }
  [[nodiscard]] std::string_view cause() const { return std::string_view(failure).substr(0, failure.find(':')); }
  auto operator<=>(const Outcome&) const = default;
};

inline constexpr std::string_view kWrongAnswer = "wrong-answer";

/// One run of a tuner, Hone's or another. It holds nothing about who ran it, or where.
struct TuningRun {
  /// In UTC, as 2026-03-01T12:00:00Z or as the day alone, so that text order is time order. Empty if it is unknown.
  std::string date;
  /// Hone's version, and the driver's. Either may be unknown.
  std::string version, driver;
  double budget_seconds = 0;
  /// The most configurations that lookup may use for each variant that this run tuned; 0 leaves that to Hone.
  int64_t max_kernels = 0;
  /// A hash of what it measured, which tells runs of one date, or of none, apart.
  std::string digest = {};

  /// As `hone db runs` prints it.
  [[nodiscard]] std::string name() const;
  auto operator<=>(const TuningRun&) const = default;
};

/// Whether the text is a date as TuningRun has it. The second throws if not.
bool is_date(std::string_view text);
void check_date(std::string_view text);
std::string date_of(std::chrono::system_clock::time_point time);

/// What a user's kernel was compared with, besides what its family's version covers.
struct Reference {
  /// A hash of the files with its inputs and answers; empty if there are none.
  std::string data;
  /// The default configuration, if that gave the answers.
  std::string config;

  auto operator<=>(const Reference&) const = default;
};

/// What is known of a user's configuration beyond one problem and device.
struct Portability {
  /// The number of other sizes at which it was checked, if it passed at all that were due; else 0.
  int64_t other_sizes = 0;
  /// Of its kernels' own arrays.
  int64_t local_bytes = 0;

  bool operator==(const Portability&) const = default;
};

/// What was measured on one problem: by one run, or as several add up. Times of different problems are never compared.
struct Trials {
  using Outcomes = std::map<std::string, Outcome, std::less<>>;

  /// How often the user's workload solves the problem; 0 if that is unknown.
  int64_t calls = 0;
  /// The "times" are scores: 0 is perfect, and 1 is as bad as taking twice as long.
  bool scores = false;
  /// By the configuration's text.
  Outcomes outcomes;
  /// Each improvement that a search found, as the number of trials so far and the time.
  std::map<int64_t, double> progress;
  /// What ran before tuning.
  std::string incumbent;
  /// Of several runs, the latest that has a winner.
  TuningRun run = {};
  /// The gap between the quartiles of the winner's times, as a share of their median; 0 if it is unknown.
  double spread = 0;
  Reference reference = {};
  /// By the configuration's text.
  std::map<std::string, Portability, std::less<>> portability = {};
  /// Of one run: Schedule::name() of what its winner launched, by the configuration's text.
  std::map<std::string, std::string, std::less<>> schedules = {};
  /// The runs that these trials add up, oldest first. Empty if there is only one.
  std::vector<Trials> runs = {};

  /// For one run's trials. Of two outcomes, the one whose standing comes first is kept.
  void add(std::string config, Outcome outcome);
  /// Keeps the runs of both side by side; runs.hpp says how they add up.
  void merge(Trials other);
  [[nodiscard]] std::span<const Trials> each_run() const;
  /// Lets `change` edit each run, drops those that it leaves without outcomes, and adds the rest up again.
  void edit_runs(const std::function<void(Trials&)>& change);

  /// The fastest confirmed outcome with its configuration; null if there is none.
  [[nodiscard]] const std::pair<const std::string, Outcome>* winner() const;
  /// Whether Hone's tuner made them, whose times count only once they are confirmed.
  [[nodiscard]] bool is_from_hone() const;
  /// Whether nothing was tried but what ran before.
  [[nodiscard]] bool is_unsearched() const { return outcomes.size() == 1 && outcomes.contains(incumbent); }
  [[nodiscard]] bool has_standing(std::string_view config, Standing standing) const;
  bool operator==(const Trials&) const = default;
};

/// What one result file is about.
struct Subject {
  std::string family;
  int64_t version = 1;
  Precision precision = Precision::f32;
  Identity device;

  auto operator<=>(const Subject&) const = default;
};

/// What a schedule depends on in a device, so that the schedules which were measured can be made again without it.
struct Capabilities {
  int64_t compute_units, max_group_size, local_bytes, max_buffer_bytes;
  std::set<std::string, std::less<>> features;
  int64_t simd_width = 0, vector_bytes = 0, max_image_texels = 0;
  bool has_local_memory = true;
  int64_t clock_mhz = 0;
  std::optional<Speeds> speeds = {};

  static Capabilities of(const Device& device);
  /// It has f64, as results in that precision show, and the usual memory of four times its largest buffer.
  [[nodiscard]] Device as_device(Identity identity) const;
  auto operator<=>(const Capabilities&) const = default;
};

/// Unites two descriptions of one device, alike in either order. The result has the features of both, as each run
/// probes only some, and the rest from the one with measured speeds.
void unite(std::optional<Capabilities>& known, const std::optional<Capabilities>& other);

struct Results {
  Subject subject;
  Origin origin = Origin::own();
  /// For a library that finds its rows by the device's exact name: how it spells this device.
  std::set<Identity> spellings;
  std::set<std::string> drivers;
  /// By the problem's text.
  std::map<std::string, Trials, std::less<>> problems;
  std::optional<Capabilities> capabilities = {};

  /// Loses no measurement, and neither order nor repetition changes what comes out.
  void merge(Results other);
  /// As Trials::edit_runs, for each problem, whose text `change` gets first. Drops the problems that are left empty.
  void edit_runs(const std::function<void(const std::string&, Trials&)>& change);
  bool operator==(const Results&) const = default;
};

/// Throws if the results are of another origin, and so cannot be merged with results of this one.
void require_origin(const Results& results, const Origin& origin);

class Database {
 public:
  void add(Results results);
  void merge(Database other);

  [[nodiscard]] bool empty() const { return results_.empty(); }
  [[nodiscard]] std::map<Subject, Results>& results() { return results_; }
  [[nodiscard]] const std::map<Subject, Results>& results() const { return results_; }

 private:
  std::map<Subject, Results> results_;
};

std::string_view name(Standing standing);

/// Such as "gemm f32 on NVIDIA H200 (SM9.0)".
std::string label(const Subject& subject);

}  // namespace hone
