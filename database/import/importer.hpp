#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/settings.hpp"
#include "database/bulk_json.hpp"
#include "database/results.hpp"

namespace hone {

/// What the user says about files that do not say it themselves.
struct ImportHints {
  std::string family;  ///< also renames a foreign family
  std::optional<Precision> precision;
  Identity device;
  Settings problem;
  /// Names that a foreign family may not take.
  std::vector<std::string> reserved_families;
};

/// Collects what the readers find in one file.
class Importer {
 public:
  explicit Importer(const ImportHints& hints) : hints_(hints) {}

  /// The results of a family that is neither Hone's nor CLBlast's. Empty arguments are taken from the hints.
  Results& foreign(std::string_view family, std::string_view device_name);
  Results& clblast(std::string_view family, Precision precision, const Identity& spelling);
  void add(Results results) { found_.add(std::move(results)); }

  /// Leaves out, and counts, a time that no measurement can have.
  void add_time(Trials& trials, const Config& config, double microseconds) {
    add_time(trials, config.text(), microseconds);
  }
  void add_time(Trials& trials, std::string config, double microseconds);
  void warn(std::string warning);

  [[nodiscard]] const ImportHints& hints() const { return hints_; }
  [[nodiscard]] std::vector<std::string> warnings() const;
  Database take() { return std::move(found_); }

 private:
  Results& results_for(Subject subject, Origin origin);

  const ImportHints& hints_;
  Database found_;
  std::vector<std::string> warnings_;
  size_t impossible_times_ = 0;
};

/// How many microseconds a unit such as "Milliseconds" or "ms" has.
double microseconds_per(std::string_view unit);

void read_clblast_tuner_file(const BulkValue& bulk, Importer& importer);
void read_clblast_database(const BulkValue& bulk, Importer& importer);
void read_clblast_header(std::string_view text, Importer& importer);
void read_ktt_json(const Json& json, Importer& importer);
void read_ktt_xml(std::string_view text, Importer& importer);
void read_kernel_tuner_cache(const Json& json, Importer& importer);
void read_t4(const Json& json, Importer& importer);

}  // namespace hone
