
#include <algorithm>

#include "clblast/emit/emit.hpp"
#include "clblast/families.hpp"
#include "core/json.hpp"
#include "database/ranking.hpp"

namespace hone::codegen {
namespace {

using OrderedJson = nlohmann::ordered_json;

// The arguments that CLBlast's tuner for each family writes, at their defaults. Its database.py
// compares devices only where they agree.
std::string_view standard_arguments(std::string_view family) {
  if (family == "gemm_routine") return "from=64 step=64 to=2048";
  if (family == "invert") return "k=16 m=64 n=128";
  if (family == "trsv_routine") return "n=1024";
  if (family == "xaxpy") return "alpha=2.00 n=4194304";
  if (family == "xconvgemm")
    return "batch_count=16 channels=32 height=66 kernel_h=3 kernel_w=3 num_kernels=32 width=66";
  if (family == "xdot") return "n=2097152";
  if (family == "xgemm") return "alpha=2.00 beta=2.00 k=1024 m=1024 n=1024";
  if (family == "xgemm_direct") return "alpha=2.00 beta=2.00 k=256 m=256 n=256";
  return family.starts_with("xgemv") ? "alpha=2.00 beta=2.00 m=2048 n=2048" : "alpha=2.00 m=1024 n=1024";
}

struct Timings {
  Settings arguments;
  /// Milliseconds by configuration.
  std::map<std::string_view, double> times;
};

// The threshold's "time" is a score: the mean slowdown over all problems, less 1.
Timings scored(const std::vector<Ranking>& all, Settings arguments) {
  Timings timings{std::move(arguments), {}};
  for (const std::string_view config : ranked(all)) {
    double logarithm = 0;
    for (const Ranking& ranking : all) logarithm += ranking.weight * std::log(ranking.slowdown(config));
    timings.times[config] = std::max(std::expm1(logarithm), 1e-3);
  }
  return timings;
}

// A file holds one problem: the standard one if that was measured, else the one that weighs most.
Timings timed(const std::vector<Ranking>& all, const Settings& standard) {
  const auto with_sizes_of = [&](const Ranking& ranking) {
    const Settings problem = Settings::parse(ranking.problem);
    Settings arguments = standard;
    for (const auto& [name, value] : problem.entries()) {
      if (standard.find(name) != nullptr) arguments.set(name, value);
    }
    return arguments;
  };
  const Ranking& ranking = *std::ranges::max_element(
      all, {}, [&](const Ranking& c) { return std::pair(with_sizes_of(c) == standard, c.weight); });
  Timings timings{with_sizes_of(ranking), {}};
  for (const Ranking::Entrant& entrant : ranking.entrants) {
    if (entrant.works)
      timings.times[entrant.config] = to_significant_digits(entrant.slowdown * ranking.best_microseconds / 1e3, 6);
  }
  return timings;
}

// `only` keeps a single parameter, for the two kernels of xdot.
std::string tuner_file(const Results& results, std::string_view family, std::string_view kernel, const Timings& timings,
                       std::string_view only) {
  const int precision = clblast_number(results.subject.precision);
  std::map<std::string, double> best_times;
  for (const auto& [config, time] : timings.times) {
    Settings parameters = Config::parse(config).parameters;
    if (!only.empty()) parameters = {{only, parameters.integer(only).value_or(0)}};
    parameters.set("PRECISION", precision);
    double& kept = best_times.try_emplace(parameters.text(), time).first->second;
    kept = std::min(kept, time);
  }
  const auto best = std::ranges::min_element(best_times, {}, [](const auto& entry) { return entry.second; });
  OrderedJson json = {{"kernel_family", family},
                      {"precision", std::to_string(precision)},
                      {"best_kernel", kernel},
                      {"best_time", formatted("{:.2f}", best->second)},
                      {"best_parameters", best->first}};
  for (const auto& [name, value] : timings.arguments.entries()) {
    json["arg_" + name] = value == "2.00" && is_complex(results.subject.precision) ? "2.00+0.50i" : value;
  }
  const Identity& device = *results.spellings.begin();
  json.update({{"clblast_device_type", device.type},
               {"clblast_device_vendor", device.vendor},
               {"clblast_device_architecture", device.architecture},
               {"clblast_device_name", device.name},
               {"device", device.name},
               {"platform_vendor", device.vendor},
               {"platform_version", join(results.drivers, ", ")},
               {"device_vendor", device.vendor},
               {"device_type", device.type},
               {"device_core_clock", "0"},
               {"device_compute_units", "0"},
               {"device_extra_info", device.architecture}});
  for (const auto& [text, time] : best_times) {
    OrderedJson values = OrderedJson::object();
    const Settings parameters = Settings::parse(text);
    for (const auto& [name, value] : parameters.entries()) values[name] = parse_integer(value).value_or(0);
    json["results"].push_back({{"kernel", kernel}, {"time", time}, {"parameters", values}});
  }
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace

Output clblast_json(const Database& database, Standing least) {
  std::set<Identity> devices;
  for (const auto& entry : database.results()) {
    if (entry.second.origin == clblast_origin()) devices.insert(entry.first.device);
  }
  // No real device has this clock, so the files of CLBlast's own tuners are never replaced.
  Output output{.mark = R"("device_core_clock": "0")"};
  for (const auto& entry : database.results()) {
    const Results& results = entry.second;
    const Subject& subject = results.subject;
    const ClblastFamily* family = find_clblast_family(subject.family);
    if (family == nullptr || results.spellings.empty()) continue;
    const auto add = [&](std::string_view name, std::string_view kernel, std::string_view only) {
      // Hone tunes both of xdot's kernels under the first one's name.
      std::vector<Ranking> all = rankings_of(results, kernel);
      if (all.empty()) all = rankings_of(results);
      std::erase_if(all, [&](const Ranking& ranking) {
        const auto& winner = *results.problems.find(ranking.problem)->second.outcomes.find(ranking.winner());
        return winner.second.standing > least ||
               (!only.empty() && Config::parse(winner.first).parameters.find(only) == nullptr);
      });
      if (all.empty()) {
        output.notes.push_back(formatted("{}: left out {}, which has no times to give", label(subject), name));
        return;
      }
      const Settings standard = Settings::parse(standard_arguments(family->name));
      const Path folder = devices.size() > 1 ? slug(label(subject.device)) : "";
      output.files[folder / formatted("clblast_{}_{}.json", name, clblast_number(subject.precision))] = tuner_file(
          results, name, kernel, family->name == "gemm_routine" ? scored(all, standard) : timed(all, standard), only);
    };
    if (family->name == "xdot") {
      add("xdot_1", "Xdot", "WGS1");
      add("xdot_2", "XdotEpilogue", "WGS2");
    } else {
      add(family->name, family->kernel, "");
    }
  }
  return output;
}

}  // namespace hone::codegen
