// Images, samplers, structs and vectors, on real OpenCL.
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

struct ArgumentsBox : SpecBox {
  /// The kernel's VARIANT 1 has to be wrong.
  void check_tuning(std::string_view source, std::string_view arguments, std::string_view answer) const {
    Json spec = scale_spec();
    spec["Sizes"][0]["Default"] = 37;
    spec["KernelSpecification"]["Arguments"] = parse_json(arguments);
    spec["KernelSpecification"]["ReferenceArguments"] = {
        {{"TargetName", "out"}, {"FillType", "Generator"}, {"DataSource", answer}}};
    save(spec, source);
    const std::string rows =
        ok("faulty hone tune --spec scale.json --out out --budget 1h --timeout 10m >&2; hone db show --all --db out");
    CHECK(count_lines(rows, {"n=37", "VARIANT=0", "confirmed"}) == 1);
    CHECK(count_lines(rows, {"n=37", "VARIANT=1", "wrong"}) == 1);
    CHECK_MENTIONS(ok("hone lookup --spec scale.json --db out -n 500"), "range");
    ok("hone emit --spec scale.json --db out --out .; cc -fsyntax-only -x c scale.h");
  }
};

}  // namespace

TEST_CASE_FIXTURE(ArgumentsBox, "images are read through a sampler and written") {
  check_tuning(
      R"(
    kernel void scale(write_only image2d_t out, read_only image2d_t in, sampler_t sampler, read_only image1d_buffer_t row) {
      const int x = get_global_id(0);
      for (int y = 0; y < 2 && x < get_image_width(out); ++y)
        write_imagef(out, (int2)(x, y), 255 * read_imagef(in, sampler, (int2)(x, y + 5)) + read_imagei(row, x).x + VARIANT);
    })",
      R"([{"Name": "out", "Type": "float4", "MemoryType": "Image", "Size": ["n", 2], "AccessType": "WriteOnly"},
        {"Type": "uchar4", "MemoryType": "Image", "Size": ["n", 1], "Normalized": true, "FillType": "Generator", "DataSource": "i % 4"},
        {"MemoryType": "Sampler", "Addressing": "ClampToEdge"},
        {"Type": "int4", "MemoryType": "Image", "Size": "n", "FillType": "Generator", "DataSource": "i"}])",
      "i % 4 + i // 4 % n * 4");
}

TEST_CASE_FIXTURE(ArgumentsBox, "structs and vectors go by value, with members that depend on the sizes") {
  check_tuning(R"(
    typedef struct { char sign; float4 terms; ulong count; } Settings;
    kernel void scale(global float* out, Settings settings, int3 steps, float16 many) {
      const int i = get_global_id(0);
      if (i < settings.count) out[i] = settings.sign * settings.terms.w + steps.y + i + steps.z + many.sf + VARIANT;
    })",
               R"([{"Name": "out", "Type": "float", "MemoryType": "Vector", "Size": "n"},
        {"MemoryType": "Scalar", "Fields": [{"Type": "int8", "FillValue": -1}, {"Type": "float4", "FillValue": [0, 0, 0, "n / 2"]},
                                            {"Type": "uint64", "FillValue": "n"}]},
        {"Type": "int3", "MemoryType": "Scalar", "FillValue": [0, "n", 7]},
        {"Type": "float16", "MemoryType": "Scalar", "FillValue": 100}])",
               "n + i + 107 - n / 2");
}

}  // namespace hone::test
