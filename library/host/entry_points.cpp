// The functions that libhone_blas exports. Addresses and integers are passed on as whole registers, so the hidden
// function gets just what the program gave, whatever the width of its integers.
#include "library/host/dispatch.hpp"

namespace {

using namespace hone::host;

using Address = intptr_t;
using Integer = intptr_t;

// A negative size gives a volume that is too large or too small, and either way the host's BLAS refuses it.
template <typename Width>
uint64_t value(Integer size) {
  return static_cast<uint64_t>(static_cast<Width>(size));
}

template <typename Width>
uint64_t pointee(Address size) {
  return static_cast<uint64_t>(*reinterpret_cast<const Width*>(size));  // NOLINT(performance-no-int-to-ptr)
}

Passed passed(intptr_t word) { return {word}; }
Passed passed(double real) { return {0, real}; }

template <typename Result, typename... Arguments>
Result pass_on(const Symbol& symbol, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(symbol.hidden.load(std::memory_order_relaxed))(arguments...);
}

template <typename Result, typename... Arguments>
[[gnu::noinline, gnu::cold]] Result consider(Arguments... arguments, Symbol& symbol, uint64_t volume) {
  Spare spare;
  if (!offload(symbol, volume, std::array{passed(arguments)...}, spare)) return pass_on<Result>(symbol, arguments...);
  if constexpr (!std::is_void_v<Result>) {
    Result result;
    std::memcpy(&result, spare.bytes.data(), sizeof result);
    return result;
  }
}

// A small call costs one comparison and a jump.
template <typename Result, typename... Arguments>
[[gnu::always_inline]] inline Result serve(Symbol& symbol, uint64_t volume, Arguments... arguments) {
  if (volume < symbol.least_volume.load(std::memory_order_acquire)) return pass_on<Result>(symbol, arguments...);
  return consider<Result, Arguments...>(arguments..., symbol, volume);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {
#include "library/host/entry_points.inc"
}
#pragma GCC visibility pop
