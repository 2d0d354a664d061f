// The values and constraints here follow from how CLBlast's kernels divide their work.
#include "clblast/tuning/spaces.hpp"

#include <algorithm>
#include <deque>

#include "clblast/families.hpp"
#include "clblast/tuning/routines.hpp"
#include "core/text.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::tuner::clblast {
namespace {

struct Demands {
  int64_t group_size = 1;
  int64_t local_elements = 0;
  bool consistent = true;
};

struct Description {
  std::string_view family;
  const Routine* routine;
  /// In the order of the family's sorted parameter names, as are the guesses.
  std::vector<std::vector<int64_t>> values;
  Demands (*demands)(const Config&);
  std::vector<std::vector<int64_t>> guesses = {};
};

std::vector<int64_t> doubling(int64_t from, int64_t to) {
  std::vector<int64_t> values;
  for (int64_t value = from; value <= to; value *= 2) values.push_back(value);
  return values;
}

bool divides(int64_t divisor, int64_t value) { return divisor > 0 && value % divisor == 0; }

Demands indirect_demands(const Config& c) {
  const int64_t group = c["MDIMC"] * c["NDIMC"];
  const bool tiles = divides(c["MDIMC"] * c["VWM"], c["MWG"]) && divides(c["NDIMC"] * c["VWN"], c["NWG"]) &&
                     divides(c["MDIMA"] * c["VWM"], c["MWG"]) && divides(c["NDIMB"] * c["VWN"], c["NWG"]) &&
                     divides(c["KWI"], c["KWG"]) && c["MWG"] * c["NWG"] <= 128 * group;
  if (!tiles) return {group, 0, false};
  if (c["GEMMK"] == 0) {
    // Without staging, how the staging is shared out makes no difference.
    const bool distinct = (c["SA"] == 1 || c["MDIMA"] == c["MDIMC"]) && (c["SB"] == 1 || c["NDIMB"] == c["NDIMC"]);
    return {group, c["KWG"] * (c["SA"] * c["MWG"] + c["SB"] * c["NWG"]),
            distinct && c["KREG"] == 1 && c["KWG"] > 1 && c["KWI"] > 1 && divides(group / c["MDIMA"], c["KWG"]) &&
                divides(group / c["NDIMB"], c["KWG"])};
  }
  // The installed release is not known, so what was wrong before 1.6.3 is never tried.
  return {group, 0,
          !needs_clblast_1_6_3(c.parameters) && c["KWG"] == 1 && c["MDIMA"] == c["MDIMC"] && c["NDIMB"] == c["NDIMC"] &&
              divides(c["VWN"], c["KREG"]) && c["SA"] + c["SB"] + c["STRM"] + c["STRN"] == 0};
}

Demands direct_demands(const Config& c) {
  const int64_t group = c["MDIMCD"] * c["NDIMCD"];
  const int64_t tile = c["WGD"];
  return {group, tile * (2 * tile + c["PADA"] + c["PADB"]),
          divides(c["KWID"], tile) && divides(c["MDIMCD"] * c["VWMD"], tile) &&
              divides(c["NDIMCD"] * c["VWND"], tile) && divides(c["MDIMAD"] * c["VWMD"], tile) &&
              divides(c["NDIMBD"] * c["VWND"], tile) && divides(group / c["MDIMAD"], tile) &&
              divides(group / c["NDIMBD"], tile)};
}

std::vector<Description> descriptions() {
  const Routine* gemm = &kernels::gemm::routine();
  const std::vector<int64_t> flag = {0, 1};
  const std::vector<int64_t> side = doubling(8, 32);
  const std::vector<int64_t> width = doubling(1, 8);
  return {
      {"copy",
       &omatcopy(),
       {side, side, width, width},
       [](const Config& c) { return Demands{c["COPY_DIMX"] * c["COPY_DIMY"]}; }},
      {"pad",
       &omatcopy(),
       {side, side, doubling(1, 4), doubling(1, 4)},
       [](const Config& c) { return Demands{c["PAD_DIMX"] * c["PAD_DIMY"]}; }},
      {"padtranspose",
       &omatcopy(),
       {flag, doubling(8, 64), doubling(1, 16)},
       [](const Config& c) {
         const int64_t tile = c["PADTRA_TILE"] * c["PADTRA_WPT"];
         return Demands{c["PADTRA_TILE"] * c["PADTRA_TILE"], tile * (tile + c["PADTRA_PAD"])};
       }},
      {"transpose",
       &omatcopy(),
       {doubling(4, 64), flag, flag, doubling(1, 16)},
       [](const Config& c) {
         return Demands{c["TRA_DIM"] * c["TRA_DIM"],
                        c["TRA_WPT"] * c["TRA_WPT"] * c["TRA_DIM"] * (c["TRA_DIM"] + c["TRA_PAD"])};
       }},
      {"xaxpy", &axpy(), {width, doubling(64, 2048), width}, [](const Config& c) { return Demands{c["WGS"]}; }},
      {"xdot",
       &dot(),
       {doubling(32, 1024), doubling(32, 1024)},
       [](const Config& c) {
         return Demands{std::max(c["WGS1"], c["WGS2"]), std::max(c["WGS1"], c["WGS2"])};
       }},
      {"xgemv",
       &gemv(),
       {doubling(32, 256), doubling(1, 4)},
       [](const Config& c) {
         return Demands{c["WGS1"], c["WGS1"]};
       }},
      {"xgemv_fast",
       &gemv(),
       {width, doubling(16, 256), doubling(1, 4)},
       [](const Config& c) {
         return Demands{c["WGS2"], c["WGS2"], divides(c["VW2"], c["WPT2"])};
       }},
      {"xgemv_fast_rot",
       &gemv(),
       {width, doubling(16, 128), doubling(1, 32)},
       [](const Config& c) {
         // Beyond 2048 rows for a group, the tuned size would fall to the general kernel.
         return Demands{c["WGS3"], c["WPT3"] * (c["WGS3"] + 1),
                        divides(c["VW3"], c["WPT3"]) && c["WGS3"] >= c["WPT3"] && c["WGS3"] * c["WPT3"] <= 2048};
       }},
      {"xger",
       &ger(),
       {doubling(4, 512), doubling(1, 256), doubling(1, 4)},
       [](const Config& c) { return Demands{c["WGS1"] * c["WGS2"]}; }},
      {"trsv_routine",
       &trsv(),
       {{8, 16, 24, 32}},
       [](const Config& c) {
         return Demands{c["TRSV_BLOCK_SIZE"], c["TRSV_BLOCK_SIZE"] * (c["TRSV_BLOCK_SIZE"] + 1)};
       }},
      {"xconvgemm", &convgemm(), {{1}, side, side, side, side, {0}, {0}, width, width, side}, direct_demands},
      {"xgemm_direct",
       gemm,
       {{2, 8, 16}, side, side, side, side, flag, flag, width, width, doubling(8, 64)},
       direct_demands,
       {{2, 8, 8, 8, 8, 1, 1, 2, 2, 32},
        {8, 16, 16, 16, 16, 1, 1, 2, 2, 32},
        {8, 16, 16, 16, 16, 1, 1, 1, 1, 16},
        {8, 16, 16, 16, 16, 1, 1, 4, 4, 64},
        {8, 16, 16, 16, 16, 1, 1, 1, 1, 32}}},
      {"xgemm",
       gemm,
       {flag,
        doubling(1, 8),
        {1, 16, 32},
        {1, 2, 8},
        doubling(4, 32),
        doubling(4, 32),
        doubling(16, 128),
        doubling(4, 32),
        doubling(4, 32),
        doubling(16, 128),
        flag,
        flag,
        flag,
        flag,
        width,
        width},
       indirect_demands,
       {{0, 1, 32, 2, 16, 16, 64, 16, 16, 64, 1, 1, 0, 0, 4, 4},
        {0, 1, 32, 8, 16, 16, 64, 8, 8, 64, 1, 1, 1, 1, 4, 4},
        {0, 1, 16, 8, 32, 16, 128, 32, 16, 128, 1, 1, 1, 1, 4, 4},
        {0, 1, 32, 8, 32, 16, 128, 16, 16, 64, 1, 1, 1, 1, 4, 4},
        {0, 1, 32, 8, 16, 16, 64, 8, 8, 32, 1, 1, 1, 1, 4, 4},
        {0, 1, 32, 8, 8, 8, 32, 8, 8, 32, 1, 1, 1, 1, 4, 4},
        {0, 1, 32, 2, 4, 4, 64, 8, 8, 32, 0, 0, 0, 0, 8, 1},
        {1, 4, 1, 1, 8, 8, 64, 8, 8, 64, 0, 0, 0, 0, 4, 4}}},
      {"gemm_routine",
       gemm,
       {{64, 128, 192, 256, 320, 384, 448, 512, 640, 768, 896, 1024, 1280, 1536, 2048, 4096}},
       [](const Config&) { return Demands{}; }},
  };
}

class DescribedSolver final : public Solver {
 public:
  explicit DescribedSolver(Description description)
      : description_(std::move(description)), known_(*find_clblast_family(description_.family)) {}

