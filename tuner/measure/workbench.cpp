#include "tuner/measure/workbench.hpp"

#include <algorithm>

#include "tuner/measure/timing.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kMaxKeptExpectations = 256;
// Reading a gap of this many elements is quicker than another transfer.
constexpr int64_t kMaxGap = 8192;

// OpenCL does not tell the size of a GPU's last cache, and the largest have 50 to 96 MB.
constexpr int64_t kLeastGpuCacheBytes = int64_t{96} << 20U, kMostRotatedBytes = int64_t{512} << 20U;
// Each copy is aligned as the first is.
constexpr int64_t kRotationAlignment = 1024;

// Inputs have the even slots and outputs the odd ones, so that no kernel ever overwrites another problem's inputs.
size_t slot_of(std::span<const Operand> operands, size_t operand) {
  const bool written = operands[operand].is_written();
  return 2 * static_cast<size_t>(std::ranges::count(operands.first(operand), written, &Operand::is_written)) +
         (written ? 1 : 0);
}

// Neighbouring expected values of one operand, which are transferred together.
struct Stretch {
  size_t operand;
  std::span<const ExpectedValue> values;
  std::vector<std::byte> bytes;

  std::byte* element(const ExpectedValue& value, ElementType type) {
    return &bytes[static_cast<size_t>(value.index - values.front().index) * element_bytes(type)];
  }
};

std::vector<Stretch> stretches_of(const Expectation& expectation, std::span<const Operand> operands) {
  std::vector<Stretch> stretches;
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    for (auto left = values_of(expectation, operands, operand); !left.empty();) {
      size_t count = 1;
      while (count < left.size() && left[count].index - left[count - 1].index <= kMaxGap) ++count;
      const auto elements = static_cast<size_t>(left[count - 1].index - left[0].index + 1);
      stretches.push_back(
          {operand, left.first(count), std::vector<std::byte>(elements * element_bytes(operands[operand].type))});
      left = left.subspan(count);
    }
  }
  return stretches;
}

std::string in_megabytes(double bytes) { return formatted("{} MB", std::llround(bytes / 1e6)); }

}  // namespace

std::string memory_shortfall(const Device& device, const Routine& routine, const Problem& problem) {
  double total = 0;
  for (const Operand& operand : routine.operands(problem)) {
    const double bytes =
        static_cast<double>(operand.offset + operand.extent) * static_cast<double>(element_bytes(operand.type));
    if (bytes > static_cast<double>(device.max_buffer_bytes)) {
      return formatted("{} needs {} of memory, and the device's largest buffer is {}", operand.name,
                       in_megabytes(bytes), in_megabytes(static_cast<double>(device.max_buffer_bytes)));
    }
    total += bytes;
  }
  const auto available = static_cast<double>(device.global_bytes);
  return total > 0.9 * available
             ? formatted("it needs {} of memory, and the device has {}", in_megabytes(total), in_megabytes(available))
             : "";
}

Rotation rotation_of(const Device& device, const Routine& routine, const Problem& problem) {
  const auto cold = routine.cold_operand(problem);
  if (!cold) return {};
  const Operand operand = routine.operands(problem).at(*cold);
  const int64_t stride = round_up(std::max<int64_t>(1, operand.extent), kRotationAlignment);
  const int64_t cache = std::max(device.cache_bytes, device.is_cpu() ? 0 : kLeastGpuCacheBytes);
  const int64_t room = std::min({2 * cache, kMostRotatedBytes, device.max_buffer_bytes / 4, device.global_bytes / 16});
  const int64_t bytes = stride * static_cast<int64_t>(element_bytes(operand.type));
  return {*cold, stride, bytes >= room ? 1 : ceil_div(room, bytes)};
}

void Workbench::provide(size_t slot, const Operand& operand) {
  Pooled& pooled = pool_[slot];
  int64_t elements = std::max<int64_t>(1, operand.offset + operand.extent);
  if (elements <= pooled.elements && operand.type == pooled.type) return;
  const size_t bytes = element_bytes(operand.type);
  // Small buffers grow in large steps, so that a run of growing problems does not refill them each time.
  elements = std::max(elements, std::min<int64_t>(2 * elements, (int64_t{32} << 20U) / static_cast<int64_t>(bytes)));
  pooled = {};
  const size_t size = static_cast<size_t>(elements) * bytes;
  cl::Buffer buffer = allocate(session_.context, size);
  std::vector<std::byte> period(std::min<size_t>(size, kTestDataPeriod * bytes));
  for (size_t i = 0; i < period.size() / bytes; ++i)
    encode(operand.type, test_value(operand.type, slot, static_cast<int64_t>(i)), &period[i * bytes]);
  check(session_.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, period.size(), period.data()), "write a buffer");
  for (size_t filled = period.size(); filled < size; filled *= 2) {
    check(session_.queue.enqueueCopyBuffer(buffer, buffer, 0, filled, std::min(filled, size - filled)),
          "fill a buffer");
  }
  session_.finish();
  pooled = {std::move(buffer), operand.type, elements};
}

