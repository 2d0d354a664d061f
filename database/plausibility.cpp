#include "database/plausibility.hpp"

#include "core/platform/parallel.hpp"
#include "database/drift.hpp"
#include "database/ranking.hpp"
#include "database/size_tree.hpp"

namespace hone {
namespace {

// Awkward sizes and other drivers explain a time that is up to so many times off.
constexpr double kOutOfLine = 6;
// A transform of a prime length does several times the work of its neighbours.
constexpr double kOutOfLineIfCompiled = 12;
constexpr size_t kNeighbours = 3, kSimilarDevices = 3;
// In doublings.
constexpr double kFurthestNeighbour = 3.5;
// So much of a time may be the launch, which no smaller problem saves and no larger one multiplies.
constexpr double kLaunchMicroseconds = 30;
constexpr double kMostSpread = 0.25;
constexpr size_t kRivalsOfALoneWinner = 10;

// 0 if unknown. Layers such as clvk and OpenCLOn12 report one unit for any device.
double units_of(const Results& results) {
  const int64_t units = results.capabilities ? results.capabilities->compute_units : 0;
  return units > 1 ? static_cast<double>(units) : 0;
}

// What no device of this kind exceeds in a microsecond.
struct Peak {
  double flops, bytes;

  Peak(const Results& results, Precision precision) {
    const Identity& device = results.subject.device;
    const bool is_short = element_bytes(precision) == 2;
    // For each compute unit and cycle. Some phones report their whole GPU as one or two units.
    const double flops_in_unit = device.type == "cpu"        ? (is_short ? 2048 : 128)
                                 : device.vendor == "NVIDIA" ? (is_short ? 16384 : 384)
                                 : device.vendor == "AMD"    ? (is_short ? 8192 : 512)
                                                             : (is_short ? 16384 : 2048);
    const Capabilities known = results.capabilities.value_or(Capabilities{});
    const double units = units_of(results) > 0 ? units_of(results) : device.type == "cpu" ? 512 : 320;
    // Clocks boost beyond what drivers report, and some report none.
    const double clock_mhz = known.clock_mhz >= 500 ? 1.5 * static_cast<double>(known.clock_mhz)
                             : device.type == "cpu" ? 6000
                                                    : 3500;
    flops = units * clock_mhz * flops_in_unit;
    bytes = units * clock_mhz * 256;
  }
};

struct Timed {
  const Results* results;
  std::vector<Timing> times;

  [[nodiscard]] const Timing* find(std::string_view problem) const {
    const auto found = std::ranges::lower_bound(times, problem, {}, &Timing::problem);
    return found != times.end() && found->problem == problem ? &*found : nullptr;
  }
};

std::string times_text(double factor) { return formatted("{:.9g} times", to_significant_digits(factor, 2)); }

// How many times too slow, or below 1 too fast, a time is by each of several witnesses. They must all agree.
double agreed_factor(std::span<const double> factors) {
  if (factors.empty()) return 1;
  const auto [least, most] = std::ranges::minmax(factors);
  return least > 1 ? least : most < 1 ? most : 1;
}

class Judge {
 public:
  /// `others` have the same family, version and precision.
  Judge(const Timed& own, std::span<const Timed* const> others, double limit) : own_(own), limit_(limit) {
    std::map<std::string_view, std::vector<const Timing*>> by_variant;
    const auto add_neighbour = [&](const Timing& timing) {
      if (timing.flops > 0 && timing.bytes > 0) by_variant[timing.variant].push_back(&timing);
    };
    std::ranges::for_each(own.times, add_neighbour);
    for (const Timed* other : others) {
      const Identity& device = other->results->subject.device;
      if (device == subject().device) {
        for (const Timing& timing : other->times) {
          if (own.find(timing.problem) == nullptr) add_neighbour(timing);
        }
      } else if (device.type == subject().device.type && device.vendor == subject().device.vendor) {
        similar_.emplace_back(other, 1);
      }
    }
    for (auto& [variant, timings] : by_variant) neighbours_.try_emplace(variant, std::move(timings));
    choose_similar();
  }

