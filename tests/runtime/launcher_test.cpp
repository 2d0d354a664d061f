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

constexpr Source kMembers = std::string_view(R"(
typedef struct {
  char small;
  long offset;
  float alpha;
  int4 quad;
  short last;
} Call;
kernel void members(int before, global long* out, const Call call, int after) {
  const long values[] = {before, call.small, call.offset, call.alpha, call.quad.w, call.last, after};
  for (int i = 0; i < 7; ++i) out[i] = values[i];
})");

}  // namespace

TEST_CASE("numbers in a struct follow their memory, and those that a call supplies change with it") {
  const Session session(find_device(""));
  Programs programs(session.context, session.device, DiskCache::for_user());
  Launcher launcher(programs, session.queue);
  Launch launch{{{kMembers}, ""}, "members", 1, 1, {Argument::int32(1)}};
  launch.add_struct({Argument::scalar(ElementType::i8, -2), Argument::buffer(0), Argument::offset(0), Argument::alpha(),
                     Argument::int32x4({0, 0, 0, 5}), Argument::scalar(ElementType::i16, 6)});
  launch.add({Argument::int32(7)});
  const ReadySchedule ready = launcher.prepare({{launch}}, Precision::f32);
  std::array<int64_t, 7> values{};
  const cl::Buffer buffer = allocate(session.context, sizeof values);
  for (const auto& [offset, alpha] : {std::pair<int64_t, int>{3, 4}, {3, 40}, {int64_t{3} << 40, 40}, {3, 4}}) {
    launcher.enqueue(ready, {{{buffer(), offset}}, {.alpha = alpha}});
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
    CHECK(values == std::array<int64_t, 7>{1, -2, offset, alpha, 5, 6, 7});
  }
}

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
