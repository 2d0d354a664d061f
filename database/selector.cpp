#include "database/selector.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/error.hpp"
#include "core/traits.hpp"
#include "database/cost_model.hpp"
#include "database/folder_tables.hpp"

namespace hone {
namespace {

// Rules are trusted this many doublings from the nearest problem that they were fitted on, and less far if that was
// one of a few.
constexpr double kReach = 3, kShortReach = 1.5;
constexpr uint32_t kManyProblems = 24;
// A rule's choice is passed over if it is predicted to take this much longer than another of the set.
constexpr double kOverruling = 1.01;
// The set is passed over if all of it is predicted to take this much longer than the family's guess. That is one more
// compilation. A guess that was never timed needs more, above all where many measurements leave the set no large gaps.
constexpr double kTimedGuessMargin = 1.03, kGuessMargin = 1.05, kWideGuessMargin = 1.2;
// Of kernels that are predicted to tie, the more useful one is more likely to be compiled already.
// Each place in the set costs a share of the time, and a few cycles, which decide among the shortest calls.
constexpr double kShareOfRank = 0.001, kCyclesOfRank = 30;

// A guess that only an option allows has to promise this much, as the plain results beat the plain guess.
constexpr double kLeastOptionGain = 1.15;

// A cost model knows when the guess is better, however few the measurements.
bool reaches_far(const Entry& entry) { return is_well_measured(entry) || entry.models.count > 0; }

std::string condition_text(const Condition& condition, bool holds, const std::vector<Axis>& axes) {
  std::vector<std::string> factors;
  std::string divisors;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (condition.powers[axis] > 0) factors.emplace_back(axes[axis].name);
    if (condition.powers[axis] < 0) divisors += formatted("/{}", axes[axis].name);
  }
  return formatted("{}{}{}{}", factors.empty() ? "1" : join(factors, "*"), divisors, holds ? " <= " : " > ",
                   condition.limit);
}

// The answers that lead to a leaf.
std::string path_text(const Table& table, const Entry& entry, const Sizes& sizes, const std::vector<Axis>& axes) {
  std::vector<std::string> answers;
  for (const Rule* rule = &table.rules[entry.root]; rule->choices.count == 0;
       rule = &table.rules[hone_rule_after(rule, sizes.data())])
    answers.push_back(condition_text(rule->condition, hone_holds(&rule->condition, sizes.data()) != 0, axes));
  return answers.empty() ? "any size" : join(answers, " and ");
}

// The tables of a database that is in memory.
class BuiltTables final : public TableSource {
 public:
  BuiltTables(std::span<const Family> families, const Database& database) {
    for (const Family& family : families)
      tables_[std::string(family.name)] = built_.emplace_back(family, database).table();
    for (const auto& entry : database.results())
      devices_[entry.first.precision].push_back(KnownDevice::of(entry.second));
  }

  [[nodiscard]] std::vector<const Table*> find(const Family& family, Precision /*precision*/, const Identity& /*group*/,
                                               const Device& /*device*/) const override {
    const auto table = tables_.find(family.name);
    return table != tables_.end() ? std::vector{&table->second} : std::vector<const Table*>();
  }
  [[nodiscard]] std::vector<KnownDevice> devices(Precision precision) const override {
    return devices_.contains(precision) ? devices_.at(precision) : std::vector<KnownDevice>();
  }

 private:
  std::deque<BuiltTable> built_;
  std::map<std::string, Table, std::less<>> tables_;
  std::map<Precision, std::vector<KnownDevice>> devices_;
};

// One walk through the candidates for a problem. Each offer_ function returns true once one is accepted.
class Walk {
 public:
  Walk(const Family& family, const Device& device, const Problem& problem, const std::function<bool(Choice&)>& accept)
      : family_(family),
        routine_(*family.routine),
        device_(device),
        problem_(problem),
        tuned_(routine_.tuned_as(problem)),
        sizes_(routine_.sizes(tuned_)),
        accept_(accept) {}

  [[nodiscard]] std::string variant() const { return routine_.variant(tuned_); }
  [[nodiscard]] std::string plain_variant() const { return routine_.variant(routine_.without_options(tuned_)); }

