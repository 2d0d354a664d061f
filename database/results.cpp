#include "database/results.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "database/runs.hpp"

namespace hone {

Outcome Outcome::failed(std::string_view cause, std::string_view detail) {
  return {cause == kWrongAnswer ? Standing::wrong : Standing::failed, 0,
          detail.empty() ? std::string(cause) : formatted("{}: {}", cause, excerpt(detail, 240))};
}

bool is_date(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00Z";
  const auto fits = [](char given, char form) { return form == '0' ? given >= '0' && given <= '9' : given == form; };
  const auto number = [&](size_t at, size_t digits) {
    return static_cast<int>(parse_integer(text.substr(at, digits)).value_or(0));
  };
  using namespace std::chrono;
  return std::ranges::equal(text, kForm.substr(0, text.size() > 10 ? kForm.size() : 10), fits) &&
         (year(number(0, 4)) / number(5, 2) / number(8, 2)).ok();
}

void check_date(std::string_view text) {
  if (!is_date(text)) throw Error("'{}' is not a date such as 2026-03-01 or 2026-03-01T12:00:00Z", excerpt(text));
}

std::string date_of(std::chrono::system_clock::time_point time) {
  using namespace std::chrono;
  const year_month_day day(floor<days>(time));
  const hh_mm_ss clock(floor<seconds>(time - floor<days>(time)));
  return formatted("{}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int{day.year()}, unsigned{day.month()}, unsigned{day.day()},
                   clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

void Trials::add(std::string config, Outcome outcome) {
  const auto [place, added] = outcomes.try_emplace(std::move(config), outcome);
  if (!added && outcome < place->second) place->second = std::move(outcome);
}

std::string TuningRun::name() const {
  return formatted("{}{}{}", date, date.empty() || digest.empty() ? "" : "+", digest);
}

namespace {

std::vector<Trials> runs_of(Trials trials) {
  std::vector<Trials> runs = std::move(trials.runs);
  if (runs.empty()) runs.push_back(std::move(trials));
  return runs;
}

}  // namespace

void Trials::merge(Trials other) {
  std::vector<Trials> all = runs_of(std::move(*this));
  for (Trials& each : runs_of(std::move(other))) all.push_back(std::move(each));
  *this = add_up(std::move(all));
}

std::span<const Trials> Trials::each_run() const { return runs.empty() ? std::span(this, 1) : std::span(runs); }

void Trials::edit_runs(const std::function<void(Trials&)>& change) {
  std::vector<Trials> all = runs_of(std::move(*this));
  for (Trials& each : all) change(each);
  *this = add_up(std::move(all));
}

bool Trials::is_from_hone() const {
  return !run.version.empty() || !incumbent.empty() || !progress.empty() || winner() != nullptr;
}

bool Trials::has_standing(std::string_view config, Standing standing) const {
  const auto known = outcomes.find(config);
  return known != outcomes.end() && known->second.standing == standing;
}

const std::pair<const std::string, Outcome>* Trials::winner() const {
  const std::pair<const std::string, Outcome>* best = nullptr;
  for (const auto& entry : outcomes) {
    if (entry.second.standing == Standing::confirmed && (best == nullptr || entry.second < best->second)) best = &entry;
  }
  return best;
}

Capabilities Capabilities::of(const Device& device) {
  return {device.compute_units,    device.max_group_size, device.local_bytes,  device.max_buffer_bytes,
          device.features,         device.simd_width,     device.vector_bytes, device.max_image_texels,
          device.has_local_memory, device.clock_mhz,      device.speeds};
}

Device Capabilities::as_device(Identity identity) const {
  return {.identity = std::move(identity),
          .compute_units = compute_units,
          .clock_mhz = clock_mhz,
          .max_group_size = max_group_size,
          .local_bytes = local_bytes,
          .global_bytes = 4 * std::min(max_buffer_bytes, INT64_MAX / 4),
          .max_buffer_bytes = max_buffer_bytes,
          .has_fp64 = true,
          .features = features,
          .simd_width = simd_width,
          .vector_bytes = vector_bytes,
          .has_local_memory = has_local_memory,
          .max_image_texels = max_image_texels,
          .speeds = speeds};
}

void unite(std::optional<Capabilities>& known, const std::optional<Capabilities>& other) {
  if (!known || !other) {
    if (other) known = other;
    return;
  }
  // Each run probes only some features, so neither description need have all.
  Capabilities rival = *other;
  rival.features.insert(known->features.begin(), known->features.end());
  known->features = rival.features;
  if (std::pair(rival.speeds.has_value(), rival) > std::pair(known->speeds.has_value(), *known)) known = rival;
}

void require_origin(const Results& results, const Origin& origin) {
  if (results.origin == origin) return;
  throw Error("family '{}' has both {} and {} results; give one of them another name with --family",
              excerpt(results.subject.family), origin.name, results.origin.name);
}

void Results::merge(Results other) {
  require_origin(other, origin);
  spellings.merge(other.spellings);
  drivers.merge(other.drivers);
  unite(capabilities, other.capabilities);
  problems.merge(other.problems);
  for (auto& [problem, trials] : other.problems) problems[problem].merge(std::move(trials));
}

void Results::edit_runs(const std::function<void(const std::string&, Trials&)>& change) {
  for (auto& problem : problems) problem.second.edit_runs([&](Trials& run) { change(problem.first, run); });
  std::erase_if(problems, [](const auto& problem) { return problem.second.outcomes.empty(); });
}

void Database::add(Results results) {
  if (const auto known = results_.find(results.subject); known != results_.end()) {
    known->second.merge(std::move(results));
  } else {
    Subject subject = results.subject;
    results_.emplace(std::move(subject), std::move(results));
  }
}

void Database::merge(Database other) {
  for (auto& entry : other.results_) add(std::move(entry.second));
}

std::string_view name(Standing standing) {
  constexpr std::array names = {"wrong", "confirmed", "timed", "recorded", "failed"};
  return names.at(static_cast<size_t>(standing));
}

std::string label(const Subject& subject) {
  return formatted("{} {} on {}", subject.family, name(subject.precision), label(subject.device));
}

}  // namespace hone
