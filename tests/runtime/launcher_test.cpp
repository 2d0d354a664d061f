#include "runtime/opencl/launcher.hpp"

#include "runtime/opencl/devices.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

constexpr Source kPlaces = std::string_view(R"(
kernel void places(global long* out, local int* shared, float scale, char shift, long base) {
  const size_t item = get_local_id(0) + get_local_size(0) * get_local_id(1);
  shared[item] = (int)(scale * get_global_id(2)) + shift;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) + 4 * (get_global_id(1) + 3 * get_global_id(2))] = base + shared[5 - item];
})");

}  // namespace

TEST_CASE("a launch has three dimensions, typed scalars and local memory") {
  const Session session(find_device(""));
  Programs programs(session.context, session.device, DiskCache::for_user());
  Launcher launcher(programs, session.queue);
  constexpr int64_t kBase = int64_t{1} << 40;
  const Launch launch{{{kPlaces}, ""},
                      "places",
                      {2, 1, 5},
                      {2, 3, 1},
                      {Argument::buffer(0), Argument::local(6 * sizeof(cl_int)), Argument::scalar(ElementType::f32, 10),
                       Argument::scalar(ElementType::i8, -3), Argument::int64(kBase)}};
  std::array<int64_t, 60> values{};
  const cl::Buffer buffer = allocate(session.context, sizeof values);
  launcher.enqueue(launcher.prepare({{launch}}, Precision::f32), {{{buffer()}}, {}});
  session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
  for (int64_t i = 0; i < std::ssize(values); ++i) CHECK(values.at(i) == kBase + 10 * (i / 12) - 3);
}

TEST_CASE("programs are known by their text, and those that nothing uses are let go") {
  const Session session(find_device(""));
  Programs programs(session.context, session.device, DiskCache::for_user());
  const std::string copy(kPlaces.text);
  const auto held = programs.get({{kPlaces}, ""});
  CHECK(programs.get({{Source(copy)}, ""}) == held);
  const std::weak_ptr idle = programs.get({{kPlaces}, "-DIDLE"});
  CHECK_FALSE(idle.expired());
  for (size_t i = 0; i <= kIdlePrograms + 1; ++i) programs.get({{kPlaces}, formatted("-DOTHER={}", i)});
  CHECK(idle.expired());
  CHECK(programs.get({{kPlaces}, ""}) == held);
}

TEST_CASE_FIXTURE(Sandbox, "a sub-device's programs reach the disk cache") {
  cl::Device whole = find_device("");
  const std::array<cl_device_partition_property, 3> one_unit = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  if (whole.createSubDevices(one_unit.data(), &parts) != CL_SUCCESS) return;
  const Session session(parts.front());
  Programs(session.context, session.device, DiskCache(path())).get({{kPlaces}, ""});
  CHECK(contents("").size() == 1);
}

}  // namespace hone::test
