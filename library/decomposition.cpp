#include "library/decomposition.hpp"

#include "library/routines.hpp"

namespace hone::blas {
namespace {

constexpr std::array<std::string_view, 9> kComposites = {"symm",  "hemm", "syrk", "herk", "syr2k",
                                                         "her2k", "trmm", "trsm", "trsv"};
// Far above any real call, and keeps the list of a solve's problems short.
constexpr int64_t kMaxOrder = int64_t{1} << 22U;

class DryRun final : public Call {
 public:
  using Call::Call;

  void add(const Family& family, Problem problem, const Scalars& /*scalars*/,
           std::span<const Location> /*operands*/) override {
    if (!family.policy.is_tuned) return;
    problem.precision = precision();
    problem = family.routine->completed(problem);
    // As a log holds it.
    problems.emplace_back(&family, family.routine->parse(precision(), family.routine->describe(problem)));
  }

  // On a device with little local memory, a solve goes on to smaller blocks.
  [[nodiscard]] const Device& device() const override {
    static const Device roomy{.local_bytes = INT32_MAX};
    return roomy;
  }
  void begin_steps(std::string_view /*routine*/) override {}
  void require(std::span<const BoundOperand> /*operands*/) override {}
  cl_mem workspace(size_t /*which*/, int64_t /*elements*/) override { return nullptr; }
  cl_mem upload(std::span<std::byte> /*bytes*/) override { return nullptr; }

  std::vector<std::pair<const Family*, Problem>> problems;
};

// Defaults are those of rocblas-bench, and a short leading dimension is raised.
struct CallReader {
  const NamedArguments& arguments;

  [[nodiscard]] int64_t number(std::string_view name, int64_t otherwise) const {
    const auto value = arguments(name).empty() ? otherwise : parse_integer(arguments(name));
    if (!value) throw Error("{} is '{}', not a whole number", name, excerpt(arguments(name)));
    if (std::abs(static_cast<double>(*value)) > Routine::kMaxSize) refuse("{} is too large", name);
    return *value;
  }

  [[nodiscard]] int64_t size(std::string_view name) const {
    const int64_t value = number(name, 128);
    if (value < 0 || value > kMaxOrder) refuse("{} is outside the range from 0 to {}", name, kMaxOrder);
    return value;
  }

  /// The place of the argument's letter among `letters`, of which the first is the default.
  [[nodiscard]] size_t letter(std::string_view name, std::string_view letters) const {
    const size_t place = letters.find(upper(arguments(name).substr(0, 1)));
    if (place == std::string_view::npos)
      throw Error("{} is '{}', not one of {}", name, excerpt(arguments(name)), letters);
    return place;
  }

  [[nodiscard]] Matrix matrix(std::string_view ld, int64_t rows) const {
    return {nullptr, 0, std::max({number(ld, 1), rows, int64_t{1}})};
  }
};

}  // namespace

bool is_composite(std::string_view routine) { return std::ranges::count(kComposites, routine) > 0; }

std::vector<std::pair<const Family*, Problem>> decompose(std::string_view routine, Precision precision,
                                                         const NamedArguments& arguments) {
  const CallReader in{arguments};
  DryRun call(precision);
  const bool lower = in.letter("uplo", "UL") == 1;
  const Symmetry symmetry{routine.starts_with("he") ? Mirror::hermitian : Mirror::symmetric, lower};
  const auto trans = [&] { return static_cast<Transposition>(in.letter("transa", "NTC")); };
  const auto triangle = [&](int64_t order) {
    return Triangular{in.matrix("lda", order), lower, trans(), in.letter("diag", "NU") == 1};
  };
  if (routine.ends_with('k')) {
    const Shape factor{in.size("n"), in.size("k")};
    const int64_t rows = factor.transposed_if(trans() != Transposition::none).rows;
    rank_update(call, false, symmetry, trans(), factor, {}, in.matrix("lda", rows),
                routine.ends_with("2k") ? std::optional(in.matrix("ldb", rows)) : std::nullopt,
                in.matrix("ldc", factor.rows));
  } else if (routine == "trsv") {
    const int64_t n = in.size(arguments("m").empty() ? "n" : "m");
    trsv(call, false, triangle(n), n, {nullptr, 0, in.number("incx", 1)});
  } else {
    const Shape shape{in.size("m"), in.size("n")};
    const bool left = in.letter("side", "LR") == 0;
    const int64_t order = left ? shape.rows : shape.columns;
    const Matrix b = in.matrix("ldb", shape.rows);
    if (routine.starts_with("tr")) {
      (routine == "trsm" ? trsm : trmm)(call, false, left, triangle(order), shape, 1.0, b);
    } else {
      symm(call, false, left, symmetry, shape, {}, in.matrix("lda", order), b, in.matrix("ldc", shape.rows));
    }
  }
  return std::move(call.problems);
}

}  // namespace hone::blas
