// libFuzzer's way in. HONE_FUZZ_READER names the reader.
#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "core/platform/scratch_folder.hpp"
#include "tests/fuzz/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace hone;
  static const ScratchFolder folder;
  static const auto reader = std::ranges::find(test::readers(), environment("HONE_FUZZ_READER"), &test::Reader::name);
  if (reader == test::readers().end()) throw Error("HONE_FUZZ_READER names no folder of tests/fuzz/seeds");
  const test::Reading reading = test::try_reader(*reader, folder.path(), {reinterpret_cast<const char*>(data), size});
  if (!reading.is_fault) return 0;
  std::fprintf(stderr, "fault: %s\n", reading.refusal.c_str());
  std::abort();
}
