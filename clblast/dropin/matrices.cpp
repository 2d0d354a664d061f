// CLBlast's routines on several matrices.
#include "clblast/dropin/forwarding.hpp"
#include "runtime/opencl.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace clblast {

using namespace hone::dropin;

namespace {

// In a rank update, CLBlast takes either transposition for the one that the routine has.
hone::Transpose either(clblast::Transpose value, hone::Transpose meant) {
  return value == clblast::Transpose::kNo ? hone::Transpose::no : meant;
}

Shape square_of(clblast::Side side, Shape shape) {
  const size_t order = side == clblast::Side::kLeft ? shape.rows : shape.columns;
  return {order, order};
}

// GemmBatched lets a factor's lines overlap, as those of a sliding window do. BLAS does not, so they are copied apart.
template <typename Element>
class SeparateLines {
 public:
  SeparateLines(Layout layout, Shape shape, const hone::MatrixList& given, size_t batch, cl_command_queue queue)
      : matrices(given) {
    if (layout == Layout::kRowMajor) std::swap(shape.rows, shape.columns);
    if (given.ld >= shape.rows) return;
    std::vector<size_t> sources;
    std::vector<size_t> targets;
    for (size_t i = 0; i < batch; ++i) {
      offsets_.push_back(targets.size() * shape.rows);
      for (size_t line = 0; line < shape.columns; ++line) {
        sources.push_back(given.offsets[i] + line * given.ld);
        targets.push_back(targets.size() * shape.rows);
      }
    }
    const size_t bytes = targets.size() * shape.rows * sizeof(Element);
    copy_ = cl::Buffer(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
    const cl_uchar zero = 0;
    clEnqueueFillBuffer(queue, copy_(), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
    clEnqueueBarrier(queue);
    const std::vector<hone::Scalar<Element>> ones(targets.size(), 1);
    status = hone::axpy_batched<Element>(shape.rows, ones.data(), {given.buffer, 1, sources.data()},
                                         {copy_(), 1, targets.data()}, targets.size(), queue);
    clEnqueueBarrier(queue);
    matrices = {copy_(), shape.rows, offsets_.data()};
  }
  SeparateLines(const SeparateLines&) = delete;

  hone::MatrixList matrices;
  hone::Status status = {HONE_SUCCESS};

 private:
  cl::Buffer copy_;
  std::vector<size_t> offsets_;
};

}  // namespace

#define STRIDED(a) hone::MatrixView(a, a##_ld, a##_offset, a##_stride)
#define FARTHEST(a) hone::MatrixView(a, a##_ld, *std::max_element(a##_offsets, a##_offsets + batch))

template <typename T>
StatusCode Omatcopy(Layout layout, Transpose transa, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), QUEUE) {
  return Checks(sizeof(T), {m, n}, layout)
      .matrix(kA, {m, n}, M(a))
      .matrix(kB, Shape{m, n}.stored(transa), M(b))
      .SERVE(omatcopy, T, own(layout), own(transa), m, n, scalar(alpha), M(a), M(b));
}

template <typename T>
StatusCode GemmStridedBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha,
                              MATRIX(a), size_t a_stride, MATRIX(b), size_t b_stride, T beta, MATRIX(c),
                              size_t c_stride, size_t batch, QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  return Checks(sizeof(T), {m, n, k}, layout)
      .matrix(kA, Shape{m, k}.stored(transa), STRIDED(a), batch)
      .matrix(kB, Shape{k, n}.stored(transb), STRIDED(b), batch)
      .matrix(kC, {m, n}, STRIDED(c), batch)
      .SERVE(gemm_strided_batched, T, own(layout), own(transa), own(transb), m, n, k, scalar(alpha), STRIDED(a),
             STRIDED(b), scalar(beta), STRIDED(c), batch);
}

template <typename T>
StatusCode Gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha, MATRIX(a),
                MATRIX(b), T beta, MATRIX(c), QUEUE, cl_mem /*temp_buffer*/) {
  return GemmStridedBatched(layout, transa, transb, m, n, k, alpha, PASS_MATRIX(a), 0, PASS_MATRIX(b), 0, beta,
                            PASS_MATRIX(c), 0, 1, queue, event);
}

