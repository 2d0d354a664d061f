// CLBlast's caches have a counterpart in libhone, so these functions go to both libraries.
#include <clblast.h>
#include <clblast_c.h>

#include "clblast/dropin/checks.hpp"
#include "clblast/dropin/real_clblast.hpp"
#include "runtime/opencl/devices.hpp"

namespace {

using clblast::StatusCode;

// Its C functions would come back here.
template <typename... Arguments>
StatusCode in_clblast(const char* mangled_name, Arguments... arguments) {
  auto* function = reinterpret_cast<StatusCode (*)(Arguments...)>(hone::dropin::find_in_clblast(mangled_name));
  return function != nullptr ? function(arguments...) : StatusCode::kSuccess;
}

StatusCode warm_hone(cl_device_id device) {
  try {
    const hone::Session session(cl::Device(device, true));
    hone::Status status{HONE_SUCCESS};
    for (const hone_precision precision : {HONE_F32, HONE_C32, HONE_F64, HONE_C64}) {
      const hone_status warmed = hone_warm(precision, session.queue());
      if (warmed != HONE_SUCCESS && warmed != HONE_UNSUPPORTED_PRECISION) status = {warmed};
    }
    hone_release(session.context());
    return hone::dropin::translated(status);
  } catch (const hone::OpenClError& failure) {
    return static_cast<StatusCode>(failure.status());
  }
}

}  // namespace

StatusCode clblast::ClearCache() {
  hone_release(nullptr);
  return in_clblast("_ZN7clblast10ClearCacheEv");
}

StatusCode clblast::FillCache(cl_device_id device) {
  const StatusCode status = warm_hone(device);
  return status != StatusCode::kSuccess ? status : in_clblast("_ZN7clblast9FillCacheEP13_cl_device_id", device);
}

// NOLINTBEGIN(readability-identifier-naming)
CLBlastStatusCode CLBlastClearCache() { return static_cast<CLBlastStatusCode>(clblast::ClearCache()); }
CLBlastStatusCode CLBlastFillCache(cl_device_id device) {
  return static_cast<CLBlastStatusCode>(clblast::FillCache(device));
}
// NOLINTEND(readability-identifier-naming)
