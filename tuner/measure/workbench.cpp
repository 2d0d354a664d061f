#include "tuner/measure/workbench.hpp"

#include <algorithm>

#include "tuner/measure/timing.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kMaxKeptExpectations = 256;
// Reading a gap of this many elements is quicker than another transfer.
constexpr int64_t kMaxGap = 8192;

// The output has a slot of its own, so that no kernel ever overwrites another problem's inputs.
size_t slot_of(size_t operand, size_t operands) {
  return operand + 1 == operands ? Bindings::kMaxOperands - 1 : operand;
}

struct Stretch {
  int64_t first;
  size_t first_value;
  size_t end_value;
  std::vector<std::byte> bytes;
};

std::vector<Stretch> stretches_of(const Expectation& expectation, size_t element_size) {
  std::vector<Stretch> stretches;
  const auto& values = expectation.values;
  for (size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || values[i].index - values[i - 1].index > kMaxGap) stretches.push_back({values[i].index, i, i, {}});
    stretches.back().end_value = i + 1;
  }
  for (Stretch& stretch : stretches)
    stretch.bytes.resize(static_cast<size_t>(values[stretch.end_value - 1].index - stretch.first + 1) * element_size);
  return stretches;
}

std::string in_megabytes(double bytes) { return concat(std::llround(bytes / 1e6), " MB"); }

}  // namespace

std::string memory_shortfall(const Device& device, const Routine& routine, const Problem& problem) {
  double total = 0;
  for (const Operand& operand : routine.operands(problem)) {
    const double bytes =
        static_cast<double>(operand.offset + operand.extent) * static_cast<double>(element_bytes(problem.precision));
    if (bytes > static_cast<double>(device.max_buffer_bytes)) {
      return concat(operand.name, " needs ", in_megabytes(bytes), " of memory, and the device's largest buffer is ",
                    in_megabytes(static_cast<double>(device.max_buffer_bytes)));
    }
    total += bytes;
  }
  const auto available = static_cast<double>(device.global_bytes);
  return total > 0.9 * available
             ? concat("it needs ", in_megabytes(total), " of memory, and the device has ", in_megabytes(available))
             : "";
}

void Workbench::provide(size_t slot, int64_t elements) {
  Pooled& pooled = pool_.at(slot);
  if (elements <= pooled.elements) return;
  const size_t bytes = element_bytes(precision_);
  // Small buffers grow in large steps, so that a run of growing problems does not refill them each time.
  elements = std::max(elements, std::min<int64_t>(2 * elements, (int64_t{32} << 20U) / static_cast<int64_t>(bytes)));
  pooled = {};
  const size_t size = static_cast<size_t>(elements) * bytes;
  cl::Buffer buffer = allocate(session_.context, size);
  std::vector<std::byte> period(std::min(size, kTestDataPeriod * bytes));
  for (size_t i = 0; i < period.size() / bytes; ++i)
    encode(precision_, test_value(precision_, slot, static_cast<int64_t>(i)), &period[i * bytes]);
  check(session_.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, period.size(), period.data()), "write a buffer");
  for (size_t filled = period.size(); filled < size; filled *= 2) {
    check(session_.queue.enqueueCopyBuffer(buffer, buffer, 0, filled, std::min(filled, size - filled)),
          "fill a buffer");
  }
  session_.finish();
  pooled = {std::move(buffer), elements};
}

