#include "library/tuning/crossovers.hpp"

namespace hone {

constexpr std::string_view kNoHostBlas = "libhone_blas exists only on Linux";

Crossovers measure_crossovers(const CrossoverOptions& /*options*/, const tuner::Observer& /*observer*/) {
  throw Error(kNoHostBlas);
}

std::shared_ptr<const tuner::Target> blas_target_from(const Json& /*briefing*/) { throw Error(kNoHostBlas); }

}  // namespace hone
