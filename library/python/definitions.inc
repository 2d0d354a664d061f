/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
  define(m, "axpy", "y += alpha x. Returns y.",
      forms::axpy<routines::Axpy, routines::AxpyIndirect>, "x"_a, "y"_a, kKeywords, "alpha"_a = 1.0);

  define(m, "scal", "x *= alpha. Returns x.",
      forms::scal<routines::Scal, routines::ScalIndirect>, "alpha"_a, "x"_a, kKeywords);

  define(m, "axpby", "y = alpha x + beta y. Returns y.",
      forms::axpby<routines::Axpby, routines::AxpbyIndirect>, "alpha"_a, "x"_a, "beta"_a, "y"_a, kKeywords);

  define(m, "swap", "Exchanges the elements of x and y.",
      forms::update_both<routines::Swap>, "x"_a, "y"_a, kKeywords);

  define(m, "dot", "The sum of x[i] y[i].",
      forms::inner_product<routines::Dot>, "x"_a, "y"_a, kKeywords, "out"_a = nb::none());

  define(m, "dotc", "The sum of conj(x[i]) y[i].",
      forms::inner_product<routines::Dotc>, "x"_a, "y"_a, kKeywords, "out"_a = nb::none());

  define(m, "nrm2", "The Euclidean length of x.",
      forms::real_total<routines::Nrm2>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "asum", "The sum of |re| + |im| over x.",
      forms::real_total<routines::Asum>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "iamax", "The first index of the largest |re| + |im|.",
      forms::index_search<routines::Iamax>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "iamin", "The first index of the least |re| + |im|.",
      forms::index_search<routines::Iamin>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "imax", "The first index of the largest element.",
      forms::index_search<routines::Imax>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "imin", "The first index of the least element.",
      forms::index_search<routines::Imin>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "sum", "The sum of re + im over x.",
      forms::real_total<routines::Sum>, "x"_a, kKeywords, "out"_a = nb::none());

  define(m, "had", "alpha x y + beta out, element by element.",
      forms::had<routines::Had, routines::HadIndirect>, "x"_a, "y"_a, kKeywords, "out"_a = nb::none(), "alpha"_a = 1.0,
      "beta"_a = 0.0);

  define(m, "axpy_batched", "Adds each row of x, times its own alpha, to that of y. Returns y.",
      forms::axpy_batched<routines::AxpyBatched>, "x"_a, "y"_a, "alphas"_a, kKeywords);

  define(m, "rot", "x, y = cosine x + sine y, cosine y - sine x.",
      forms::rot<routines::Rot, routines::RotIndirect>, "x"_a, "y"_a, "cosine"_a, "sine"_a, kKeywords);

  define(m, "rotg", "Finds the rotation that turns a, b into r, 0. Each is an array of one element.",
      forms::rotg<routines::Rotg>, "a"_a, "b"_a, "cosine"_a, "sine"_a, kKeywords);

  define(m, "rotm", "Applies the five numbers that rotmg wrote to x and y.",
      forms::rotm<routines::Rotm>, "x"_a, "y"_a, "rotation"_a, kKeywords);

  define(m, "rotmg", "Finds the modified rotation that zeroes y1. The others have one element.",
      forms::rotmg<routines::Rotmg>, "d1"_a, "d2"_a, "x1"_a, "y1"_a, "rotation"_a, kKeywords);

  define(m, "gemv", "alpha a @ x + beta out.",
      forms::gemv<routines::Gemv>, "a"_a, "x"_a, kKeywords, "adjoint"_a = false, "out"_a = nb::none(), "alpha"_a = 1.0,
      "beta"_a = 0.0);

  define(m, "ger", "a += alpha outer(x, y). Returns a.",
      forms::outer_product<routines::Ger>, "x"_a, "y"_a, "a"_a, kKeywords, "alpha"_a = 1.0);

  define(m, "gerc", "a += alpha outer(x, conj(y)). Returns a.",
      forms::outer_product<routines::Gerc>, "x"_a, "y"_a, "a"_a, kKeywords, "alpha"_a = 1.0);

  define(m, "trsv", "x = inverse(a) @ x for a triangular matrix. Returns x.",
      forms::triangular<routines::Trsv, Full>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false, "adjoint"_a
      = false);

  define(m, "gbmv", "gemv for a band with so many diagonals below the main one. It is square unless rows is given.",
      forms::gbmv<routines::Gbmv>, "a"_a, "x"_a, "below"_a, kKeywords, "rows"_a = nb::none(), "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "symv", "gemv for a symmetric matrix.",
      forms::symmetric<routines::Symv, Full>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "sbmv", "gemv for a symmetric band.",
      forms::symmetric<routines::Sbmv, Banded>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "spmv", "gemv for a packed symmetric matrix.",
      forms::symmetric<routines::Spmv, Packed>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "hemv", "gemv for a Hermitian matrix.",
      forms::symmetric<routines::Hemv, Full>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "hbmv", "gemv for a Hermitian band.",
      forms::symmetric<routines::Hbmv, Banded>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "hpmv", "gemv for a packed Hermitian matrix.",
      forms::symmetric<routines::Hpmv, Packed>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(),
      "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "trmv", "x = a @ x for a triangular matrix. Returns x.",
      forms::triangular<routines::Trmv, Full>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false, "adjoint"_a
      = false);

  define(m, "tbmv", "trmv for a band.",
      forms::triangular<routines::Tbmv, Banded>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false,
      "adjoint"_a = false);

  define(m, "tpmv", "trmv for a packed triangle.",
      forms::triangular<routines::Tpmv, Packed>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false,
      "adjoint"_a = false);

  define(m, "tbsv", "trsv for a band.",
      forms::triangular<routines::Tbsv, Banded>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false,
      "adjoint"_a = false);

  define(m, "tpsv", "trsv for a packed triangle.",
      forms::triangular<routines::Tpsv, Packed>, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false,
      "adjoint"_a = false);

  define(m, "syr", "Adds alpha outer(x, x) to a triangle of a. Returns a.",
      forms::rank_1<routines::Syr, Full>, "x"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "spr", "syr for a packed triangle.",
      forms::rank_1<routines::Spr, Packed>, "x"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "syr2", "Adds alpha outer(x, y) and its transpose to a triangle of a. Returns a.",
      forms::rank_2<routines::Syr2, Full>, "x"_a, "y"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "spr2", "syr2 for a packed triangle.",
      forms::rank_2<routines::Spr2, Packed>, "x"_a, "y"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "her", "Adds alpha outer(x, conj(x)) to a triangle of a. Returns a.",
      forms::rank_1<routines::Her, Full>, "x"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "hpr", "her for a packed triangle.",
      forms::rank_1<routines::Hpr, Packed>, "x"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "her2", "Adds alpha outer(x, conj(y)) and its adjoint to a triangle of a. Returns a.",
      forms::rank_2<routines::Her2, Full>, "x"_a, "y"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "hpr2", "her2 for a packed triangle.",
      forms::rank_2<routines::Hpr2, Packed>, "x"_a, "y"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);

  define(m, "omatcopy", "alpha a, by rows or in the layout of out.",
      forms::omatcopy<routines::Omatcopy>, "a"_a, kKeywords, "adjoint"_a = false, "out"_a = nb::none(), "alpha"_a =
      1.0);

  define(m, "gemm", "alpha a @ b + beta out, for matrices or batches of them.",
      forms::product<routines::GemmStridedBatched>, "a"_a, "b"_a, kKeywords, "adjoint_a"_a = false, "adjoint_b"_a =
      false, "out"_a = nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "gemm_batched", "gemm for batches in which each product has its own alpha and beta.",
      forms::gemm_batched<routines::GemmBatched>, "a"_a, "b"_a, "alphas"_a, kKeywords, "betas"_a = nb::none(), "out"_a =
      nb::none());

  define(m, "symm", "gemm for a symmetric a, which may stand on the right.",
      forms::symmetric_product<routines::Symm>, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "out"_a =
      nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "hemm", "gemm for a Hermitian a, which may stand on the right.",
      forms::symmetric_product<routines::Hemm>, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "out"_a =
      nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "syrk", "One triangle of alpha a @ a.T + beta out.",
      forms::rank_k<routines::Syrk>, "a"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "herk", "One triangle of alpha a @ adjoint(a) + beta out.",
      forms::rank_k<routines::Herk>, "a"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0, "beta"_a = 0.0);

  define(m, "syr2k", "One triangle of alpha a @ b.T + its transpose + beta out.",
      forms::rank_2k<routines::Syr2k>, "a"_a, "b"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0, "beta"_a =
      0.0);

  define(m, "her2k", "One triangle of alpha a @ adjoint(b) + its adjoint + beta out.",
      forms::rank_2k<routines::Her2k>, "a"_a, "b"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0, "beta"_a =
      0.0);

  define(m, "trmm", "b = alpha a @ b for a triangular a, which may stand on the right. Returns b.",
      forms::triangular_product<routines::Trmm>, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "unit"_a
      = false, "adjoint"_a = false, "alpha"_a = 1.0);

  define(m, "trsm", "trmm with the inverse of a.",
      forms::triangular_product<routines::Trsm>, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "unit"_a
      = false, "adjoint"_a = false, "alpha"_a = 1.0);

  define(m, "im2col", "The windows of an image (c, h, w) as columns, as in torch's unfold.",
      forms::im2col<routines::Im2col>, "image"_a, "kernel"_a, kKeywords, "stride"_a = 1, "padding"_a = 0, "dilation"_a =
      1, "out"_a = nb::none());

  define(m, "col2im", "Adds such columns to the image, as torch's fold does. Returns image.",
      forms::col2im<routines::Col2im>, "columns"_a, "image"_a, "kernel"_a, kKeywords, "stride"_a = 1, "padding"_a = 0,
      "dilation"_a = 1);
/* clang-format on */
