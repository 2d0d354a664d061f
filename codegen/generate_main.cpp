#include <fmt/core.h>

#include "codegen/emit.hpp"
#include "kernels/catalogue.hpp"

int main(int argc, char** argv) {
  try {
    if (argc != 3) {
      fmt::print(stderr, "usage: hone-generate DATABASE OUT\n");
      return 2;
    }
    hone::codegen::hone_headers(hone::Store(argv[1]), hone::kernels::families(), false).write(argv[2]);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "hone-generate: %s\n", failure.what());
    return 1;
  }
}
