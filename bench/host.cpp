// Times calls on host memory through libraries that stand in front of a BLAS, beside that BLAS itself.
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "core/platform/shared_library.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::bench {
namespace {

constexpr double kTurnMicroseconds = 2000;

// A square call of size n. It is made directly, as the smallest take nanoseconds.
template <typename Real>
tuner::Timed timed_call(void* function, std::string_view routine, const int& n, std::vector<Real>& data) {
  static constexpr int kOne = 1;
  static constexpr Real kAlpha = -1, kBeta = 1;
  const size_t each = data.size() / 3;
  Real *a = data.data(), *b = a + each, *c = b + each;
  const auto with = [function](auto... arguments) {
    return tuner::timed([=] { reinterpret_cast<void (*)(decltype(arguments)...)>(function)(arguments...); }, [] {});
  };
  if (routine == "dot") return with(&n, a, &kOne, b, &kOne);
  if (routine == "axpy") return with(&n, &kAlpha, a, &kOne, b, &kOne);
  if (routine == "gemv") return with("N", &n, &n, &kAlpha, a, &n, b, &kOne, &kBeta, c, &kOne);
  if (routine == "syrk") return with("L", "N", &n, &n, &kAlpha, a, &n, &kBeta, c, &n);
  if (routine == "trsm") return with("L", "L", "N", "U", &n, &n, &kAlpha, a, &n, b, &n);
  return with("N", "N", &n, &n, &n, &kAlpha, a, &n, b, &n, &kBeta, c, &n);
}

template <typename Real>
void time_routine(std::span<const std::string> libraries, std::string_view routine, int largest) {
  const std::string name = formatted("{}{}_", std::is_same_v<Real, float> ? 's' : 'd', routine);
  const bool is_on_vectors = routine == "dot" || routine == "axpy";
  for (int side = 4; side <= largest; side *= 2) {
    const int n = is_on_vectors ? side * side : side;
    std::vector<Real> data(size_t{3} * side * side);
    for (size_t i = 0; i < data.size(); ++i)
      data[i] = static_cast<Real>(static_cast<int>(i * 7 % 11) - 5) / static_cast<Real>(8 * side);
    std::vector<tuner::Timed> calls;
    for (const std::string& library : libraries) {
      void* function = load_function(library.c_str(), name.c_str());
      if (function == nullptr) throw Error("{} cannot be loaded, or has no {}", library, name);
      const tuner::Timed call = timed_call(function, routine, n, data);
      call(1);
      const auto repeats = static_cast<size_t>(1 + kTurnMicroseconds / std::max(call(1), 0.01));
      calls.emplace_back([=](size_t /*calls*/) { return call(repeats); });
    }
    const std::vector<double> times = tuner::race(calls, {.drops_losers = false}).medians;
    for (size_t i = 1; i < times.size(); ++i)
      cli::print_csv({name, std::to_string(n), libraries[i], cli::figure(times[0]), cli::figure(times[i]),
                      cli::figure(times[0] / times[i], 3)});
  }
}

int run(const cli::Arguments& arguments) {
  std::vector<std::string> libraries = {arguments.text("blas", "libblas.so.3")};
  std::ranges::copy(arguments.list("library"), std::back_inserter(libraries));
  const auto largest = static_cast<int>(arguments.integer("largest", 8192, 4, 32768));
  cli::print_csv({"function", "n", "library", "host_us", "us", "speed"});
  const std::vector<std::string> wanted = arguments.words("routine");
  for (const std::string_view routine : {"dot", "axpy", "gemv", "gemm", "syrk", "trsm"}) {
    if (!wanted.empty() && std::ranges::count(wanted, routine) == 0) continue;
    time_routine<float>(libraries, routine, largest);
    time_routine<double>(libraries, routine, largest);
  }
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone;
  return cli::run_program(
      {"hone-bench-host",
       "Time BLAS calls on host memory",
       "hone-bench-host --library build/lib/libhone_blas.so",
       {{"--library", "FILE", "Such as libhone_blas.so", cli::Option::Kind::list},
        {"--blas", "FILE", "The host's BLAS. Default: libblas.so.3"},
        {"--routine", "NAME", "Only these: dot, axpy, gemv, gemm, syrk, trsm", cli::Option::Kind::list},
        {"--largest", "N", "The largest side of a matrix. Default: 8192"}},
       bench::run},
      argc, argv);
}
