// Times Hone's GEMM, convolution, attention or FFT beside the other libraries that were found, in one run.
#include <algorithm>
#include <numeric>

#include "bench/peer_transform.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/gemm/routine.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::bench {
namespace {

using namespace cli;

// One call and a wait, and queued calls.
constexpr std::array<std::string_view, 2> kWays = {"", "_queued"};

struct Entrant {
  std::string name;
  Peer peer;
  /// Of Hone's speed over this library's, by precision.
  std::map<std::string, std::vector<double>> ratios = {};
};

std::vector<Entrant> entrants_for(const Stage& stage, const Arguments& arguments, const Family& family) {
  const bool transforms = family.name == "fft";
  const std::vector<std::string> wanted = arguments.words("peers");
  std::vector<Entrant> entrants;
  const auto add = [&](const std::string& name, const auto& make) {
    if (!wanted.empty() && std::ranges::count(wanted, name) == 0) return;
    if (name != "hone" && (name.ends_with("fft") != transforms || (!transforms && family.name != "gemm"))) return;
    const Peer peer = make();
    // The others would read such matrices as plain ones.
    const auto unless_special = [peer](const workload::Item& item) {
      return item.family->name != "gemm" || kernels::gemm::has_blas_operands(item.problem) ? peer(item)
                                                                                           : tuner::Timed();
    };
    if (peer) entrants.push_back({name, name == "hone" ? peer : unless_special});
  };
  add("hone", [&] { return transforms ? hone_transform_peer(stage) : hone_peer(stage); });
#ifdef HONE_HAS_CLBLAST
  add("clblast", [&] { return clblast_peer(stage, {}); });
  if (arguments.has("clblast-db"))
    add("clblast_tuned", [&] { return clblast_peer(stage, Store(arguments.text("clblast-db")).load()); });
#endif
#ifdef HONE_HAS_CUBLAS
  add("cublas", [&] { return cublas_peer(stage); });
#endif
#ifdef HONE_HAS_OPENBLAS
  add("openblas", [&] { return openblas_peer(stage); });
#endif
#ifdef HONE_HAS_CLFFT
  add("clfft", [&] { return clfft_peer(stage); });
#endif
#ifdef HONE_HAS_VKFFT
  add("vkfft", [&] { return vkfft_peer(stage); });
#endif
#ifdef HONE_HAS_CUFFT
  add("cufft", [&] { return cufft_peer(stage); });
#endif
  if (entrants.empty()) throw UsageError("none of these peers is here");
  return entrants;
}

void summarize(const std::vector<Entrant>& entrants) {
  for (const Entrant& entrant : entrants) {
    for (const auto& [type, ratios] : entrant.ratios) {
      double log_sum = 0;
      for (const double ratio : ratios) log_sum += std::log(ratio);
      note(formatted("{}: the speed of {} over {} is {} as the geometric mean of {}, and {} at least", type,
                     entrants.front().name, entrant.name,
                     figure(std::exp(log_sum / static_cast<double>(ratios.size())), 3),
                     counted(ratios.size(), "problem"), figure(std::ranges::min(ratios), 3)));
    }
  }
}

int time_first_calls(const Stage& stage, const std::vector<Entrant>& entrants,
                     const std::vector<workload::Item>& items) {
  constexpr double kStallSeconds = 0.05;
  for (const workload::Item& item : items) stage.workbench.bind(item.routine(), item.problem);
  print_csv({"library", "problems", "total_s", "longest_s", "stalls"});
  for (const Entrant& entrant : entrants) {
    std::vector<double> times;
    for (const workload::Item& item : items) {
      const tuner::Stopwatch watch;
      if (const tuner::Timed call = entrant.peer(item)) call(1);
      times.push_back(watch.seconds());
    }
    print_csv({entrant.name, formatted("{}", times.size()), figure(std::accumulate(times.begin(), times.end(), 0.0), 3),
               figure(times.empty() ? 0 : std::ranges::max(times), 3),
               formatted("{}", std::ranges::count_if(times, [](double time) { return time > kStallSeconds; }))});
  }
  return 0;
}

int run(const Arguments& arguments) {
  const Session session(find_device(arguments.text("device")));
  const Device device = describe(session.device);
  tuner::Workbench workbench(session, device);
  const Stage stage{session, device, workbench, !arguments.has("first-calls")};
  std::vector<std::string> notes = {formatted("on {}, {}", label(device.identity), device.driver)};
  const Family* gemm = &kernels::catalogue().named("gemm");
  const Family* fft = &kernels::catalogue().named("fft");
  const Family* conv = &kernels::catalogue().named("conv");
  const Family* attention = &kernels::catalogue().named("attention");
  std::vector<const Family*> families =
      arguments.has("family") ? families_from(arguments) : std::vector{gemm, fft, conv, attention};
  const std::string_view suite = families.front() == fft ? "fft_reference" : device.is_cpu() ? "quick" : "reference";
  auto items = tuner::runnable_items(device, workload_from(arguments, suite, families), notes);
  const Family* family = items.empty() ? gemm : items.front().family;
  if (family != gemm && family != fft && family != conv && family != attention)
    throw UsageError("the family is gemm, conv, attention or fft; hone-bench-routines times the others");
  std::erase_if(items, [&](const workload::Item& item) { return item.family != family; });
  std::ranges::for_each(notes, note);
  std::vector<Entrant> entrants = entrants_for(stage, arguments, *family);
  if (arguments.has("first-calls")) return time_first_calls(stage, entrants, items);

  CsvRow header = {"family", "precision", "problem", entrants.front().name + "_gflops",
                   entrants.front().name + "_gbps"};
  for (const std::string_view way : kWays) {
    for (const Entrant& entrant : entrants) header.push_back(formatted("{}{}_us", entrant.name, way));
    for (size_t i = 1; i < entrants.size(); ++i) header.push_back(formatted("over_{}{}", entrants[i].name, way));
  }
  print_csv(header);
  for (const workload::Item& item : items) {
    std::array<std::vector<double>, kWays.size()> times;
    for (const Entrant& entrant : entrants) {
      const tuner::Timed call = entrant.peer(item);
      times[0].push_back(median_microseconds(device, call));
      times[1].push_back(call ? tuner::queued_time(call) : std::nan(""));
    }
    CsvRow row = {std::string(item.family->name), item.type(), item.routine().brief(item.problem),
                  figure(1e-3 * item.routine().flops(item.problem) / times[1].front()),
                  figure(1e-3 * item.routine().bytes(item.problem) / times[1].front())};
    for (size_t way = 0; way < kWays.size(); ++way) {
      for (const double time : times.at(way)) row.push_back(figure(time));
      for (size_t i = 1; i < entrants.size(); ++i) {
        const double ratio = times.at(way)[i] / times.at(way).front();
        row.push_back(figure(ratio, 3));
        if (std::isfinite(ratio))
          entrants[i].ratios[item.type() + (way == 0 ? ", one call" : ", queued")].push_back(ratio);
      }
    }
    print_csv(row);
  }
  summarize(entrants);
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program(
      {"hone-bench-peers",
       "Times Hone's GEMM beside CLBlast, cuBLAS and OpenBLAS, or its FFT beside clFFT, VkFFT and cuFFT",
       "hone-bench-peers --suite reference --precision f32,f64",
       Options{kDeviceOption,
               {"--peers", "NAME", "Only these: hone, clblast, clblast_tuned, cublas, openblas, clfft, vkfft, cufft",
                Option::Kind::list},
               {"--first-calls", "", "Time only each problem's first call, with its compilation", Option::Kind::flag},
               {"--clblast-db", "DIR", "Also time CLBlast with the parameters in this database"}} +
           workload_options(),
       hone::bench::run},
      argc, argv);
}