Bindings Workbench::bind(const Routine& routine, const Problem& problem, const Scalars& scalars) {
  return bind(routine.operands(problem), scalars);
}

Timed Workbench::timed(const Routine& routine, const Problem& problem, Runnable runnable, const Scalars& scalars) {
  const Rotation rotation = rotation_of(device_, routine, problem);
  std::vector<Operand> operands = routine.operands(problem);
  const int64_t first = operands.at(rotation.operand).offset;
  operands[rotation.operand].extent = rotation.extent_of(rotation.operand, operands[rotation.operand]);
  const auto enqueue = [=, this, runnable = std::move(runnable),
                        bindings = std::make_shared<Bindings>(bind(operands, scalars))] {
    bindings->operands[rotation.operand].offset = first + rotation.offset(++turn_);
    runnable(*bindings);
  };
  return tuner::timed(enqueue, [this] { session_.finish(); });
}

Bindings Workbench::bind(std::span<const Operand> operands, const Scalars& scalars) {
  size_t held = 0;
  size_t growth = 0;
  for (const auto& slot : pool_) held += static_cast<size_t>(slot.second.elements) * element_bytes(slot.second.type);
  for (size_t i = 0; i < operands.size(); ++i) {
    const Pooled& pooled = pool_[slot_of(operands, i)];
    growth += operands[i].end_in_bytes() -
              std::min(operands[i].end_in_bytes(), static_cast<size_t>(pooled.elements) * element_bytes(pooled.type));
  }
  if (growth > 0 && held + growth > static_cast<size_t>(device_.global_bytes) / 2) pool_.clear();

  Bindings bindings{{}, scalars};
  for (size_t i = 0; i < operands.size(); ++i) {
    const size_t slot = slot_of(operands, i);
    // Earlier results lie where a routine that works in place expects its input.
    if (operands[i].access == Operand::Access::in_place) pool_[slot].elements = 0;
    provide(slot, operands[i]);
    bindings.operands.push_back({pool_[slot].buffer(), operands[i].offset});
  }
  return bindings;
}

const Expectation& Workbench::expectation(const Routine& routine, const Problem& problem, const Scalars& scalars,
                                          double effort) {
  const std::string key = formatted("{} {} {} {} {} {}", routine.tag(problem), scalars.alpha.real(),
                                    scalars.alpha.imag(), scalars.beta.real(), scalars.beta.imag(), effort);
  if (const auto known = expectations_.find(key); known != expectations_.end()) return known->second;
  if (expectations_.size() >= kMaxKeptExpectations) expectations_.clear();
  const std::vector<Operand> operands = routine.operands(problem);
  const InputReader input = [&](size_t operand, int64_t index) {
    return test_value(operands[operand].type, slot_of(operands, operand), operands[operand].offset + index);
  };
  // The shared data cannot be made well conditioned; such a routine is left to ReferenceCheck.
  return expectations_[key] =
             routine.conditions_inputs(problem) ? Expectation{} : routine.expect(problem, scalars, input, effort);
}

CheckedRun Workbench::run_checked(const Routine& routine, const Problem& problem, const Scalars& scalars,
                                  const Runnable& runnable, const Rigour& rigour, double effort) {
  const Bindings bindings = bind(routine, problem, scalars);
  const Expectation& expected = expectation(routine, problem, scalars, effort);
  const std::vector<Operand> operands = routine.operands(problem);
  std::vector<Stretch> stretches = stretches_of(expected, operands);
  const auto transfer = [&](const auto& enqueue) {
    cl_int status = CL_SUCCESS;
    for (Stretch& stretch : stretches) {
      const Operand& operand = operands[stretch.operand];
      const size_t at =
          static_cast<size_t>(operand.offset + stretch.values.front().index) * element_bytes(operand.type);
      status = std::min(status, enqueue(pool_[slot_of(operands, stretch.operand)].buffer, at, stretch));
    }
    session_.finish();
    check(status, "transfer a part of the result");
  };

  // An earlier kernel's right answer may still be there.
  transfer([&](const cl::Buffer& buffer, size_t at, Stretch& stretch) {
    const Operand& operand = operands[stretch.operand];
    if (operand.access == Operand::Access::in_place) return CL_SUCCESS;
    for (const ExpectedValue& value : stretch.values) {
      encode(operand.type, test_value(operand.type, slot_of(operands, stretch.operand), operand.offset + value.index),
             stretch.element(value, operand.type));
    }
    return session_.queue.enqueueWriteBuffer(buffer, CL_FALSE, at, stretch.bytes.size(), stretch.bytes.data());
  });
  CheckedRun run{tuner::timed(session_, runnable, bindings)(1), {}};
  transfer([&](const cl::Buffer& buffer, size_t at, Stretch& stretch) {
    return session_.queue.enqueueReadBuffer(buffer, CL_FALSE, at, stretch.bytes.size(), stretch.bytes.data());
  });
  for (Stretch& stretch : stretches) {
    const ElementType type = operands[stretch.operand].type;
    for (const ExpectedValue& value : stretch.values)
      judge_element(value, decode(type, stretch.element(value, type)), type, rigour, run.verdict);
  }
  return run;
}

}  // namespace hone::tuner
