#include "database/import/importer.hpp"

#include <algorithm>
#include <cmath>

#include "database/clblast_families.hpp"

namespace hone {

Results& Importer::results_for(Subject subject, Origin origin) {
  if (subject.device.name.empty()) throw Error("does not name its device; give it with --device-name");
  Results& results = found_.results()[subject];
  results.subject = std::move(subject);
  results.origin = origin;
  return results;
}

Results& Importer::foreign(std::string_view family, std::string_view device_name) {
  if (!hints_.family.empty()) family = hints_.family;
  if (family.empty()) throw Error("does not name its kernel; give a name with --family");
  const std::string name = slug(family);
  if (find_clblast_family(name) != nullptr || std::ranges::count(hints_.reserved_families, name) > 0) {
    throw Error("'", name, "' is the name of one of Hone's or CLBlast's families; give another with --family");
  }
  if (!hints_.precision) warn("does not say its precision, so it is filed under f32; --precision chooses another");
  Identity device = hints_.device;
  if (!trim(device_name).empty()) device.name = device_name;
  return results_for({name, 1, hints_.precision.value_or(Precision::f32), normalized(device)}, Origin::foreign);
}

Results& Importer::clblast(std::string_view family, Precision precision, const Identity& spelling) {
  if (find_clblast_family(family) == nullptr) throw Error("CLBlast has no family '", excerpt(family), "'");
  Results& results = results_for({std::string(family), 1, precision, normalized(spelling)}, Origin::clblast);
  results.clblast_spellings.insert(spelling);
  return results;
}

void Importer::add_time(Trials& trials, std::string config, double microseconds) {
  if (std::isfinite(microseconds) && (microseconds > 0 || (microseconds == 0 && trials.scores))) {
    // Converting units must not leave digits such as 228.00000000000003.
    trials.add(std::move(config), Outcome::timed(to_significant_digits(microseconds, 9)));
  } else {
    ++impossible_times_;
  }
}

void Importer::warn(std::string warning) {
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
}

std::vector<std::string> Importer::warnings() const {
  std::vector<std::string> all = warnings_;
  if (impossible_times_ > 0)
    all.push_back(concat("left out ", counted(impossible_times_, "result"), " with a time of zero or less"));
  return all;
}

double microseconds_per(std::string_view unit) {
  const std::string word = lower(unit);
  if (word == "nanoseconds" || word == "ns") return 1e-3;
  if (word == "microseconds" || word == "us") return 1;
  if (word == "milliseconds" || word == "miliseconds" || word == "ms") return 1e3;
  if (word == "seconds" || word == "s") return 1e6;
  throw Error("the time unit '", excerpt(unit), "' is unknown");
}

}  // namespace hone
