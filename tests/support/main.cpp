#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // The user's own database and caches play no part.
  for (const char* name : {"HONE_DATABASE", "HONE_LOG"}) ::unsetenv(name);
  ::setenv("XDG_DATA_HOME", HONE_BINARY_DIR "/tests/no-data", 1);
  ::setenv("HONE_CACHE", HONE_BINARY_DIR "/tests/cache/hone", 1);
  ::setenv("POCL_CACHE_DIR", HONE_BINARY_DIR "/tests/cache/pocl", 1);
  return doctest::Context(argc, argv).run();
}
