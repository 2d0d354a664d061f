// Made-up results and files in other tools' formats.
#pragma once

#include "core/settings.hpp"
#include "database/results.hpp"

namespace hone::test {

/// Times by configuration.
using Times = std::vector<std::pair<std::string, double>>;

/// Confirmed f32 GEMM results, by problem.
Results gemm_results(const Identity& device, const std::map<std::string, Times>& problems);

/// A valid configuration for any GPU, which differs with the depth.
std::string tiled_config(int depth);

/// What CLBlast's tuners write.
struct ClblastFile {
  std::string family = "xaxpy";
  std::string kernel = "XaxpyFastest";
  Identity device = {"GPU", "NVIDIA", "SM8.6", "NVIDIA GeForce RTX 3090"};
  /// In milliseconds, by the parameters' text.
  Times times = {{"VW=1 WGS=64 WPT=1", 2}, {"VW=2 WGS=128 WPT=1", 1}};
  int size = 1024;

  [[nodiscard]] std::string text() const;
};

/// Xgemm's parameters other than GEMMK, KREG, MWG and NWG.
inline constexpr std::string_view kOtherXgemmParameters =
    " KWG=32 KWI=2 MDIMA=8 MDIMC=8 NDIMB=8 NDIMC=8 SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=1";

}  // namespace hone::test
