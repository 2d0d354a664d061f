/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
struct Axpy {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpy<Element>(arguments...); }
};

struct Scal {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::scal<Element>(arguments...); }
};

struct Copy {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::copy<Element>(arguments...); }
};

struct Swap {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::swap<Element>(arguments...); }
};

struct Dot {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::dot<Element>(arguments...); }
};

struct Dotc {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::dotc<Element>(arguments...); }
};

struct Nrm2 {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::nrm2<Element>(arguments...); }
};

struct Asum {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::asum<Element>(arguments...); }
};

struct Iamax {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::iamax<Element>(arguments...); }
};

struct Iamin {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::iamin<Element>(arguments...); }
};

struct Imax {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::imax<Element>(arguments...); }
};

struct Imin {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::imin<Element>(arguments...); }
};

struct Sum {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::sum<Element>(arguments...); }
};

struct Had {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::had<Element>(arguments...); }
};

struct AxpyBatched {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpy_batched<Element>(arguments...); }
};

struct Rot {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rot<Element>(arguments...); }
};

struct Rotg {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotg<Element>(arguments...); }
};

struct Rotm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotm<Element>(arguments...); }
};

struct Rotmg {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotmg<Element>(arguments...); }
};

struct Gemv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemv<Element>(arguments...); }
};

struct Ger {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::ger<Element>(arguments...); }
};

struct Gerc {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gerc<Element>(arguments...); }
};

struct Trsv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trsv<Element>(arguments...); }
};

struct Gbmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gbmv<Element>(arguments...); }
};

struct Symv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::symv<Element>(arguments...); }
};

struct Sbmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::sbmv<Element>(arguments...); }
};

struct Spmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spmv<Element>(arguments...); }
};

struct Hemv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hemv<Element>(arguments...); }
};

struct Hbmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hbmv<Element>(arguments...); }
};

struct Hpmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpmv<Element>(arguments...); }
};

struct Trmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trmv<Element>(arguments...); }
};

struct Tbmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tbmv<Element>(arguments...); }
};

struct Tpmv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tpmv<Element>(arguments...); }
};

struct Tbsv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tbsv<Element>(arguments...); }
};

struct Tpsv {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tpsv<Element>(arguments...); }
};

struct Syr {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr<Element>(arguments...); }
};

struct Spr {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spr<Element>(arguments...); }
};

struct Syr2 {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr2<Element>(arguments...); }
};

struct Spr2 {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spr2<Element>(arguments...); }
};

struct Her {
  using Alpha = double;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her<Element>(arguments...); }
};

struct Hpr {
  using Alpha = double;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpr<Element>(arguments...); }
};

struct Her2 {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her2<Element>(arguments...); }
};

struct Hpr2 {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpr2<Element>(arguments...); }
};

struct Omatcopy {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::omatcopy<Element>(arguments...); }
};

struct Gemm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm<Element>(arguments...); }
};

struct GemmStridedBatched {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm_strided_batched<Element>(arguments...); }
};

struct GemmBatched {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm_batched<Element>(arguments...); }
};

struct Symm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::symm<Element>(arguments...); }
};

struct Hemm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hemm<Element>(arguments...); }
};

struct Syrk {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syrk<Element>(arguments...); }
};

struct Herk {
  using Alpha = double;
  using Beta = double;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::herk<Element>(arguments...); }
};

struct Syr2k {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr2k<Element>(arguments...); }
};

struct Her2k {
  using Alpha = Complex;
  using Beta = double;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her2k<Element>(arguments...); }
};

struct Trmm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trmm<Element>(arguments...); }
};

struct Trsm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trsm<Element>(arguments...); }
};

struct Im2col {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::im2col<Element>(arguments...); }
};

struct Col2im {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::col2im<Element>(arguments...); }
};

struct Convgemm {
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::convgemm<Element>(arguments...); }
};
/* clang-format on */
