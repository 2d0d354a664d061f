#include "library/host/dispatch.hpp"

#include <cfenv>

#include "core/platform/shared_library.hpp"
#include "core/platform/surroundings.hpp"
#include "library/api.hpp"
#include "library/host/accelerator.hpp"
#include "library/host/crossover.hpp"
#include "library/host/recording.hpp"

namespace hone::host {
namespace {

enum class Mode : uint8_t { automatic, always, never, recording };

// While a program is recorded, products from this size on run on the device, whose kernels are then tuned for them.
constexpr int64_t kLeastRecordedSize = 256;

Mode mode_of_environment() {
  const std::string word = lower(trim(environment("HONE_OFFLOAD")));
  if (word.empty() || word == "auto") return environment(kRecordVariable).empty() ? Mode::automatic : Mode::recording;
  if (word == "always") return Mode::always;
  if (word != "never")
    warn(formatted("HONE_OFFLOAD is '{}', not auto, always or never, so nothing is offloaded", excerpt(word)));
  return Mode::never;
}

Mode mode() {
  static const Mode chosen = mode_of_environment();
  return chosen;
}

// A driver's compiler may raise floating-point exceptions, which NumPy would report and Fortran trap.
class CallersState {
 public:
  CallersState() { std::feholdexcept(&environment_); }
  CallersState(const CallersState&) = delete;
  ~CallersState() {
    std::fesetenv(&environment_);
    errno = errno_;
  }

 private:
  int errno_ = errno;
  std::fenv_t environment_{};
};

[[noreturn]] void fail_without_answer(const char* name) {
  warn(formatted("{} cannot run on a device, and no BLAS on the host has it", name));
  std::abort();
}

}  // namespace

/// What is known about the calls of one symbol.
class Route {
 public:
  Route(const char* name, void* hidden) : name_(name), function_(name) {
    if (hidden == nullptr) return;
    host_.emplace(module_of(hidden), function_.spelling);
    can_resume_ =
        host_->can_run(routine(), function_.precision) && host_->can_run(routine_named("gemm"), function_.precision);
  }

  [[nodiscard]] const Function& function() const { return function_; }

  [[nodiscard]] uint64_t least_volume() const {
    if (!host_) return 0;
    // Neither way of returning a complex number can be told from the other.
    const bool is_ambiguous = !function_.is_cblas && routine().has(Kind::result) && !can_resume_;
    if (mode() == Mode::never || is_ambiguous) return UINT64_MAX;
    return mode() == Mode::always ? 0 : host::least_volume(routine());
  }

  /// False if the call is left to the hidden function.
  bool serve(const Decoded& decoded) {
    if (!host_) return serve_alone(decoded);
    const HostCall& call = decoded.call;
    if (decoded.invalid_argument != 0 || is_forked() || !is_wanted(call) || call.is_degenerate()) return false;
    std::vector<HostCall> rest;
    if (!run_on_device(call, routine().level() == 3 && can_resume_ ? &rest : nullptr)) return false;
    finish_on_host(rest);
    return true;
  }

 private:
  [[nodiscard]] const HostRoutine& routine() const { return *function_.routine; }

  static bool run_on_device(const HostCall& call, std::vector<HostCall>* rest) {
    const CallersState kept;
    Accelerator* accelerator = Accelerator::usable();
    return accelerator != nullptr && accelerator->run(call, rest);
  }

  // Half done, a call cannot start again.
  void finish_on_host(std::span<const HostCall> pieces) const noexcept {  // NOLINT(bugprone-exception-escape)
    for (const HostCall& piece : pieces) host_->run(piece);
  }

  bool serve_alone(const Decoded& decoded) {
    if (decoded.invalid_argument != 0) {
      report(decoded.invalid_argument);
      return true;
    }
    std::vector<HostCall> rest;
    if (!run_on_device(decoded.call, routine().level() == 3 ? &rest : nullptr) || !rest.empty())
      fail_without_answer(name_);
    return true;
  }

