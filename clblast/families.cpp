#include "clblast/families.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace hone {
namespace {

constexpr std::string_view kDirectParameters = "KWID MDIMAD MDIMCD NDIMBD NDIMCD PADA PADB VWMD VWND WGD";

constexpr std::array<ClblastFamily, 16> kClblastFamilies = {{
    {"copy", "CopyMatrixFast", "COPY_DIMX COPY_DIMY COPY_VW COPY_WPT"},
    {"gemm_routine", "gemm_kernel_selection", "XGEMM_MIN_INDIRECT_SIZE"},
    {"invert", "TripleMatMul16Part1Lower", "INTERNAL_BLOCK_SIZE LOCALPAD TMMWGSX TMMWGSY"},
    {"pad", "CopyPadMatrix", "PAD_DIMX PAD_DIMY PAD_WPTX PAD_WPTY"},
    {"padtranspose", "TransposePadMatrix", "PADTRA_PAD PADTRA_TILE PADTRA_WPT"},
    {"transpose", "TransposeMatrixFast", "TRA_DIM TRA_PAD TRA_SHUFFLE TRA_WPT"},
    {"trsv_routine", "trsv_routine", "TRSV_BLOCK_SIZE"},
    {"xaxpy", "XaxpyFastest", "VW WGS WPT"},
    {"xconvgemm", "XconvgemmNormal", kDirectParameters},
    {"xdot", "Xdot", "WGS1 WGS2"},
    {"xgemm", "Xgemm", "GEMMK KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG SA SB STRM STRN VWM VWN"},
    {"xgemm_direct", "XgemmDirectTN", kDirectParameters},
    {"xgemv", "Xgemv", "WGS1 WPT1"},
    {"xgemv_fast", "XgemvFast", "VW2 WGS2 WPT2"},
    {"xgemv_fast_rot", "XgemvFastRot", "VW3 WGS3 WPT3"},
    {"xger", "Xger", "WGS1 WGS2 WPT"},
}};

}  // namespace

std::string ClblastFamily::entry_name() const {
  std::string joined;
  for (const std::string_view word : split(name, "_"))
    joined += formatted("{}{}", upper(word.substr(0, 1)), word.substr(1));
  return joined;
}

std::vector<std::string_view> ClblastFamily::parameter_names() const { return split(parameters); }

std::vector<int64_t> ClblastFamily::values_in(const Settings& settings) const {
  std::vector<int64_t> values;
  for (const std::string_view parameter : parameter_names()) {
    const int64_t value = settings.integer(parameter).value_or(-1);
    if (value < 0) return {};
    values.push_back(value);
  }
  return values;
}

std::span<const ClblastFamily> clblast_families() { return kClblastFamilies; }

const ClblastFamily* find_clblast_family(std::string_view name) {
  const auto family = std::ranges::find(kClblastFamilies, name, &ClblastFamily::name);
  return family != kClblastFamilies.end() ? &*family : nullptr;
}

Identity as_clblast_spells(Identity raw) {
  if (raw.vendor == "Intel(R) Corporation" || raw.vendor == "GenuineIntel") raw.vendor = "Intel";
  if (raw.vendor == "Advanced Micro Devices, Inc.") raw.vendor = "AMD";
  if (raw.vendor == "NVIDIA Corporation") raw.vendor = "NVIDIA";
  if (raw.architecture == "gfx803") raw.architecture = "Fiji";
  if (raw.architecture == "gfx900") raw.architecture = "Vega";
  const std::string_view pocl_driver = "pthread-";
  if (const size_t at = raw.name.find(pocl_driver); at != std::string::npos) raw.name.erase(at, pocl_driver.size());
  return raw;
}

std::string_view clblast_precision_name(int number) {
  switch (number) {
    case 16: return "Half";
    case 32: return "Single";
    case 64: return "Double";
    case 3232: return "ComplexSingle";
    case 6464: return "ComplexDouble";
    default: return {};
  }
}

bool needs_clblast_1_6_3(const Settings& parameters) {
  return parameters.integer("GEMMK") == 1 && parameters.integer("MWG") != parameters.integer("NWG");
}

}  // namespace hone
