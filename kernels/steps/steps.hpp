// The small, untuned families around which the library builds routines from tuned ones. Each function poses a problem.
#pragma once

#include "core/family.hpp"
#include "kernels/conv/windows.hpp"

namespace hone::kernels::steps {

std::span<const Family> families();

struct Posed {
  const Family& family;
  Problem problem;
};

/// What the triangle that is not stored holds.
enum class Mirror : uint8_t { none, symmetric, hermitian };

/// A square matrix of which one triangle is stored.
struct Triangle {
  int64_t order, ld;
  bool lower;
  Mirror mirror = Mirror::none;
  bool unit_diagonal = false;
};

/// Such a matrix as a factor.
struct TriangularFactor {
  Triangle stored;
  bool transposed, conjugated;
};

/// A matrix that lies by columns, with `down` = 1, or by rows, with `across` = 1. Where `down` is negative, its first
/// row lies last in memory.
struct View {
  int64_t rows, columns, down, across;
};

/// The matrices of one operand of a batched GEMM, whose offsets are listed. They span `extent` elements.
struct Listed {
  int64_t rows, columns, ld, batch, extent;
};

/// The same for vectors.
struct ListedVectors {
  int64_t increment, extent;
};

/// Operands: the triangle, and the full matrix.
Posed expand(const Triangle& triangle, int64_t full_ld);
/// Operands: the product, and the triangle. With `twice`, the product's mirror image is added too.
Posed merge(const Triangle& triangle, int64_t product_ld, bool twice);
/// Computes those elements of C = alpha A B or alpha B A again that are not finite, from the triangle alone. B has
/// `columns` if A is on the left, and otherwise that many rows. Operands: A with its diagonal, B and C.
Posed repair(const TriangularFactor& a, bool left, int64_t columns, int64_t ldb, int64_t ldc);

/// From 16 bits to f32, and back. Operands: the view, and the wide matrix.
Posed widen(const View& view, int64_t wide_ld);
Posed narrow(const View& view, int64_t wide_ld);

/// Solves A X = alpha B in place. Operands: A and B.
Posed substitute(const TriangularFactor& a, const View& b);
/// The largest system with so many right-hand sides that it is quick for.
int64_t largest_substitution(const Device& device, Precision precision, int64_t columns);

/// Operands: the offsets, the listed matrices, and the packed ones.
Posed gather(const Listed& listed);
/// Operands: the same, and then an alpha and a beta for each matrix.
Posed scatter(const Listed& listed);
/// Operands: the offsets of the first elements of each pair of vectors, the alphas, x and y.
Posed axpy_batch(int64_t n, int64_t batch, ListedVectors x, ListedVectors y);

/// Operands: the image, and the matrix of its windows.
Posed im2col(const Windows& windows);
Posed col2im(const Windows& windows);

/// rotg with its four operands, or rotmg with its five.
Posed rotation(bool modified);

}  // namespace hone::kernels::steps