  /// Takes note of what an entry knows against configurations, before any of its level is offered.
  void heed(const Selector::Match& match) {
    const Table& table = *match.table;
    const bool is_own = match.device_match == DeviceMatch::exact;
    is_tuned_device_ = is_tuned_device_ || (is_own && match.entry->rows.count > 0);
    for (size_t i = 0; i < table.local_bytes.size(); ++i) {
      int64_t& bytes = local_bytes_.try_emplace(table.configs[i], Table::kUnknownBytes).first->second;
      bytes = std::max(bytes, table.local_bytes[i]);
    }
    if (!is_own && family_.policy.holds_at_any_size) return;
    for (const uint32_t config : table.listed.subspan(match.entry->barred.first, match.entry->barred.count))
      barred_.emplace_back(match.entry, Config::parse(table.configs[config]));
  }

  /// Results of the plain variant know nothing of a kernel that only an option allows.
  bool offer_guess_for_options() {
    const std::vector<Config> guesses = family_.fallbacks(device_, problem_);
    const auto plain = std::ranges::find_if(guesses, [&](const Config& guess) {
      return family_.find_solver(guess.kernel)->applies(device_, routine_.without_options(problem_));
    });
    return plain != guesses.begin() && plain != guesses.end() &&
           kLeastOptionGain * estimate(guesses.front()) < estimate(*plain) && offer_guess(guesses.front());
  }

  bool offer_exact(const Selector::Match& match) {
    const Problem wanted = match.entry->variant != variant() ? routine_.without_options(tuned_) : tuned_;
    const auto rows = rows_of(match);
    const auto offer_row = [&](const ExactRow& row) {
      return offer_stored(match, row.config, SizeMatch::exact, "", false);
    };
    const auto offer_rows_of = [&](const Problem& problem) {
      const std::string text = routine_.filed_as(problem);
      return std::any_of(std::ranges::lower_bound(rows, text, {}, &ExactRow::problem),
                         std::ranges::upper_bound(rows, text, {}, &ExactRow::problem), offer_row);
    };
    // Of problems that differ only in their offsets, one is tuned for all.
    const auto offer_if_alike = [&](const ExactRow& row) {
      return row.sizes == sizes_ && !family_.is_from_spec() &&
             routine_.without_offsets(routine_.parse(wanted.precision, Settings::parse(row.problem))) ==
                 routine_.without_offsets(wanted) &&
             offer_row(row);
    };
    return offer_rows_of(wanted) || std::ranges::any_of(rows, offer_if_alike) || offer_rows_of(routine_.packed(wanted));
  }

  // Where sizes are compiled in, a measurement of the same programs is the next best thing.
  bool offer_sibling(const Selector::Match& match) {
    const std::vector<Axis> axes = routine_.axes();
    if (std::ranges::none_of(axes, &Axis::compiled)) return false;
    const ExactRow* nearest = nullptr;
    for (const ExactRow& row : rows_of(match)) {
      bool same = true;
      for (size_t axis = 0; axis < axes.size(); ++axis)
        same = same && (!axes[axis].compiled || row.sizes.at(axis) == sizes_.at(axis));
      if (same && (nearest == nullptr || hone::distance(row.sizes, sizes_) < hone::distance(nearest->sizes, sizes_)))
        nearest = &row;
    }
    return nearest != nullptr && offer_stored(match, nearest->config, SizeMatch::range,
                                              formatted("as measured for {}", nearest->problem), false);
  }

  [[nodiscard]] bool within_reach(const Selector::Match& match) const {
    return !family_.policy.holds_at_any_size || std::ranges::any_of(rows_of(match), [&](const ExactRow& row) {
      return hone::distance(row.sizes, sizes_) <= (reaches_far(*match.entry) ? kReach : kShortReach);
    });
  }