  std::vector<Doubt> run() && {
    const std::string tomorrow = date_of(std::chrono::system_clock::now() + std::chrono::hours(24));
    std::string latest;
    for (const auto& problem : own_.results->problems)
      latest = std::max(latest, problem.second.each_run().back().run.date);
    for (const Timing& timing : own_.times) {
      if (exceeds_peak(timing) || stands_alone(timing) ||
          is_out_of_line(timing, by_neighbours(timing), "similar problems") ||
          is_out_of_line(timing, by_similar_devices(timing), "similar devices"))
        continue;
      if (timing.trials->spread > kMostSpread)
        add(Doubt::Kind::noisy, timing,
            formatted("varied by {}% from call to call", std::llround(100 * timing.trials->spread)));
    }
    if (latest > tomorrow)
      found_.push_back({Doubt::Kind::impossible, subject(), "",
                        formatted("it is dated {}, so it would overrule every run until then", latest)});
    compare_whole();
    return std::move(found_);
  }

 private:
  [[nodiscard]] const Subject& subject() const { return own_.results->subject; }

  static double units(const Timed& timed) { return units_of(*timed.results); }

  // Each gets the median ratio of this device's times to its own, or 0 if they share too few problems to tell.
  void choose_similar() {
    std::ranges::stable_sort(similar_, {}, [&](const auto& other) {
      return std::pair(other.first->results->subject.device.architecture != subject().device.architecture,
                       std::abs(units(*other.first) - units(own_)));
    });
    similar_.resize(std::min(similar_.size(), kSimilarDevices));
    for (auto& [other, ratio] : similar_) {
      std::vector<double> ratios;
      for (const Timing& timing : own_.times) {
        if (const Timing* same = other->find(timing.problem))
          ratios.push_back(timing.microseconds / same->microseconds);
      }
      std::ranges::sort(ratios);
      ratio = ratios.size() >= 3 ? ratios[ratios.size() / 2] : 0;
    }
  }

  // The ratio of times that the numbers of compute units explain, where the two devices are alike otherwise.
  [[nodiscard]] std::optional<double> expected_ratio(const Timed& other) const {
    const std::string& architecture = subject().device.architecture;
    if (architecture.empty() || architecture != other.results->subject.device.architecture ||
        units(own_) * units(other) == 0)
      return std::nullopt;
    return units(other) / units(own_);
  }

  // Small problems take as long on both devices, so any ratio between 1 and the usual one is in line.
  static double beyond(double ratio, double usual) {
    return ratio / std::clamp(ratio, std::min(usual, 1.0), std::max(usual, 1.0));
  }

  void add(Doubt::Kind kind, const Timing& timing, std::string_view reason) {
    found_.push_back({kind, subject(), timing.name, formatted("{:.6g} µs {}", timing.microseconds, reason)});
  }

  bool exceeds_peak(const Timing& timing) {
    const Peak peak(*own_.results, timing.computed_in.value_or(subject().precision));
    const bool by_flops = timing.flops > peak.flops * timing.microseconds;
    if (!by_flops && timing.bytes <= peak.bytes * timing.microseconds) return false;
    const double work = by_flops ? timing.flops : timing.bytes;
    add(Doubt::Kind::impossible, timing,
        formatted("is impossible: that would be {:.9g}{}{} the highest peak that such a device could have",
                  to_significant_digits(1e-6 * work / timing.microseconds, 3), by_flops ? " TFLOP/s, " : " TB/s, ",
                  times_text(work / timing.microseconds / (by_flops ? peak.flops : peak.bytes))));
    return true;
  }

  // As a kernel that returns early would.
  bool stands_alone(const Timing& timing) {
    double second = HUGE_VAL;
    size_t rivals = 0;
    for (const auto& [config, outcome] : timing.trials->outcomes) {
      if (!outcome.has_time() || config == timing.winner) continue;
      second = std::min(second, outcome.microseconds);
      ++rivals;
    }
    if (rivals < kRivalsOfALoneWinner || second <= limit_ * timing.microseconds) return false;
    add(Doubt::Kind::too_fast, timing,
        formatted("is {} as fast as all {} other configurations", times_text(second / timing.microseconds), rivals));
    return true;
  }

  bool is_out_of_line(const Timing& timing, double factor, std::string_view witnesses) {
    if (factor <= limit_ && factor >= 1 / limit_) return false;
    add(factor > 1 ? Doubt::Kind::too_slow : Doubt::Kind::too_fast, timing,
        formatted("is {}{}{} suggest", times_text(std::max(factor, 1 / factor)),
                  factor > 1 ? " as slow as " : " as fast as ", witnesses));
    return true;
  }

