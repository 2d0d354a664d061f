// GPUs that no test has at hand, as their drivers describe them.
#include "database/selector.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "library/built_in.hpp"
#include "tests/tuner/tuning_box.hpp"

namespace hone::test {
namespace {

Choice untuned_choice(const Device& device, Precision precision) {
  static const Selector selector(built_in_tables());
  return selector.choose(gemm_family(), device, gemm_problem("m=2048 n=2048 k=2048", precision));
}

Device hopper_for(const Family& family, const Problem& problem) {
  Device hopper = made_up_nvidia_gpu();
  hopper.identity = {"gpu", "NVIDIA", "SM9.0", "Another Hopper"};
  hopper.max_buffer_bytes = hopper.global_bytes = int64_t{64} << 30U;
  hopper.features.clear();
  for (const Probe& probe : kernels::probes()) {
    if (!probe.serves_library({problem.precision, family.routine->computed_in(problem)})) continue;
    for (const std::string_view feature : split(probe.features)) hopper.features.emplace(feature);
  }
  return hopper;
}

}  // namespace

TEST_CASE("an NVIDIA GPU that is held to 48 KB of local memory keeps its other features, and its tensor cores") {
  Device ada = made_up_nvidia_gpu();
  ada.identity.architecture = "SM8.9";
  ada.features.clear();
  for (const Probe& probe : kernels::probes()) {
    if (probe.vendor != "NVIDIA" || contains(probe.features, "local_") || contains(probe.features, "warpgroup"))
      continue;
    for (const std::string_view feature : split(probe.features)) ada.features.emplace(feature);
  }
  for (const std::string_view feature : {kernels::kAsyncCopy, kernels::kHandoff, kernels::kRegisterLimit})
    CHECK(ada.has(feature));
  for (const Precision precision : {Precision::f16, Precision::bf16})
    CHECK_MENTIONS(untuned_choice(ada, precision).config.text(), "matrix ");
}

TEST_CASE("another Hopper, with the features that the library probes, gets each of the H100's results") {
  const Selector selector(built_in_tables());
  const Database shipped = Store(HONE_DATABASE_DIR).load();
  for (const auto& entry : shipped.results()) {
    const Results& results = entry.second;
    const Family* family = kernels::catalogue().find(results.subject.family);
    if (family == nullptr || !is_named(results.subject.device, "H100")) continue;
    size_t guessed = 0;
    for (const auto& [text, trials] : results.problems) {
      const Problem problem = stored_problem(*family, results, text);
      const Choice choice = selector.choose(*family, hopper_for(*family, problem), problem);
      guessed += trials.winner() != nullptr && choice.device_match != DeviceMatch::architecture ? 1 : 0;
    }
    CHECK_MESSAGE(guessed == 0, label(results.subject));
  }
}

TEST_CASE("a GPU whose local memory is global memory gets the kernel that needs none") {
  for (const char* vendor : {"ARM", "Imagination"}) {
    Device device = made_up_phone_gpu();
    device.identity.vendor = vendor;
    device.max_image_texels = 0;
    device.has_local_memory = false;
    CHECK_MENTIONS(untuned_choice(device, Precision::f32).config.text(), "direct ");
  }
}

TEST_CASE("a GPU is known under a translation layer, and through two platforms") {
  CHECK(normalized({"GPU", "Microsoft", "", "Qualcomm(R) Adreno(TM) X1-85 GPU"}).vendor == "Qualcomm");
  Device native = made_up_gpu();
  native.hardware_ids = {"pci 0 3 0", "uuid 1"};
  Device layered = native;
  CHECK_FALSE(is_same_hardware(native, layered));
  layered.platform = "another";
  layered.hardware_ids = {"pci 0 3 0"};
  CHECK(is_same_hardware(native, layered));
  layered.hardware_ids = {"pci 0 4 0"};
  CHECK_FALSE(is_same_hardware(native, layered));
}

TEST_CASE_FIXTURE(TuningBox, "a probe that is rejected with an unusual status is not compiled again") {
  const auto compilations = [&] {
    ok("rm -f calls; HONE_CACHE=cache FAULT_DEVICE='gpu nvidia' FAULTS=odd-compile-status:PROBE_ faulty hone lookup -m "
       "9 -n 9 -k 9");
    return count_lines(calls(), {"compile", "PROBE_"});
  };
  CHECK(compilations() > 0);
  CHECK(compilations() == 0);
}

TEST_CASE_FIXTURE(TuningBox, "where the system resets a GPU, a problem with long calls is left alone") {
  plan({4, 8});
  const Run tuned = run(formatted("FAULT_DEVICE='gpu microsoft' FAULTS=crawl:gemm{}", kTune));
  CHECK_MENTIONS(tuned.err, "would reset this GPU");
  CHECK(count_lines(calls(), {"launch", "gemm"}) < 8);
}

}  // namespace hone::test