  bool offer_range(const Selector::Match& match, bool extrapolating) {
    if (match.entry->root == kNoRules) return false;
    const std::string reason = path_text(*match.table, *match.entry, sizes_, routine_.axes());
    const auto offer_config = [&](uint32_t config, const std::string& why) {
      return offer_stored(match, config, SizeMatch::range, why, extrapolating);
    };
    const auto predicted = predictions(match);
    if (!predicted.empty() && predicted.front().second == kGuess && offer_fallbacks()) return true;
    for (const uint32_t config : match.table->choices_for(*match.entry, sizes_)) {
      const auto own = std::ranges::find(predicted, config, &Prediction::second);
      const bool is_plausible = own == predicted.end() || own->first <= kOverruling * predicted.front().first;
      if (is_plausible && offer_config(config, reason)) return true;
    }
    for (const uint32_t config : match.table->listed.subspan(match.entry->spares.first, match.entry->spares.count)) {
      if (offer_config(config, reason + ", where the rule's kernels do not fit")) return true;
    }
    return std::ranges::any_of(predicted, [&](const Prediction& other) {
      return other.second != kGuess &&
             offer_config(other.second, reason + ", where the cost model predicts that this beats the rule's kernels");
    });
  }

  bool offer_fallbacks() {
    return std::ranges::any_of(family_.fallbacks(device_, problem_),
                               [&](const Config& guess) { return offer_guess(guess); });
  }

 private:
  /// A time, and the index of a configuration or kGuess.
  using Prediction = std::pair<double, uint32_t>;
  static constexpr uint32_t kGuess = UINT32_MAX;

  bool offer_guess(const Config& guess) {
    return offer({guess, {}, DeviceMatch::none, SizeMatch::fallback, "fallback", ""});
  }

  [[nodiscard]] double estimate(const Config& config) const {
    return family_.estimate(device_, problem_, config).value_or(0);
  }

  // Fastest first.
  [[nodiscard]] std::vector<Prediction> predictions(const Selector::Match& match) const {
    const Entry& entry = *match.entry;
    if (entry.models.count == 0) return {};
    const Neighbourhood neighbourhood(rows_of(match), sizes_);
    const std::vector<Config> guesses = family_.fallbacks(device_, problem_);
    const std::string guess = guesses.empty() || entry.is_capped ? "" : guesses.front().text();
    double guessed = guess.empty() ? 0 : estimate(guesses.front());
    double margin = is_well_measured(entry) ? kWideGuessMargin : kGuessMargin;
    std::vector<Prediction> all;
    for (const CostModel& model : match.table->models.subspan(entry.models.first, entry.models.count)) {
      const std::string_view text = match.table->configs[model.config];
      const double factor =
          neighbourhood.factor(match.table->corrections.subspan(model.first_correction, entry.rows.count));
      if (text == guess) {
        guessed *= factor;
        margin = kTimedGuessMargin;
      }
      if (const double cycles = model.in_set ? estimate(Config::parse(text)) : 0; cycles > 0)
        all.emplace_back(cycles * factor + (kShareOfRank * cycles + kCyclesOfRank) * static_cast<double>(all.size()),
                         model.config);
    }
    if (guessed > 0 && !all.empty()) all.emplace_back(guessed * margin, kGuess);
    std::ranges::sort(all);
    return all;
  }

  static std::span<const ExactRow> rows_of(const Selector::Match& match) {
    return match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count);
  }

  bool offer_stored(const Selector::Match& match, uint32_t index, SizeMatch size_match, const std::string& rule,
                    bool extrapolating) {
    Config config = Config::parse(match.table->configs[index]);
    const Solver* solver = family_.find_solver(config.kernel);
    if (solver == nullptr) return false;
    if (match.device_match != DeviceMatch::exact && !family_.is_searched(*solver, device_, problem_)) return false;
    if (extrapolating && !solver->promising(device_, problem_, config)) return false;
    // A user's configuration may have arrays of any size.
    const bool may_not_fit =
        !family_.policy.holds_at_any_size && match.table->local_bytes[index] == Table::kUnknownBytes;
    if (may_not_fit && match.device_match != DeviceMatch::exact) return false;
    return offer({std::move(config), {}, match.device_match, size_match, std::string(match.source), rule}, match.entry);
  }

  // An entry lists a configuration that it bars only for the sizes at which that passed.
  [[nodiscard]] bool is_barred(const Choice& choice, const Entry* source) const {
    return std::ranges::any_of(barred_, [&](const auto& bar) {
      const Config& config = bar.second;
      if (bar.first == source || config.kernel != choice.config.kernel) return false;
      if (config == choice.config) return true;
      // With another value of a free parameter, it is still the same program.
      const auto schedule =
          family_.policy.holds_at_any_size ? family_.schedule(device_, problem_, config) : std::nullopt;
      return schedule && std::ranges::is_permutation(schedule->launches, choice.schedule.launches, {}, &Launch::program,
                                                     &Launch::program);
    });
  }

