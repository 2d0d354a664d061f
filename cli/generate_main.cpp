
#include "clblast/emit/emit.hpp"
#include "kernels/catalogue.hpp"

int main(int argc, char** argv) {
  try {
    if (argc != 3) {
      std::fputs("usage: hone-generate DATABASE OUT\n", stderr);
      return 2;
    }
    const hone::Store store(argv[1]);
    hone::codegen::Output output = hone::codegen::hone_headers(store, hone::kernels::catalogue(), false);
    output.files["clblast.hpp"] = hone::codegen::clblast_overrides_header(store);
    output.write(argv[2]);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "hone-generate: %s\n", failure.what());
    return 1;
  }
}
