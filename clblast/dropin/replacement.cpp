// The rest of CLBlast's API, for the library that has CLBlast's name. Hone's kernels have neither CLBlast's parameters
// nor a use for its temporary buffer.
#include <clblast.h>
#include <clblast_c.h>

#include <complex>
#include <map>
#include <mutex>

#include "clblast/dropin/real_clblast.hpp"
#include "core/platform/surroundings.hpp"
#include "library/call_tally.hpp"

namespace {

// Lets hone tune tell its user that the next run needs this library too.
[[maybe_unused]] const bool is_recorded = []() noexcept {
  try {
    const hone::Path file = hone::path_in_environment(hone::kRecordVariable);
    return !file.empty() && hone::open_for_append(file).write(hone::formatted("{}\n", hone::kDropInRecord));
  } catch (const std::exception&) {
    return false;
  }
}();

}  // namespace

void* hone::dropin::find_in_clblast(const char* /*mangled_name*/) { return nullptr; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
namespace clblast {
namespace {

using Parameters = std::unordered_map<std::string, size_t>;

// They change nothing, but a program may read back what it has set.
struct Overrides {
  std::mutex mutex;
  std::map<std::tuple<cl_device_id, std::string, Precision>, Parameters> given;
};

Overrides& overrides() {
  static Overrides all;
  return all;
}

}  // namespace

StatusCode OverrideParameters(cl_device_id device, const std::string& kernel, Precision precision,
                              const Parameters& parameters) {
  const std::lock_guard lock(overrides().mutex);
  overrides().given[{device, kernel, precision}] = parameters;
  return StatusCode::kSuccess;
}

StatusCode RetrieveParameters(cl_device_id device, const std::string& kernel, Precision precision,
                              Parameters& parameters) {
  const std::lock_guard lock(overrides().mutex);
  const auto given = overrides().given.find({device, kernel, precision});
  if (given == overrides().given.end()) return StatusCode::kNotImplemented;
  for (const auto& [name, value] : given->second) parameters[name] = value;
  return StatusCode::kSuccess;
}

#define NINE_SIZES size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t

template <typename T>
StatusCode GemmTempBufferSize(Layout, Transpose, Transpose, NINE_SIZES, cl_command_queue*, size_t& bytes) {
  bytes = 0;
  return StatusCode::kSuccess;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): they are a template and a type
#define INSTANTIATE(Name, Type) template decltype(Name<Type>) Name<Type>;
#define FOR_ALL(Name)        \
  INSTANTIATE(Name, cl_half) \
  INSTANTIATE(Name, float)   \
  INSTANTIATE(Name, double) INSTANTIATE(Name, std::complex<float>) INSTANTIATE(Name, std::complex<double>)

// clang-format off
FOR_ALL(GemmTempBufferSize)

#define DEFINE_TUNER(Name, ...)                                           \
  template <typename T>                                                   \
  StatusCode Name(cl_command_queue*, __VA_ARGS__, double, Parameters&) {  \
    return StatusCode::kNotImplemented;                                   \
  }                                                                       \
  FOR_ALL(Name)
DEFINE_TUNER(TuneXaxpy, size_t)
DEFINE_TUNER(TuneXdot, size_t)
DEFINE_TUNER(TuneXgemv, size_t, size_t)
DEFINE_TUNER(TuneXger, size_t, size_t)
DEFINE_TUNER(TuneCopy, size_t, size_t)
DEFINE_TUNER(TunePad, size_t, size_t)
DEFINE_TUNER(TuneTranspose, size_t, size_t)
DEFINE_TUNER(TunePadtranspose, size_t, size_t)
DEFINE_TUNER(TuneXgemm, size_t, size_t, size_t)
DEFINE_TUNER(TuneXgemmDirect, size_t, size_t, size_t)
DEFINE_TUNER(TuneInvert, size_t, size_t, size_t)
// clang-format on

}  // namespace clblast

extern "C" {

CLBlastStatusCode CLBlastOverrideParameters(cl_device_id device, const char* kernel, CLBlastPrecision precision,
                                            size_t count, const char** names, const size_t* values) {
  clblast::Parameters parameters;
  for (size_t i = 0; i < count; ++i) parameters[names[i]] = values[i];
  return static_cast<CLBlastStatusCode>(
      clblast::OverrideParameters(device, kernel, static_cast<clblast::Precision>(precision), parameters));
}

#define DEFINE_TEMP_BUFFER_SIZE(P)                                                                                \
  CLBlastStatusCode CLBlast##P##GemmTempBufferSize(CLBlastLayout, CLBlastTranspose, CLBlastTranspose, NINE_SIZES, \
                                                   cl_command_queue*, size_t* bytes) {                            \
    *bytes = 0;                                                                                                   \
    return CLBlastSuccess;                                                                                        \
  }
DEFINE_TEMP_BUFFER_SIZE(H)
DEFINE_TEMP_BUFFER_SIZE(S)
DEFINE_TEMP_BUFFER_SIZE(D)
DEFINE_TEMP_BUFFER_SIZE(C)
DEFINE_TEMP_BUFFER_SIZE(Z)
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-named-parameter)
