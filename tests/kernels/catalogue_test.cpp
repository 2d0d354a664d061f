#include "kernels/catalogue.hpp"

#include "database/selector.hpp"
#include "kernels/common/reference.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

// Doubles a buffer of five sizes, as a family that came from a file would: nothing about it is static.
class Doubling final : public kernels::PackedRoutine, public Solver {
 public:
  explicit Doubling(bool derives_axes) : PackedRoutine("doubling", kSizes), derives_axes_(derives_axes) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::vector<Axis> axes() const override {
    return derives_axes_ ? std::vector<Axis>{{"all"}} : Routine::axes();
  }
  [[nodiscard]] Sizes sizes(const Problem& p) const override { return {count(p), 1, 1, 1}; }
  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    return {Operand::input("x", p.precision, 0, count(p)), Operand::output("y", p.precision, 0, count(p))};
  }
  [[nodiscard]] double flops(const Problem& p) const override { return static_cast<double>(count(p)); }
  [[nodiscard]] double bytes(const Problem& p) const override { return 8 * flops(p); }
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override { return {like}; }
  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    kernels::Expecting expecting(0, effort);
    for (int64_t i = 0; i < count(p); ++i) {
      expecting.start(i);
      expecting.add(2.0 * input(0, i));
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& /*device*/, const Problem& p,
                                                 const Config& /*config*/) const override {
    using A = Argument;
    return Schedule{
        {{{{Source(code_)}, ""}, "twice", count(p), 1, {A::buffer(0), A::offset(0), A::buffer(1), A::offset(1)}}}};
  }
  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*p*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*p*/) const override {
    return {{name_, {}}};
  }

 private:
  static constexpr std::array kSizes = {kernels::size_field("a", ""), kernels::size_field("b", ""),
                                        kernels::size_field("c", ""), kernels::size_field("d", ""),
                                        kernels::size_field("e", "")};
  static int64_t count(const Problem& p) { return p[0] * p[1] * p[2] * p[3] * p[4]; }

  bool derives_axes_;
  std::string name_ = "doubling";
  std::string code_ =
      "kernel void twice(global float* x, long i, global float* y, long j) { y[j + get_global_id(0)] = 2 * x[i + "
      "get_global_id(0)]; }";
};

Family doubling_family(bool derives_axes) {
  const auto loaded = std::make_shared<Doubling>(derives_axes);
  return {loaded->name(), 1, loaded.get(), {loaded.get()}, {}, loaded};
}

TEST_CASE("a catalogue keeps a family that was made at run time, which is selected and runs") {
  const Catalogue catalogue = kernels::catalogue().with(doubling_family(true));
  CHECK(kernels::catalogue().find("doubling") == nullptr);
  const Family& family = catalogue.named("Doubling");
  KernelBench bench(family);
  const Problem problem = family.routine->parse(Precision::f32, Settings::parse("a=1 b=2 c=3 d=4 e=5"));
  CHECK(bench.is_right(bench.real(), problem, Selector().choose(family, bench.real(), problem).config));
}

TEST_CASE("a catalogue refuses a second family of one name, and sizes that range rules would drop") {
  CHECK_MENTIONS(error_of([] { return kernels::catalogue().with(gemm_family()); }), "two families");
  CHECK_MENTIONS(error_of([] { return kernels::catalogue().with(doubling_family(false)); }), "5 axes");
}

}  // namespace
}  // namespace hone::test