  void report(int32_t argument) const {
    void* handler = function_.is_cblas ? nullptr : load_function(nullptr, "xerbla_");
    if (handler == nullptr) return warn(formatted("argument {} of {} is invalid, so it does nothing", argument, name_));
    const std::string name = formatted("{:6}", upper(routine().blas_name(function_.precision)));
    reinterpret_cast<void (*)(const char*, const int32_t*, size_t)>(handler)(name.c_str(), &argument, name.size());
  }

  bool is_wanted(const HostCall& call) {
    if (mode() == Mode::always) return true;
    if (mode() == Mode::recording) {
      std::call_once(recorded_, [&] { record_host_call(name_, host_->library()); });
      return routine().level() == 3 && lies_beyond(call, kLeastRecordedSize);
    }
    const CallersState kept;
    const HostKind host = host_->kind();
    // Opening a device takes long, so a program that cannot gain on any never does.
    if (!lies_beyond(call, least_crossover(host)) && !is_sure_to_gain(call, nullptr, host.threads)) return false;
    const Accelerator* accelerator = Accelerator::usable();
    if (accelerator == nullptr) return false;
    const std::optional<int64_t> crossover = crossover_of(accelerator->device(), host);
    return crossover ? lies_beyond(call, *crossover) : is_sure_to_gain(call, &accelerator->device(), host.threads);
  }

  // Of all devices in the database.
  int64_t least_crossover(HostKind host) {
    const std::lock_guard lock(mutex_);
    if (const auto known = least_crossovers_.find(host.threads); known != least_crossovers_.end()) return known->second;
    const std::shared_ptr<const Selector> selector = process_engine().selector();
    int64_t least = kNeverFaster;
    for (const KnownDevice& known : selector->devices(function_.precision)) {
      const auto crossover =
          measured_crossover(*selector, Device{known.identity}, routine(), function_.precision, host);
      least = std::min(least, crossover.value_or(kNeverFaster));
    }
    return least_crossovers_[host.threads] = least;
  }

  std::optional<int64_t> crossover_of(const Device& device, HostKind host) {
    const std::lock_guard lock(mutex_);
    if (!crossovers_.contains(host.threads))
      crossovers_[host.threads] =
          measured_crossover(*process_engine().selector(), device, routine(), function_.precision, host);
    return crossovers_.at(host.threads);
  }

  const char* name_;
  Function function_;
  std::optional<HostBlas> host_;
  /// Whether the host's BLAS can finish the pieces of a call.
  bool can_resume_ = false;
  std::once_flag recorded_;
  std::mutex mutex_;
  /// By the threads of the host's BLAS.
  std::map<int64_t, int64_t> least_crossovers_;
  std::map<int64_t, std::optional<int64_t>> crossovers_;
};

namespace {

// Threads that race here find the same, and one route is kept. A lock could be held at a fork.
Route& route_of(Symbol& symbol) {
  if (Route* known = symbol.route) return *known;
  const CallersState kept;
  symbol.hidden = hidden_function(symbol.name);
  auto route = std::make_unique<Route>(symbol.name, symbol.hidden);
  symbol.least_volume = route->least_volume();
  Route* first = nullptr;
  return symbol.route.compare_exchange_strong(first, route.get()) ? *route.release() : *first;
}

// Fortran counts from 1, and has 0 for no element.
void widen_index(const Function& function, const HostCall& call, Spare& spare) {
  auto index = static_cast<int64_t>(decode(ElementType::u32, spare.bytes.data()).real());
  if (!function.is_cblas && call.n > 0 && call.operands[0].step > 0) ++index;
  std::memcpy(spare.bytes.data(), &index, sizeof index);
}

}  // namespace

bool offload(Symbol& symbol, uint64_t volume, std::span<const Passed> arguments, Spare& spare) noexcept {
  try {
    Route& route = route_of(symbol);
    if (volume < symbol.least_volume) return false;
    const Decoded given = decoded(route.function(), arguments, spare);
    if (!route.serve(given)) return false;
    if (given.call.routine->has(Kind::index)) widen_index(route.function(), given.call, spare);
    return true;
  } catch (const std::exception& failure) {
    warn(formatted("{}: {}", symbol.name, failure.what()));
    if (symbol.hidden == nullptr) fail_without_answer(symbol.name);
    symbol.least_volume = UINT64_MAX;
    return false;
  }
}

}  // namespace hone::host