template <typename T>
StatusCode GemmBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, const T* alphas,
                       cl_mem a, const size_t* a_offsets, size_t a_ld, cl_mem b, const size_t* b_offsets, size_t b_ld,
                       const T* betas, cl_mem c, const size_t* c_offsets, size_t c_ld, size_t batch, QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const Shape of_a = Shape{m, k}.stored(transa);
  const Shape of_b = Shape{k, n}.stored(transb);
  return Checks(sizeof(T), {m, n, k}, layout)
      .factor(kA, of_a, FARTHEST(a))
      .factor(kB, of_b, FARTHEST(b))
      .matrix(kC, {m, n}, FARTHEST(c))
      .then(queue, [&] {
        const SeparateLines<Element<T>> left(layout, of_a, {a, a_ld, a_offsets}, batch, *queue);
        const SeparateLines<Element<T>> right(layout, of_b, {b, b_ld, b_offsets}, batch, *queue);
        if (!left.status.ok() || !right.status.ok()) return left.status.ok() ? right.status : left.status;
        return hone::gemm_batched<Element<T>>(own(layout), own(transa), own(transb), m, n, k,
                                              scalars(alphas, batch).data(), left.matrices, right.matrices,
                                              scalars(betas, batch).data(), {c, c_ld, c_offsets}, batch, *queue, event);
      });
}

#define DEFINE_SYMMETRIC_PRODUCT(Name, routine)                                                                   \
  template <typename T>                                                                                           \
  StatusCode Name(Layout layout, Side side, Triangle triangle, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), \
                  T beta, MATRIX(c), QUEUE) {                                                                     \
    return Checks(sizeof(T), {m, n}, layout)                                                                      \
        .matrix(kA, square_of(side, {m, n}), M(a))                                                                \
        .matrix(kB, {m, n}, M(b))                                                                                 \
        .matrix(kC, {m, n}, M(c))                                                                                 \
        .SERVE(routine, T, own(layout), own(side), own(triangle), m, n, scalar(alpha), M(a), M(b), scalar(beta),  \
               M(c));                                                                                             \
  }
DEFINE_SYMMETRIC_PRODUCT(Symm, symm)
DEFINE_SYMMETRIC_PRODUCT(Hemm, hemm)

#define DEFINE_RANK_K(Name, routine, Type, meant)                                                                     \
  template <typename T>                                                                                               \
  StatusCode Name(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, MATRIX(a), T beta,  \
                  MATRIX(c), QUEUE) {                                                                                 \
    return Checks(sizeof(Type), {n, k}, layout)                                                                       \
        .matrix(kA, Shape{n, k}.stored(trans), M(a))                                                                  \
        .matrix(kC, {n, n}, M(c))                                                                                     \
        .SERVE(routine, Type, own(layout), own(triangle), either(trans, hone::Transpose::meant), n, k, scalar(alpha), \
               M(a), scalar(beta), M(c));                                                                             \
  }
DEFINE_RANK_K(Syrk, syrk, T, yes)
DEFINE_RANK_K(Herk, herk, std::complex<T>, conjugate)

#define DEFINE_RANK_2K(Name, routine, Beta, meant)                                                                 \
  StatusCode Name(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, MATRIX(a),       \
                  MATRIX(b), Beta beta, MATRIX(c), QUEUE) {                                                        \
    return Checks(sizeof(T), {n, k}, layout)                                                                       \
        .matrix(kA, Shape{n, k}.stored(trans), M(a))                                                               \
        .matrix(kB, Shape{n, k}.stored(trans), M(b))                                                               \
        .matrix(kC, {n, n}, M(c))                                                                                  \
        .SERVE(routine, T, own(layout), own(triangle), either(trans, hone::Transpose::meant), n, k, scalar(alpha), \
               M(a), M(b), scalar(beta), M(c));                                                                    \
  }
template <typename T>
DEFINE_RANK_2K(Syr2k, syr2k, T, yes)
template <typename T, typename U>
DEFINE_RANK_2K(Her2k, her2k, U, conjugate)

#define DEFINE_TRIANGULAR_PRODUCT(Name, routine)                                                                   \
  template <typename T>                                                                                            \
  StatusCode Name(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m,      \
                  size_t n, T alpha, MATRIX(a), MATRIX(b), QUEUE) {                                                \
    return Checks(sizeof(T), {m, n}, layout)                                                                       \
        .matrix(kA, square_of(side, {m, n}), M(a))                                                                 \
        .matrix(kB, {m, n}, M(b))                                                                                  \
        .SERVE(routine, T, own(layout), own(side), own(triangle), own(transa), own(diagonal), m, n, scalar(alpha), \
               M(a), M(b));                                                                                        \
  }

// clang-format off
DEFINE_TRIANGULAR_PRODUCT(Trmm, trmm)
DEFINE_TRIANGULAR_PRODUCT(Trsm, trsm)

FOR_ALL(Omatcopy) FOR_ALL(Gemm) FOR_ALL(GemmStridedBatched) FOR_ALL(GemmBatched)
FOR_ALL(Symm) FOR_ALL(Syrk) FOR_ALL(Syr2k) FOR_ALL(Trmm) FOR_ALL(Trsm) FOR_COMPLEX(Hemm) FOR_PARTS(Herk)
INSTANTIATE(Her2k, std::complex<float>, float) INSTANTIATE(Her2k, std::complex<double>, double)
// clang-format on

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