  [[nodiscard]] std::string_view name() const override { return known_.kernel; }

  // CLBlast's own rows need not keep to the constraints, so anything complete may run.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& /*device*/, const Problem& problem,
                                                 const Config& config) const override {
    if (!std::ranges::all_of(known_.parameter_names(),
                             [&](std::string_view name) { return config.parameters.integer(name).value_or(-1) >= 0; }))
      return std::nullopt;
    const bool is_gemm = description_.routine == &kernels::gemm::routine();
    if (is_gemm && (problem[kernels::gemm::kK] == 0 || problem[kernels::gemm::kShortcut] != kernels::gemm::kNoShortcut))
      return std::nullopt;
    // The batched routine is a program of its own.
    const bool batched = is_gemm && problem[kernels::gemm::kBatch] > 1;
    return Schedule{{{{{},
                       formatted("{} {}{}{}", known_.name, hone::name(problem.precision), batched ? " batched " : " ",
                                 config.text())},
                      name(),
                      1,
                      1,
                      {}}}};
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*problem*/) const override {
    std::vector<Parameter> all;
    for (const std::string_view name : known_.parameter_names())
      all.push_back({std::string(name), description_.values.at(all.size())});
    return all;
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& problem, const Config& config) const override {
    const Demands demands = description_.demands(config);
    return demands.consistent && demands.group_size <= device.max_group_size &&
           demands.local_elements * static_cast<int64_t>(element_bytes(problem.precision)) <= device.local_bytes;
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    std::vector<Config> configs;
    const auto names = known_.parameter_names();
    for (const std::vector<int64_t>& values : description_.guesses) {
      Config& config = configs.emplace_back(Config{std::string(name()), {}});
      for (size_t i = 0; i < names.size(); ++i) config.parameters.set(names[i], values.at(i));
    }
    return configs;
  }

  [[nodiscard]] Family family() const {
    return {.name = known_.name, .routine = description_.routine, .solvers = {this}, .policy = {.is_joint = true}};
  }

 private:
  Description description_;
  const ClblastFamily& known_;
};

struct Catalogue {
  Catalogue() {
    for (Description& description : descriptions())
      families.push_back(solvers.emplace_back(std::move(description)).family());
  }
  std::deque<DescribedSolver> solvers;
  std::vector<Family> families;
};

}  // namespace

std::span<const Family> families() {
  static const Catalogue catalogue;
  return catalogue.families;
}

}  // namespace hone::tuner::clblast
