// Writes the headers that put a database into libhone, as `hone emit` does. It needs less than that command.
#include "codegen/emit.hpp"
#include "kernels/catalogue.hpp"

int main(int argc, char** argv) {
  using namespace hone;
  try {
    if (argc < 3) {
      std::fputs("usage: hone-generate DATABASE OUT [VENDOR...]\n", stderr);
      return 2;
    }
    const std::vector<std::string_view> vendors(argv + 3, argv + argc);
    const auto is_wanted = [&](const Identity& device) {
      return vendors.empty() || std::ranges::any_of(vendors, [&](std::string_view vendor) {
               return same_ignoring_case(vendor, device.vendor);
             });
    };
    const Path out = argv[2];
    codegen::Output output{.mark = codegen::kGeneratedMark};
    codegen::add_table_headers(output, argv[1], kernels::stored_families(), DiskCache(out / "cache"),
                               {.device = is_wanted});
    output.write(out);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "hone-generate: %s\n", failure.what());
    return 1;
  }
}
