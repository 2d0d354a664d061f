// The tuner's target for the family `offload`: a worker that makes the same call on the host's BLAS and on the device.
#include "library/built_in.hpp"
#include "library/host/host_blas.hpp"
#include "library/host/offloader.hpp"
#include "library/tuning/crossovers.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone {
namespace {

using namespace host;
using namespace kernels::offload;

// The inputs repeat after so many numbers, which is a prime. Of a result, about so many are compared.
constexpr int64_t kDrawnNumbers = 65'537, kComparedNumbers = 1 << 18;

// A square call with memory of its own.
class SampleCall {
 public:
  explicit SampleCall(const Problem& problem)
      : call_(square_call(routine_named(family().routine->value_text(problem, kOperation)), problem.precision,
                          problem[kN])) {
    Random random(1);
    std::uniform_real_distribution<double> draw(-1, 1);
    for (const Block& block : call_.blocks()) {
      // A triangle that is nearly the identity can be applied again and again.
      const double scale = data_.empty() && call_.routine->has(Kind::diagonal) ? 1 / static_cast<double>(call_.n) : 1;
      const auto element = static_cast<int64_t>(element_bytes(call_.precision));
      const int64_t count = std::max<int64_t>(1, block.elements());
      std::vector<std::byte>& bytes = data_.emplace_back(count * element);
      for (int64_t i = 0; i < std::min(count, kDrawnNumbers); ++i)
        encode(call_.precision, scale * Number(draw(random), draw(random)), &bytes[i * element]);
      for (int64_t i = kDrawnNumbers; i < count; i += kDrawnNumbers)
        std::memcpy(&bytes[i * element], bytes.data(), std::min(kDrawnNumbers, count - i) * element);
      call_.operands.at(data_.size() - 1).data = bytes.data();
    }
  }
  SampleCall(const SampleCall&) = delete;

  [[nodiscard]] const HostCall& call() const { return call_; }

  [[nodiscard]] std::vector<Number> some_results() const {
    std::vector<Number> values;
    for (const Block& block : call_.blocks()) {
      const ElementType type = block.parameter.type_in(call_.precision);
      for (int64_t i = 0; block.is_written() && i < block.elements(); i += block.elements() / kComparedNumbers * 2 + 1)
        values.push_back(decode(type, block.data + i * block.element_bytes));
    }
    return values;
  }

 private:
  HostCall call_;
  std::vector<std::vector<std::byte>> data_;
};

Selector selector_in(const Json& briefing) {
  Selector selector(member(briefing, "built_in").get<bool>() ? built_in_tables() : nullptr);
  for (const Json& folder : member(briefing, "databases"))
    selector.lay_over_if_usable(path_from_utf8(folder.get<std::string>()));
  return selector;
}

class BlasBackend final : public tuner::Backend {
 public:
  BlasBackend(const cl::Device& handle, const DiskCache& cache, const Json& briefing)
      : device_(describe(handle)),
        host_(path_from_utf8(text_member(briefing, "library")), Function(text_member(briefing, "function")).spelling),
        engine_(selector_in(briefing), cache),
        offloader_(engine_, handle, OffloadLimits::of(handle)) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] bool is_healthy() const override { return !is_broken_; }
  void build(const tuner::Candidate& /*candidate*/, size_t /*launch*/) override {}

  // The host's BLAS, which only a worker may load.
  std::optional<Config> current(const Family& /*family*/, Precision precision) override {
    const HostKind kind = host_.kind();
    Config config{std::string(kOnHost),
                  {{"blas", kind.blas}, {"threads", kind.threads}, {"file_bytes", kind.file_bytes}}};
    for (const HostRoutine& routine : routines())
      config.parameters.set(routine.name, host_.can_run(routine, precision) ? 1 : 0);
    return config;
  }

  tuner::CheckedRun check_sample(const tuner::Candidate& candidate) override {
    run(kOnHost, sample_.emplace(candidate.problem).call());
    const std::vector<Number> expected = sample_->some_results();
    run(candidate.config.kernel, sample_.emplace(candidate.problem).call());
    const std::vector<Number> found = sample_->some_results();
    double largest = 1;
    for (const Number value : expected) largest = std::max(largest, std::abs(value));
    // Either side may add its terms one after another.
    const double allowed =
        largest * unit_roundoff(candidate.problem.precision) * 8 * static_cast<double>(candidate.problem[kN]);
    for (size_t i = 0; i < found.size(); ++i) {
      if (!(std::abs(found[i] - expected[i]) <= allowed))
        return {0, {.fault = formatted("a result is {}, and the host's {}", found[i].real(), expected[i].real())}};
    }
    return {};
  }

  // It comes after the problem's check.
  tuner::Timed timed(const tuner::Candidate& candidate) override {
    return tuner::timed([this, place = candidate.config.kernel] { run(place, sample_.value().call()); }, [] {});
  }

 private:
  void run(std::string_view place, const HostCall& call) {
    if (place == kOnHost) return host_.run(call);
    const OffloadOutcome outcome =
        offloader_.run(call.routine->level() == 3 ? pieces_of(call, offloader_.limits().pieces) : std::vector{call});
    is_broken_ = outcome.is_broken;
    if (outcome.is_broken) throw Error(outcome.failure);
    if (!outcome.failure.empty()) throw tuner::OutOfMemory(outcome.failure);
  }

  Device device_;
  HostBlas host_;
  Engine engine_;
  Offloader offloader_;
  std::optional<SampleCall> sample_;
  bool is_broken_ = false;
};

class BlasTarget final : public tuner::Target {
 public:
  explicit BlasTarget(Json briefing) : briefing_(std::move(briefing)) {}

  [[nodiscard]] std::string_view name() const override { return kBlasTarget; }
  [[nodiscard]] std::span<const Family> families() const override { return {&family(), 1}; }
  [[nodiscard]] std::unique_ptr<tuner::Backend> open(std::string_view device, const DiskCache& cache) const override {
    return std::make_unique<BlasBackend>(find_device(device), cache, briefing_);
  }
  [[nodiscard]] Json worker_briefing() const override { return briefing_; }
  [[nodiscard]] bool compiles_in_runner() const override { return true; }
  void label_results(Results& results, const Device& /*device*/) const override { results.origin = Origin::own(); }
  [[nodiscard]] tuner::StartingPoints starting_points(const Family& /*family*/, const Device& /*device*/,
                                                      const Problem& /*problem*/,
                                                      const tuner::PriorKnowledge& /*prior*/,
                                                      bool /*searched*/) const override {
    return {};
  }

 private:
  Json briefing_;
};

}  // namespace

std::shared_ptr<const tuner::Target> blas_target_from(const Json& briefing) {
  return std::make_shared<BlasTarget>(briefing);
}

}  // namespace hone
