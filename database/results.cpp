#include "database/results.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace hone {

Outcome Outcome::failed(std::string_view cause, std::string_view detail) {
  return {cause == kWrongAnswer ? Standing::wrong : Standing::failed, 0,
          detail.empty() ? std::string(cause) : concat(cause, ": ", excerpt(detail, 240))};
}

void check_date(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00T00:00:00Z";
  const auto fits = [](char given, char form) { return form == '0' ? given >= '0' && given <= '9' : given == form; };
  const auto number = [&](size_t at, size_t digits) {
    return static_cast<int>(parse_integer(text.substr(at, digits)).value_or(0));
  };
  using namespace std::chrono;
  if (!std::ranges::equal(text, kForm.substr(0, text.size() > 10 ? kForm.size() : 10), fits) ||
      !(year(number(0, 4)) / number(5, 2) / number(8, 2)).ok())
    throw Error("'", excerpt(text), "' is not a date such as 2026-03-01 or 2026-03-01T12:00:00Z");
}

std::string date_of(std::chrono::system_clock::time_point time) {
  using namespace std::chrono;
  const year_month_day day(floor<days>(time));
  const hh_mm_ss clock(floor<seconds>(time - floor<days>(time)));
  const auto two = [](auto value) { return concat(value < 10 ? "0" : "", value); };
  return concat(int{day.year()}, '-', two(unsigned{day.month()}), '-', two(unsigned{day.day()}), 'T',
                two(clock.hours().count()), ':', two(clock.minutes().count()), ':', two(clock.seconds().count()), 'Z');
}

void Trials::add(std::string config, Outcome outcome) {
  const auto [place, added] = outcomes.try_emplace(std::move(config), outcome);
  if (!added && outcome < place->second) place->second = std::move(outcome);
}

void Trials::merge(Trials other) {
  if (other.run.date > run.date) std::swap(*this, other);
  calls = std::max(calls, other.calls);
  if (other.run.date < run.date) {
    for (auto& [config, outcome] : other.outcomes) {
      if (outcome.standing == Standing::wrong) add(config, std::move(outcome));
    }
    return;
  }
  run = std::max(run, other.run);
  spread = std::max(spread, other.spread);
  scores = scores || other.scores;
  if (outcomes.size() < other.outcomes.size()) outcomes.swap(other.outcomes);
  outcomes.merge(other.outcomes);
  for (auto& [config, outcome] : other.outcomes) add(config, std::move(outcome));

  // Of several runs' histories the richest is kept, by a rule that ignores their order.
  const auto history = [](const Trials& trials) {
    return std::tuple<size_t, const decltype(progress)&, const std::string&>(trials.progress.size(), trials.progress,
                                                                             trials.incumbent);
  };
  if (history(other) > history(*this)) {
    progress = std::move(other.progress);
    incumbent = std::move(other.incumbent);
  }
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
          device.has_local_memory, device.clock_mhz};
}

Device Capabilities::as_device(Identity identity) const {
  return {.identity = std::move(identity),
          .compute_units = compute_units,
          .clock_mhz = clock_mhz,
          .max_group_size = max_group_size,
          .local_bytes = local_bytes,
          .max_buffer_bytes = max_buffer_bytes,
          .features = features,
          .simd_width = simd_width,
          .vector_bytes = vector_bytes,
          .has_local_memory = has_local_memory,
          .max_image_texels = max_image_texels};
}

void Results::merge(Results other) {
  if (origin != other.origin) {
    throw Error("family '", excerpt(subject.family), "' has both ", origin.name, " and ", other.origin.name,
                " results; give one of them another name with --family");
  }
  spellings.merge(other.spellings);
  drivers.merge(other.drivers);
  capabilities = std::max(capabilities, other.capabilities);
  if (max_kernels == 0 || (other.max_kernels > 0 && other.max_kernels < max_kernels)) max_kernels = other.max_kernels;
  for (auto& [problem, trials] : other.problems) problems[problem].merge(std::move(trials));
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
  return concat(subject.family, ' ', name(subject.precision), " on ", label(subject.device));
}

}  // namespace hone