  [[nodiscard]] double by_neighbours(const Timing& timing) const {
    if (timing.flops == 0 || timing.bytes == 0) return 1;
    const auto near = neighbours_.at(timing.variant).nearest(timing, kNeighbours, kFurthestNeighbour);
    // With one witness, either of the two could be wrong.
    if (near.size() < 2) return 1;
    std::vector<double> factors;
    for (const Timing* other : near) {
      const double less = std::min(timing.flops / other->flops, timing.bytes / other->bytes);
      const double more = std::max({timing.flops / other->flops, timing.bytes / other->bytes, 1.0});
      const double least = std::max(other->microseconds - kLaunchMicroseconds, 0.0) * std::min(less, std::sqrt(less));
      factors.push_back(timing.microseconds / std::clamp(timing.microseconds, least, other->microseconds * more));
    }
    return agreed_factor(factors);
  }

  [[nodiscard]] double by_similar_devices(const Timing& timing) const {
    std::vector<double> factors;
    for (const auto& [other, ratio] : similar_) {
      const Timing* same = other->find(timing.problem);
      const auto usual = ratio > 0 ? ratio : expected_ratio(*other);
      // Drivers differ in what a launch costs.
      if (same != nullptr && usual && std::max(timing.microseconds, same->microseconds) > 2 * kLaunchMicroseconds)
        factors.push_back(beyond(timing.microseconds / same->microseconds, *usual));
    }
    return agreed_factor(factors);
  }

  void compare_whole() {
    std::vector<double> factors;
    for (const auto& [other, ratio] : similar_) {
      if (const auto expected = expected_ratio(*other); expected && ratio > 0)
        factors.push_back(beyond(ratio, *expected));
    }
    const double factor = agreed_factor(factors);
    if (factor <= limit_ && factor >= 1 / limit_) return;
    found_.push_back({factor > 1 ? Doubt::Kind::too_slow : Doubt::Kind::too_fast, subject(), "",
                      formatted("most times are {}{} other devices of its architecture suggest",
                                times_text(std::max(factor, 1 / factor)), factor > 1 ? " as slow as" : " as fast as")});
  }

  const Timed& own_;
  double limit_;
  /// By variant.
  std::map<std::string_view, SizeTree> neighbours_;
  std::vector<std::pair<const Timed*, double>> similar_;
  std::vector<Doubt> found_;
};

}  // namespace

std::string Doubt::text() const {
  return formatted("{}{}{}: {}", label(subject), problem.empty() ? "" : ", ", excerpt(problem, 120), reason);
}

std::vector<Doubt> doubts(const Database& results, const Database& context, std::span<const Family> families) {
  std::vector<Timed> all;
  for (const Database* database : {&results, &context}) {
    for (const auto& entry : database->results()) all.push_back({&entry.second, {}});
  }
  parallel_for(all.size(), [&](size_t i) { all[i].times = timings(*all[i].results, families); });
  const auto kind_of = [](const Timed& timed) {
    const Subject& subject = timed.results->subject;
    return std::tie(subject.family, subject.version, subject.precision);
  };
  std::map<decltype(kind_of(all.front())), std::vector<const Timed*>> alike;
  for (const Timed& timed : all) alike[kind_of(timed)].push_back(&timed);

  std::vector<std::vector<Doubt>> found(results.results().size());
  parallel_for(found.size(), [&](size_t i) {
    const Family* family = describing(*all[i].results, families);
    const bool is_compiled = family != nullptr && std::ranges::any_of(family->routine->fields(), &Field::compiled);
    found[i] = Judge(all[i], alike.at(kind_of(all[i])), is_compiled ? kOutOfLineIfCompiled : kOutOfLine).run();
    const Results& own = *all[i].results;
    if (family == nullptr || own.origin != Origin::own() || own.subject.version != family->version) return;
    for (const std::string& problem : drifted_problems(own, *family))
      found[i].push_back({Doubt::Kind::drifted, own.subject, problem,
                          "this Hone launches its winner differently than it was timed; tune it again"});
  });
  std::vector<Doubt> joined;
  for (std::vector<Doubt>& each : found) std::ranges::move(each, std::back_inserter(joined));
  std::ranges::stable_sort(joined, {}, &Doubt::kind);
  return joined;
}

}  // namespace hone