  // A device may grant more local memory than it reports, which only its own results can show.
  [[nodiscard]] bool has_local_memory_for(const Choice& choice) const {
    const auto arrays = local_bytes_.find(choice.config.text());
    const bool ran_here =
        choice.device_match == DeviceMatch::exact || (choice.size_match == SizeMatch::fallback && is_tuned_device_);
    if (ran_here || arrays == local_bytes_.end() || arrays->second <= 0) return true;
    Device rest = device_;
    rest.local_bytes -= arrays->second;
    return family_.schedule(rest, problem_, choice.config).has_value();
  }

  bool offer(Choice choice, const Entry* source = nullptr) {
    if (offered_.contains(choice.config.text())) return false;
    auto schedule = family_.schedule(device_, problem_, choice.config);
    if (!schedule) return false;
    choice.schedule = std::move(*schedule);
    if (is_barred(choice, source) || !has_local_memory_for(choice)) return false;
    offered_.insert(choice.config.text());
    return accept_(choice);
  }

  const Family& family_;
  const Routine& routine_;
  const Device& device_;
  const Problem& problem_;
  Problem tuned_;
  Sizes sizes_;
  const std::function<bool(Choice&)>& accept_;
  std::set<std::string> offered_;
  /// Each with the entry that bars it.
  std::vector<std::pair<const Entry*, Config>> barred_;
  std::map<std::string_view, int64_t> local_bytes_;
  bool is_tuned_device_ = false;
};

}  // namespace

std::string_view name(SizeMatch match) {
  constexpr std::array names = {"exact", "range", "fallback"};
  return names.at(static_cast<size_t>(match));
}

Selector::Selector(std::shared_ptr<const TableSource> built_in) {
  if (built_in) layers_.push_back({std::move(built_in), "built-in"});
}

void Selector::lay_over(std::span<const Family> families, const Database& database, const std::string& source) {
  put_on_top({located(source, [&] { return std::make_shared<BuiltTables>(families, database); }), source});
}

void Selector::lay_over(const Path& folder, DiskCache cache, std::string prefix) {
  put_on_top({folder_tables(folder, std::move(cache), std::move(prefix)), utf8(folder)});
}

void Selector::lay_over_if_usable(const Path& folder, DiskCache cache) {
  put_on_top({dispensable_folder_tables(folder, std::move(cache)), utf8(folder)});
}

void Selector::put_on_top(Layer layer) {
  layers_.insert(layers_.begin(), std::move(layer));
  speeds_ = std::make_shared<KnownSpeeds>();
}

std::optional<Speeds> Selector::speeds(const Identity& device) const {
  const std::lock_guard lock(speeds_->mutex);
  if (const auto known = speeds_->by_device.find(device); known != speeds_->by_device.end()) return known->second;
  std::optional<Speeds> found;
  for (auto layer = layers_.begin(); layer != layers_.end() && !found; ++layer) found = layer->tables->speeds(device);
  return speeds_->by_device[device] = found;
}

Device Selector::with_speeds(const Family& family, Device device) const {
  if (family.policy.uses_speeds && !device.speeds && !device.is_cpu()) device.speeds = speeds(device.identity);
  return device;
}

std::vector<KnownDevice> Selector::devices(Precision precision) const {
  std::map<Identity, std::optional<Capabilities>> known;
  for (const Layer& layer : layers_) {
    for (const KnownDevice& device : layer.tables->devices(precision))
      unite(known[device.identity], device.capabilities);
  }
  std::vector<KnownDevice> all;
  all.reserve(known.size());
  for (const auto& [identity, capabilities] : known) all.push_back({identity, capabilities});
  return all;
}

