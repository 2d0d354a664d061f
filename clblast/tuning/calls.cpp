#include "clblast/tuning/calls.hpp"

#include <clblast.h>

#include <cstring>

#include "clblast/families.hpp"
#include "clblast/tuning/routines.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::tuner::clblast {
namespace {

namespace api = ::clblast;

constexpr api::Layout kColumns = api::Layout::kColMajor;

template <typename T>
constexpr bool kIsComplex = std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

api::Transpose transpose_of(int64_t operation) {
  return operation == 0 ? api::Transpose::kNo : operation == 1 ? api::Transpose::kYes : api::Transpose::kConjugate;
}

template <typename T>
class Caller {
 public:
  Caller(const Routine& routine, const Problem& problem, const Bindings& bindings, cl_command_queue queue)
      : routine_(routine),
        problem_(problem),

        alpha_(scalar(bindings.scalars.alpha)),
        beta_(scalar(bindings.scalars.beta)),
        queue_(queue) {
    for (const Location& operand : bindings.operands) {
      buffers_.push_back(operand.buffer);
      offsets_.push_back(static_cast<size_t>(operand.offset));
    }
  }

  api::StatusCode operator()() {
    const std::string_view name = routine_.name();
    if (name == "gemm") return gemm();
    if (name == "convgemm") return convgemm();
    if (name == "axpy")
      return api::Axpy(value("n"), alpha_, buffers_[0], offsets_[0], 1, buffers_[1], offsets_[1], 1, &queue_);
    if (name == "dot") return dot();
    if (name == "trsv") return trsv();
    const size_t m = value("m");
    const size_t n = value("n");
    if (name == "ger") return ger(m, n);
    const api::Transpose trans = transpose_of(field(routine_, problem_, "trans"));
    if (name == "gemv") {
      return api::Gemv(kColumns, trans, m, n, alpha_, buffers_[0], offsets_[0], m, buffers_[1], offsets_[1], 1, beta_,
                       buffers_[2], offsets_[2], 1, &queue_);
    }
    return api::Omatcopy(kColumns, trans, m, n, alpha_, buffers_[0], offsets_[0], m, buffers_[1], offsets_[1],
                         trans == api::Transpose::kNo ? m : n, &queue_);
  }

 private:
  [[nodiscard]] T scalar(Number number) const {
    std::array<std::byte, sizeof(Number)> bytes{};
    encode(problem_.precision, number, bytes.data());
    T typed{};
    std::memcpy(static_cast<void*>(&typed), bytes.data(), sizeof typed);
    return typed;
  }

  [[nodiscard]] size_t value(std::string_view name) const {
    return static_cast<size_t>(field(routine_, problem_, name));
  }

  api::StatusCode gemm() {
    using namespace kernels::gemm;
    const auto at = [&](Index index) { return static_cast<size_t>(problem_[index]); };
    const api::Transpose transa = transpose_of(problem_[kTransA]);
    const api::Transpose transb = transpose_of(problem_[kTransB]);
    if (at(kBatch) == 1) {
      return api::Gemm(kColumns, transa, transb, at(kM), at(kN), at(kK), alpha_, buffers_[0], offsets_[0], at(kLda),
                       buffers_[1], offsets_[1], at(kLdb), beta_, buffers_[2], offsets_[2], at(kLdc), &queue_);
    }
    return api::GemmStridedBatched(kColumns, transa, transb, at(kM), at(kN), at(kK), alpha_, buffers_[0], offsets_[0],
                                   at(kLda), at(kStrideA), buffers_[1], offsets_[1], at(kLdb), at(kStrideB), beta_,
                                   buffers_[2], offsets_[2], at(kLdc), at(kStrideC), at(kBatch), &queue_);
  }

