#include "kernels/offload/family.hpp"

#include "kernels/common/reference.hpp"

namespace hone::kernels::offload {
namespace {

constexpr std::array<Field, 5> kOffloadFields = {
    {operation_field("gemm syrk trsm trmm symm syr2k herk hemm her2k gemv ger gerc symv hemv trmv trsv syr her syr2 "
                     "her2 gbmv sbmv hbmv tbmv tbsv spmv hpmv tpmv tpsv spr hpr spr2 hpr2 axpy axpby scal copy swap "
                     "dot dotc nrm2 asum iamax rot rotm"),
     {.name = "blas", .kind = Field::Kind::label, .help = "The host's BLAS", .labels = "other openblas mkl blis"},
     size_field("threads", "Those of the host's BLAS"),
     // As for a compiled size, lookup then keeps each problem's own winner, however narrow its lead.
     {.name = "n", .kind = Field::Kind::size, .help = "Each size of the call", .compiled = true},
     size_field("file_bytes", "The size of the library, which tells apart those of no known kind. Else 0")}};

class Offloading final : public PackedRoutine {
 public:
  Offloading() : PackedRoutine("offload", kOffloadFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& /*problem*/) const override { return {}; }
  // The device's peak says nothing about these times.
  [[nodiscard]] double flops(const Problem& /*problem*/) const override { return 0; }
  [[nodiscard]] double bytes(const Problem& /*problem*/) const override { return 0; }
  [[nodiscard]] bool is_empty(const Problem& p) const override { return p[kN] == 0; }
  // The host's BLAS is the reference.
  [[nodiscard]] Expectation expect(const Problem& /*problem*/, const Scalars& /*scalars*/, const InputReader& /*input*/,
                                   double /*effort*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Problem> ragged(const Problem& /*like*/) const override { return {}; }
  [[nodiscard]] std::string labels(const Problem& p) const override {
    return formatted("{}_{}", value_text(p, kOperation), value_text(p, kBlas));
  }
  [[nodiscard]] std::string brief(const Problem& p) const override {
    return formatted("{} {} against {} on {}", value_text(p, kOperation), p[kN], value_text(p, kBlas),
                     counted(p[kThreads], "thread"));
  }
};

class Place final : public Solver {
 public:
  explicit Place(std::string_view place) : name_(place) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::optional<Schedule> schedule(const Device& /*device*/, const Problem& /*problem*/,
                                                 const Config& /*config*/) const override {
    return Schedule();
  }
  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    return name_ == kOnHost ? std::vector<Config>{{std::string(name_), {}}} : std::vector<Config>();
  }

 private:
  std::string_view name_;
};

}  // namespace

const Family& family() {
  static const Offloading routine;
  static const Place device(kOnDevice), host(kOnHost);
  static const Family family{"offload", 1, &routine, {&device, &host}};
  return family;
}

}  // namespace hone::kernels::offload
