#include <cmath>

#include "core/input/text_file.hpp"
#include "core/json.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

TEST_CASE("precisions are known by their names, BLAS letters and CLBlast's numbers") {
  for (const char* text : {"f32", "F32", "s", "32"}) CHECK(parse_precision(text) == Precision::f32);
  for (const char* text : {"c64", "Z", "6464"}) CHECK(parse_precision(text) == Precision::c64);
  CHECK_MENTIONS(error_of([] { parse_precision("f8"); }), "f8");
}

TEST_CASE("every finite 16-bit value survives a round trip, and ties go to even") {
  for (const Precision precision : {Precision::f16, Precision::bf16}) {
    size_t changed = 0;
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
      const auto before = std::bit_cast<std::array<std::byte, 2>>(static_cast<uint16_t>(bits));
      std::array<std::byte, 2> after{};
      const Number value = decode(precision, before.data());
      encode(precision, value, after.data());
      changed += std::isfinite(value.real()) && before != after ? 1 : 0;
    }
    CHECK(changed == 0);
  }
  std::array<std::byte, 2> half{};
  for (const auto& [value, bits] :
       {std::pair{1.0, 0x3c00}, {2049.0, 0x6800}, {2051.0, 0x6802}, {65520.0, 0x7c00}, {0x1p-24, 1}}) {
    encode(Precision::f16, value, half.data());
    CHECK(std::bit_cast<uint16_t>(half) == bits);
  }
}

TEST_CASE("settings read back as they were, whatever their text holds") {
  Random random(7);
  const std::string_view letters = "ab= %\"\\\n\t,1";
  for (int round = 0; round < 500; ++round) {
    Settings settings;
    for (int entry = 0; entry < 3; ++entry) {
      std::array<std::string, 2> texts = {"x", "y"};
      for (size_t i = 0; i < 8; ++i) texts.at(i % 2) += letters[random() % letters.size()];
      settings.set(texts[0], texts[1]);
    }
    REQUIRE(Settings::parse(settings.text()) == settings);
  }
}

TEST_CASE("each spelling of a device gives one identity") {
  const std::vector<std::pair<Identity, Identity>> pairs = {
      {{"GPU", "Advanced Micro Devices, Inc.", "Fiji", "Fiji"}, {"gpu", "AMD", "gfx803", "gfx803"}},
      {{"GPU", "AMD", "gfx90c:xnack-", "gfx90c:xnack-"}, {"GPU", "AMD", "gfx90c", "gfx90c"}},
      {{"GPU", "NVIDIA Corporation", "SM8.6", "NVIDIA GeForce RTX 3090"},
       {"GPU", "NVIDIA", "SM8.6", "GeForce RTX 3090  "}},
      {{"CPU", "GenuineIntel", "", "pthread-Core i7"}, {"CPU", "Intel", "", "cpu-Core i7"}},
      {{"GPU", "AMD", "", "AMD Radeon RX 6800 (navi21, LLVM 15.0.7, DRM 3.49, 6.1.0)"},
       {"GPU", "AMD", "", "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 17.0.6, DRM 3.57, 6.8.0)"}}};
  for (const auto& pair : pairs) {
    CHECK_MESSAGE(normalized(pair.first) == normalized(pair.second), pair.first.name);
    CHECK(normalized(normalized(pair.first)) == normalized(pair.first));
  }
  CHECK(normalized({"GPU", "QUALCOMM", "OpenCL C 3.0 Adreno(TM) 730", "QUALCOMM Adreno(TM)"}) !=
        normalized({"GPU", "QUALCOMM", "OpenCL C 2.0 Adreno(TM) 640", "QUALCOMM Adreno(TM)"}));
}

TEST_CASE("the default device is the first GPU, and others go by index or name") {
  Device cpu = made_up_gpu("Some CPU");
  cpu.identity.type = "cpu";
  const std::vector<Device> devices = {cpu, made_up_gpu("Radeon One"), made_up_gpu("Radeon Two")};
  CHECK(choose_device(devices, "") == 1);
  CHECK(choose_device(devices, "0") == 0);
  CHECK(choose_device(devices, "two") == 2);
  CHECK_MENTIONS(error_of([&] { choose_device(devices, "GeForce"); }), "GeForce");
}

TEST_CASE("problems fill in their layout, and refuse what cannot be") {
  const Routine& gemm = *gemm_family().routine;
  CHECK(gemm.describe(gemm_problem("m=3 n=4 k=5 lda=3 transb=c")).text() == "batch=1 k=5 m=3 n=4 transa=N transb=T");
  CHECK(gemm.tag(gemm_problem("m=3 n=4 k=5")) == "gemm_f32_NN_m3_n4_k5_batch1");
  CHECK_MENTIONS(error_of([] { gemm_problem("m=3 n=4 k=5 lda=2"); }), "lda");
  CHECK_MENTIONS(error_of([] { gemm_problem("m=3 n=4"); }), "k ");
  CHECK_MENTIONS(error_of([] { gemm_problem("m=9999999999 n=4 k=1"); }), "9999999999");
}

TEST_CASE("JSON errors name the place, and nesting has a limit") {
  CHECK_MENTIONS(error_of([] { parse_json("{\n\"a\": ,}"); }), "line 2");
  CHECK_MENTIONS(error_of([] { parse_json(std::string(1'000'000, '[')); }), "64");
}

TEST_CASE("a file is replaced only if its content differs") {
  const Sandbox box;
  CHECK(write_file(box / "a/b.txt", "one"));
  CHECK_FALSE(write_file(box / "a/b.txt", "one"));
  CHECK(write_file(box / "a/b.txt", "two"));
  CHECK(box.contents("a") == std::map<std::string, std::string>{{"b.txt", "two"}});
}

}  // namespace hone::test