  api::StatusCode convgemm() {
    if constexpr (kIsComplex<T>) {
      return api::StatusCode::kNotImplemented;
    } else {
      return api::Convgemm<T>(api::KernelMode::kCrossCorrelation, value("channels"), value("height"), value("width"),
                              value("kernel_h"), value("kernel_w"), 0, 0, 1, 1, 1, 1, value("num_kernels"),
                              value("batch_count"), buffers_[0], offsets_[0], buffers_[1], offsets_[1], buffers_[2],
                              offsets_[2], &queue_);
    }
  }

  api::StatusCode dot() {
    if constexpr (kIsComplex<T>) {
      return api::Dotu<T>(value("n"), buffers_[2], offsets_[2], buffers_[0], offsets_[0], 1, buffers_[1], offsets_[1],
                          1, &queue_);
    } else {
      return api::Dot<T>(value("n"), buffers_[2], offsets_[2], buffers_[0], offsets_[0], 1, buffers_[1], offsets_[1], 1,
                         &queue_);
    }
  }

  api::StatusCode ger(size_t m, size_t n) {
    if constexpr (kIsComplex<T>) {
      return api::Geru(kColumns, m, n, alpha_, buffers_[0], offsets_[0], 1, buffers_[1], offsets_[1], 1, buffers_[2],
                       offsets_[2], m, &queue_);
    } else {
      return api::Ger(kColumns, m, n, alpha_, buffers_[0], offsets_[0], 1, buffers_[1], offsets_[1], 1, buffers_[2],
                      offsets_[2], m, &queue_);
    }
  }

  api::StatusCode trsv() {
    if constexpr (std::is_same_v<T, cl_half>) {
      return api::StatusCode::kNotImplemented;
    } else {
      return api::Trsv<T>(kColumns, api::Triangle::kLower, api::Transpose::kNo, api::Diagonal::kNonUnit, value("n"),
                          buffers_[0], offsets_[0], value("n"), buffers_[1], offsets_[1], 1, &queue_);
    }
  }

  const Routine& routine_;
  const Problem& problem_;
  std::vector<cl_mem> buffers_;
  std::vector<size_t> offsets_;
  T alpha_, beta_;
  cl_command_queue queue_;
};

api::StatusCode call_typed(const Routine& routine, const Problem& problem, const Bindings& bindings,
                           cl_command_queue queue) {
  switch (problem.precision) {
    case Precision::f16: return Caller<cl_half>(routine, problem, bindings, queue)();
    case Precision::f32: return Caller<float>(routine, problem, bindings, queue)();
    case Precision::f64: return Caller<double>(routine, problem, bindings, queue)();
    case Precision::c32: return Caller<std::complex<float>>(routine, problem, bindings, queue)();
    case Precision::c64: return Caller<std::complex<double>>(routine, problem, bindings, queue)();
    default: return api::StatusCode::kNotImplemented;
  }
}

}  // namespace

int call(const Routine& routine, const Problem& problem, const Bindings& bindings, cl_command_queue queue) {
  return static_cast<int>(call_typed(routine, problem, bindings, queue));
}

Settings retrieve_parameters(cl_device_id device, std::string_view family, Precision precision) {
  std::unordered_map<std::string, size_t> values;
  const auto status = api::RetrieveParameters(device, find_clblast_family(family)->entry_name(),
                                              static_cast<api::Precision>(clblast_number(precision)), values);
  if (status != api::StatusCode::kSuccess) throw Error("RetrieveParameters returned {}", static_cast<int>(status));
  Settings parameters;
  for (const auto& [name, value] : values) parameters.set(name, static_cast<int64_t>(value));
  return parameters;
}

void override_parameters(cl_device_id device, std::string_view family, Precision precision,
                         const Settings& parameters) {
  std::unordered_map<std::string, size_t> values;
  for (const auto& [name, value] : parameters.entries())
    values[name] = static_cast<size_t>(parse_integer(value).value_or(0));
  const auto status = api::OverrideParameters(device, find_clblast_family(family)->entry_name(),
                                              static_cast<api::Precision>(clblast_number(precision)), values);
  if (status != api::StatusCode::kSuccess) throw Error("OverrideParameters returned {}", static_cast<int>(status));
}

}  // namespace hone::tuner::clblast
