#include "library/host/host_blas.hpp"

#include <dlfcn.h>
#include <link.h>

#include "core/platform/shared_library.hpp"
#include "core/platform/surroundings.hpp"

namespace hone::host {
namespace {

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> names;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* list) {
        if (*library->dlpi_name != '\0') static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &names);
  return names;
}

// CLBlast's cblas functions would only take the call to a device once more.
bool computes_on_host(void* function) {
  if (function == nullptr || module_of(function) == own_module()) return false;
  const Path library = module_of(function);
  void* clblast = find_loaded_function(library.c_str(), "CLBlastSgemm");
  return clblast == nullptr || module_of(clblast) != library;
}

}  // namespace

void* hidden_function(const char* name) {
  void* function = find_next_function(name);
  // An interpreter loads each extension, and so its BLAS, out of the others' sight.
  for (const std::string& library : computes_on_host(function) ? std::vector<std::string>() : loaded_libraries()) {
    function = find_loaded_function(library.c_str(), name);
    if (computes_on_host(function)) break;
  }
  // Loading it once more keeps it, should the program unload it.
  if (computes_on_host(function)) return load_function(module_of(function).c_str(), name);
  function = load_function(kSystemBlas, name);
  return computes_on_host(function) ? function : nullptr;
}

void* HostBlas::find(const std::string& name) const { return load_function(library_.c_str(), name.c_str()); }

HostBlas::HostBlas(Path library, Spelling spelling) : library_(std::move(library)), spelling_(spelling) {
  using namespace kernels::offload;
  const std::array<std::pair<Blas, std::string>, 3> counters = {
      {{kOpenBlas, formatted("{}openblas_get_num_threads{}", spelling.prefix, spelling.is_wide ? "64_" : "")},
       {kMkl, "MKL_Get_Max_Threads"},
       {kBlis, "bli_thread_get_num_threads"}}};
  for (const auto& [kind, name] : counters) {
    if (void* counter = find(name)) {
      kind_ = kind;
      count_threads_ = reinterpret_cast<int (*)()>(counter);
    }
  }
  if (void* any = find(spelling.fortran_name("dgemm")); any != nullptr && kind_ == kOtherBlas) {
    std::error_code unknown;
    file_bytes_ = static_cast<int64_t>(file_size(module_of(any), unknown) % Routine::kMaxSize);
  }
}

HostKind HostBlas::kind() const {
  return {kind_, count_threads_ != nullptr ? std::max(1, count_threads_()) : static_cast<int64_t>(usable_processors()),
          file_bytes_};
}

bool HostBlas::can_run(const HostRoutine& routine, Precision precision) const {
  const std::string_view name = routine.blas_name(precision);
  // MKL has interfaces for both ways of returning a complex number, under the same names.
  const bool is_ambiguous = routine.has(Kind::result) && is_complex(precision) && kind_ == kernels::offload::kMkl;
  return routine.has_fortran && !name.empty() && !is_ambiguous && find(spelling_.fortran_name(name)) != nullptr;
}

void HostBlas::run(const HostCall& call) const {
  const std::string name = spelling_.fortran_name(call.routine->blas_name(call.precision));
  void* function = find(name);
  if (function == nullptr) throw Error("{} has no function {}", utf8(library_), name);
  call_fortran(function, call);
}

}  // namespace hone::host