Bindings Workbench::bind(const Routine& routine, const Problem& problem, const Scalars& scalars) {
  const std::vector<Operand> operands = routine.operands(problem);
  std::array<int64_t, Bindings::kMaxOperands> needed{};
  for (size_t i = 0; i < operands.size(); ++i) {
    // An index may be twice as wide as an element.
    const int64_t factor = operands[i].content == Operand::Content::index ? 2 : 1;
    needed.at(slot_of(i, operands.size())) = std::max<int64_t>(1, factor * (operands[i].offset + operands[i].extent));
  }
  int64_t held = 0;
  bool grows = false;
  for (size_t slot = 0; slot < pool_.size(); ++slot) {
    held += std::max(needed.at(slot), pool_.at(slot).elements) * static_cast<int64_t>(element_bytes(problem.precision));
    grows = grows || needed.at(slot) > pool_.at(slot).elements;
  }
  if (problem.precision != precision_ || (grows && held > device_bytes_ / 2)) pool_ = {};
  precision_ = problem.precision;

  Bindings bindings{{}, {}, scalars};
  for (size_t i = 0; i < operands.size(); ++i) {
    const size_t slot = slot_of(i, operands.size());
    // Earlier results lie where a routine that works in place expects its input.
    if (operands[i].overwritten && i + 1 == operands.size()) pool_.at(slot).elements = 0;
    provide(slot, needed.at(slot));
    bindings.buffers.at(i) = pool_.at(slot).buffer();
    bindings.offsets.at(i) = operands[i].offset;
    // The next problem gets fresh data.
    if (operands[i].overwritten) pool_.at(slot).elements = 0;
  }
  return bindings;
}

const Expectation& Workbench::expectation(const Routine& routine, const Problem& problem, const Scalars& scalars,
                                          double effort) {
  const std::string key = concat(routine.tag(problem), ' ', scalars.alpha.real(), ' ', scalars.alpha.imag(), ' ',
                                 scalars.beta.real(), ' ', scalars.beta.imag(), ' ', effort);
  if (const auto known = expectations_.find(key); known != expectations_.end()) return known->second;
  if (expectations_.size() >= kMaxKeptExpectations) expectations_.clear();
  const std::vector<Operand> operands = routine.operands(problem);
  const InputReader input = [&](size_t operand, int64_t index) {
    return test_value(precision_, slot_of(operand, operands.size()), operands[operand].offset + index);
  };
  // The shared data cannot be made well conditioned; such a routine is left to ReferenceCheck.
  return expectations_[key] =
             routine.conditions_inputs() ? Expectation{} : routine.expect(problem, scalars, input, effort);
}

Workbench::CheckedRun Workbench::run_checked(const Routine& routine, const Problem& problem, const Scalars& scalars,
                                             const Runnable& runnable, const Rigour& rigour, double effort) {
  const Bindings bindings = bind(routine, problem, scalars);
  const Expectation& expected = expectation(routine, problem, scalars, effort);
  const Operand result = routine.operands(problem).back();
  const size_t bytes = result.element_bytes(precision_);
  const int64_t offset = result.offset;
  const cl::Buffer& output = pool_.back().buffer;

  // An earlier kernel's right answer may still be there.
  std::vector<Stretch> stretches = stretches_of(expected, bytes);
  const auto element = [&](Stretch& stretch, size_t value) {
    return &stretch.bytes[static_cast<size_t>(expected.values[value].index - stretch.first) * bytes];
  };
  const auto transfer = [&](const auto& enqueue) {
    cl_int status = CL_SUCCESS;
    for (Stretch& stretch : stretches)
      status = std::min(status, enqueue(static_cast<size_t>(offset + stretch.first) * bytes, stretch.bytes));
    session_.finish();
    check(status, "transfer a part of the result");
  };
  for (Stretch& stretch : stretches) {
    if (result.content != Operand::Content::number) std::ranges::fill(stretch.bytes, std::byte{0xff});
    for (size_t i = stretch.first_value; i < stretch.end_value && result.content == Operand::Content::number; ++i)
      encode(precision_, test_value(precision_, pool_.size() - 1, offset + expected.values[i].index),
             element(stretch, i));
  }
  transfer([&](size_t at, std::vector<std::byte>& data) {
    return session_.queue.enqueueWriteBuffer(output, CL_FALSE, at, data.size(), data.data());
  });

  CheckedRun run{time_once(Launchable{session_, runnable, bindings}), {}};
  transfer([&](size_t at, std::vector<std::byte>& data) {
    return session_.queue.enqueueReadBuffer(output, CL_FALSE, at, data.size(), data.data());
  });
  for (Stretch& stretch : stretches) {
    for (size_t i = stretch.first_value; i < stretch.end_value; ++i)
      run.verdict.judge(expected.values[i], result.decode(precision_, element(stretch, i)), precision_, rigour);
  }
  return run;
}

}  // namespace hone::tuner