std::vector<Selector::Match> Selector::matches_at(DeviceMatch level, const Family& family, const Device& device,
                                                  Precision precision, std::string_view variant) const {
  const Identity group = group_of(device.identity, level);
  if (!has_group(device.identity, level)) return {};
  const Entry wanted{precision, variant, group.type, group.vendor, group.architecture, group.name, {}, 0};
  std::vector<Match> found;
  for (const Layer& layer : layers_) {
    for (const Table* table : layer.tables->find(family, precision, group, device)) {
      for (auto entry = std::ranges::lower_bound(table->entries, wanted.key(), {}, &Entry::key);
           entry != table->entries.end() && entry->key() == wanted.key(); ++entry) {
        if (has_traits(device, entry->traits)) found.push_back({table, &*entry, level, layer.source});
      }
    }
  }
  return found;
}

std::vector<Selector::Match> Selector::matches(const Family& family, const Device& device, Precision precision,
                                               std::string_view variant) const {
  std::vector<Match> found;
  for (const DeviceMatch level : kDeviceMatches)
    std::ranges::copy(matches_at(level, family, device, precision, variant), std::back_inserter(found));
  return found;
}

void Selector::offer(const Family& family, const Device& described, const Problem& problem,
                     const std::function<bool(Choice&)>& accept) const {
  const Device device = with_speeds(family, described);
  Walk walk(family, device, problem, accept);
  if (!family.policy.is_tuned) {
    walk.offer_fallbacks();
    return;
  }
  // Rules that were fitted on other compiled sizes know less about these than the family's own guesses do.
  const bool uses_rules = family.routine->specialization(problem).empty();
  std::vector<Match> all;
  const auto offer_results = [&](const std::vector<Match>& found) {
    std::ranges::copy(found, std::back_inserter(all));
    return std::ranges::any_of(found, [&](const Match& match) { return walk.offer_exact(match); }) ||
           std::ranges::any_of(found, [&](const Match& match) { return walk.offer_sibling(match); }) ||
           std::ranges::any_of(found, [&](const Match& match) {
             return uses_rules && walk.within_reach(match) && walk.offer_range(match, false);
           });
  };
  const bool has_options = walk.variant() != walk.plain_variant();
  bool has_guessed = false;
  // A wider group's table is not even built unless the narrower ones have no answer.
  for (const DeviceMatch level : kDeviceMatches) {
    const auto own = matches_at(level, family, device, problem.precision, walk.variant());
    const auto plain =
        has_options ? matches_at(level, family, device, problem.precision, walk.plain_variant()) : std::vector<Match>();
    for (const Match& match : own) walk.heed(match);
    for (const Match& match : plain) walk.heed(match);
    if (offer_results(own)) return;
    if (!plain.empty() && !std::exchange(has_guessed, true) && walk.offer_guess_for_options()) return;
    if (offer_results(plain)) return;
  }
  for (const Match& match : all) {
    if (uses_rules && reaches_far(*match.entry) && walk.offer_range(match, true)) return;
  }
  walk.offer_fallbacks();
}

Choice Selector::choose(const Family& family, const Device& device, const Problem& problem) const {
  require_support(device, problem.precision);
  std::optional<Choice> first;
  offer(family, device, problem, [&](Choice& choice) {
    first = std::move(choice);
    return true;
  });
  if (!first) {
    throw Error("no kernel can solve {} on {}{}", family.routine->tag(problem), label(device.identity),
                !family.policy.holds_at_any_size
                    ? ": each configuration breaks a condition, does not fit the device, failed a check, "
                      "or is not known to be right at these sizes. Tune it for them"
                    : "");
  }
  return std::move(*first);
}

bool is_well_measured(const Entry& entry) { return entry.rows.count >= kManyProblems; }

std::vector<std::string_view> kernel_set(const Table& table, const Entry& entry) {
  std::set<std::string_view> configs;
  table.for_each_rule(entry, [&](const Rule& rule) {
    for (const uint32_t choice : table.choices.subspan(rule.choices.first, rule.choices.count))
      configs.insert(table.configs[choice]);
  });
  for (const CostModel& model : table.models.subspan(entry.models.first, entry.models.count)) {
    if (model.in_set) configs.insert(table.configs[model.config]);
  }
  return {configs.begin(), configs.end()};
}

void require_support(const Device& device, Precision precision) {
  if (!device.supports(precision)) {
    throw Error("{} does not support {}: it lacks cl_khr_fp64", label(device.identity), name(precision));
  }
}

}  // namespace hone
