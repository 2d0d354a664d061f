// Times the routines other than GEMM beside CLBlast and cuBLAS, in f32, at a small, an odd and a large size.
#include <algorithm>

#include "bench/library.hpp"
#include "bench/peer.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::bench {
namespace {

using namespace cli;

enum class Kind : uint8_t { vector, matrix, cubic, batch };

struct Case {
  std::string_view routine;
  Kind kind;
  /// How often each element crosses the memory bus; 0 if that is not what limits the routine.
  double transfers = 0;
};

using enum Kind;
constexpr std::array<Case, 24> kCases = {{
    {"copy", vector, 2},       {"axpy", vector, 3},   {"scal", vector, 2},   {"swap", vector, 4},
    {"dot", vector, 2},        {"nrm2", vector, 1},   {"asum", vector, 1},   {"iamax", vector, 1},
    {"gemv N", matrix, 1},     {"gemv T", matrix, 1}, {"ger", matrix, 2},    {"omatcopy N", matrix, 2},
    {"omatcopy T", matrix, 2}, {"symv", matrix, 0.5}, {"trmv", matrix, 0.5}, {"syr", matrix, 1},
    {"syr2", matrix, 1},       {"trsv", cubic},       {"symm", cubic},       {"syrk", cubic},
    {"syr2k", cubic},          {"trmm", cubic},       {"trsm", cubic},       {"gemm_batched", batch},
}};

// By kind. A GPU's large operands have 256 MiB.
using SizeTable = std::array<std::array<size_t, 3>, 4>;
constexpr SizeTable kGpuSizes = {{{1000, 1'000'003, 1U << 26U}, {64, 1001, 8192}, {64, 1001, 4096}, {16, 101, 1024}}};
constexpr SizeTable kCpuSizes = {{{1000, 1'000'003, 1U << 24U}, {64, 1001, 4096}, {64, 301, 1024}, {16, 51, 128}}};

// Small enough for a triangle with a unit diagonal to be well conditioned.
std::vector<float> small_values(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t period = tuner::kTestDataPeriod;
    values[i] =
        i >= period
            ? values[i - period]
            : 1e-4F * static_cast<float>(tuner::test_value(type_of(Precision::f32), 0, static_cast<int64_t>(i)).real());
  }
  return values;
}

double microseconds(const Device& device, const Library& library, std::string_view routine, size_t n) {
  const auto known = library.routines.find(routine);
  if (known == library.routines.end()) return std::nan("");
  if (const int status = known->second(n); status != 0) {
    note(formatted("{} {} {} failed with status {}", library.name, routine, n, status));
    return std::nan("");
  }
  return median_microseconds(device, tuner::timed([&] { known->second(n); }, library.finish));
}

// Of the driver's copy and each library's, the fastest, in bytes per microsecond.
double copy_bandwidth(const Session& session, const Device& device, const Buffers& buffers,
                      std::span<const Library> libraries, size_t n) {
  double fastest = median_microseconds(
      device, tuner::timed(
                  [&] {
                    check(session.queue.enqueueCopyBuffer(buffers[0], buffers[2], 0, 0, n * sizeof(float)),
                          "copy a buffer");
                  },
                  [&] { session.finish(); }));
  for (const Library& library : libraries) fastest = std::fmin(fastest, microseconds(device, library, "copy", n));
  return 2 * static_cast<double>(n * sizeof(float)) / fastest;
}

int run(const Arguments& arguments) {
  const Session session(find_device(arguments.text("device")));
  const Device device = describe(session.device);
  SizeTable sizes = device.is_cpu() ? kCpuSizes : kGpuSizes;
  size_t& square = sizes[static_cast<size_t>(matrix)].back();
  square = arguments.integer("square", static_cast<int64_t>(square), 1, 1 << 15);
  std::vector<float> data = small_values(std::max(sizes[0].back(), square * square));
  Buffers buffers;
  for (cl::Buffer& buffer : buffers) {
    buffer = allocate(session.context, data.size() * sizeof(float));
    check(session.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, data.size() * sizeof(float), data.data()),
          "fill a buffer");
  }
  std::vector<Library> libraries = {hone_library(session, buffers)};
#ifdef HONE_HAS_CLBLAST
  libraries.push_back(clblast_library(session, buffers));
#endif
#ifdef HONE_HAS_CUBLAS
  if (device.identity.vendor == "NVIDIA") libraries.push_back(cublas_library(data));
#endif
  std::erase_if(libraries, [](const Library& library) { return library.routines.empty(); });
  const double bandwidth = copy_bandwidth(session, device, buffers, libraries, data.size());
  note(
      formatted("on {}, {}, which copies at {} GB/s", label(device.identity), device.driver, figure(1e-3 * bandwidth)));

  CsvRow header = {"routine", "n", "share_of_copy_bandwidth", "hone_us"};
  for (const Library& peer : std::span(libraries).subspan(1))
    header.insert(header.end(), {formatted("{}_us", peer.name), formatted("over_{}", peer.name)});
  print_csv(header);
  const std::vector<std::string> wanted = arguments.words("routines");
  for (const Case& each : kCases) {
    if (!wanted.empty() && std::ranges::count(wanted, split(each.routine).front()) == 0) continue;
    for (const size_t n : sizes.at(static_cast<size_t>(each.kind))) {
      const double own = microseconds(device, libraries.front(), each.routine, n);
      const double bytes = each.transfers * static_cast<double>(sizeof(float) * (each.kind == vector ? n : n * n));
      CsvRow row = {std::string(each.routine), formatted("{}", n), bytes > 0 ? figure(bytes / own / bandwidth, 3) : "",
                    figure(own)};
      for (const Library& peer : std::span(libraries).subspan(1)) {
        const double time = microseconds(device, peer, each.routine, n);
        row.insert(row.end(), {figure(time), figure(time / own, 3)});
      }
      print_csv(row);
    }
  }
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program({"hone-bench-routines",
                      "Times the routines other than GEMM beside CLBlast and cuBLAS",
                      "hone-bench-routines --routines axpy,gemv,trsm",
                      {kDeviceOption,
                       {"--routines", "NAME", "Only these", Option::Kind::list},
                       {"--square", "N", "The large size of the matrix-vector routines"}},
                      hone::bench::run},
                     argc, argv);
}
