#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "core/json.hpp"
#include "core/settings.hpp"
#include "database/bulk_json.hpp"
#include "database/external_library.hpp"
#include "database/results.hpp"

namespace hone {

/// What the user says about files that do not say it themselves.
struct ImportHints {
  std::string family;  ///< also renames a foreign family
  std::optional<Precision> precision;
  Identity device;
  Settings problem;
  /// Names that a foreign family may not take.
  std::span<const Family> own_families;
  /// Whose files are read too.
  std::vector<const ExternalLibrary*> libraries = {};
};

/// Collects what the readers find in one file.
class Importer {
 public:
  explicit Importer(const ImportHints& hints) : hints_(hints) {}

  /// The results of a family that is a user's own. Empty arguments are taken from the hints.
  Results& foreign(std::string_view family, std::string_view device_name);
  Results& results_for(Subject subject, Origin origin);
  /// Hone's own results, which name their runs.
  void add(Results results) { own_.add(std::move(results)); }
  /// Takes note of when something was measured, if the text begins as "2026-03-01 12:00:00" does.
  void add_timestamp(std::string_view text);

  /// Leaves out, and counts, a time that no measurement can have.
  void add_time(Trials& trials, const Config& config, double microseconds) {
    add_time(trials, config.text(), microseconds);
  }
  void add_time(Trials& trials, std::string config, double microseconds);
  void warn(std::string warning);

  [[nodiscard]] const ImportHints& hints() const { return hints_; }
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// What another tuner measured of a subject becomes one run.
  Database take();

 private:
  const ImportHints& hints_;
  Database found_, own_;
  std::string date_;
  std::vector<std::string> warnings_;
  size_t impossible_times_ = 0;
};

/// How many microseconds a unit such as "Milliseconds" or "ms" has.
double microseconds_per(std::string_view unit);
bool is_time_unit(std::string_view unit);

void read_ktt_json(const Json& json, Importer& importer);
void read_ktt_xml(std::string_view text, Importer& importer);
void read_kernel_tuner_cache(const Json& json, Importer& importer);
/// The list that tune_kernel() returns, as people dump it.
void read_kernel_tuner_list(const BulkValue& list, Importer& importer);
void read_t4(const Json& json, Importer& importer);

}  // namespace hone
