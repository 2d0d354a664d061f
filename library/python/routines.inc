/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
struct Axpy {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpy<Element>(arguments...); }
};

struct Scal {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::scal<Element>(arguments...); }
};

struct Axpby {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpby<Element>(arguments...); }
};

struct Copy {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::copy<Element>(arguments...); }
};

struct Swap {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::swap<Element>(arguments...); }
};

struct Dot {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::dot<Element>(arguments...); }
};

struct Dotc {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::dotc<Element>(arguments...); }
};

struct Nrm2 {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::nrm2<Element>(arguments...); }
};

struct Asum {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::asum<Element>(arguments...); }
};

struct Iamax {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::iamax<Element>(arguments...); }
};

struct Iamin {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::iamin<Element>(arguments...); }
};

struct Imax {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::imax<Element>(arguments...); }
};

struct Imin {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::imin<Element>(arguments...); }
};

struct Sum {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::sum<Element>(arguments...); }
};

struct Had {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::had<Element>(arguments...); }
};

struct AxpyBatched {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpy_batched<Element>(arguments...); }
};

struct Rot {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rot<Element>(arguments...); }
};

struct Rotg {
  static constexpr std::array<bool, 6> kIsOffered = {false, false, true, true, false, false};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotg<Element>(arguments...); }
};

struct Rotm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, false, false};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotm<Element>(arguments...); }
};

struct Rotmg {
  static constexpr std::array<bool, 6> kIsOffered = {false, false, true, true, false, false};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rotmg<Element>(arguments...); }
};

struct AxpyIndirect {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpy_indirect<Element>(arguments...); }
};

struct ScalIndirect {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::scal_indirect<Element>(arguments...); }
};

struct AxpbyIndirect {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::axpby_indirect<Element>(arguments...); }
};

struct HadIndirect {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::had_indirect<Element>(arguments...); }
};

struct RotIndirect {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::rot_indirect<Element>(arguments...); }
};

struct Gemv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemv<Element>(arguments...); }
};

struct Ger {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::ger<Element>(arguments...); }
};

struct Gerc {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gerc<Element>(arguments...); }
};

struct Trsv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trsv<Element>(arguments...); }
};

struct Gbmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gbmv<Element>(arguments...); }
};

struct Symv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::symv<Element>(arguments...); }
};

struct Sbmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::sbmv<Element>(arguments...); }
};

struct Spmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spmv<Element>(arguments...); }
};

struct Hemv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hemv<Element>(arguments...); }
};

struct Hbmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hbmv<Element>(arguments...); }
};

struct Hpmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpmv<Element>(arguments...); }
};

struct Trmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trmv<Element>(arguments...); }
};

struct Tbmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tbmv<Element>(arguments...); }
};

struct Tpmv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tpmv<Element>(arguments...); }
};

struct Tbsv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tbsv<Element>(arguments...); }
};

struct Tpsv {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::tpsv<Element>(arguments...); }
};

struct Syr {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr<Element>(arguments...); }
};

struct Spr {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spr<Element>(arguments...); }
};

struct Syr2 {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr2<Element>(arguments...); }
};

struct Spr2 {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::spr2<Element>(arguments...); }
};

struct Her {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = double;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her<Element>(arguments...); }
};

struct Hpr {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = double;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpr<Element>(arguments...); }
};

struct Her2 {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her2<Element>(arguments...); }
};

struct Hpr2 {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hpr2<Element>(arguments...); }
};

struct Omatcopy {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::omatcopy<Element>(arguments...); }
};

struct Gemm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm<Element>(arguments...); }
};

struct GemmStridedBatched {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm_strided_batched<Element>(arguments...); }
};

struct GemmBatched {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::gemm_batched<Element>(arguments...); }
};

struct Symm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::symm<Element>(arguments...); }
};

struct Hemm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::hemm<Element>(arguments...); }
};

struct Syrk {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syrk<Element>(arguments...); }
};

struct Herk {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = double;
  using Beta = double;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::herk<Element>(arguments...); }
};

struct Syr2k {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::syr2k<Element>(arguments...); }
};

struct Her2k {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = double;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::her2k<Element>(arguments...); }
};

struct Trmm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trmm<Element>(arguments...); }
};

struct Trsm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::trsm<Element>(arguments...); }
};

struct Im2col {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::im2col<Element>(arguments...); }
};

struct Col2im {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, true, true};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::col2im<Element>(arguments...); }
};

struct Convgemm {
  static constexpr std::array<bool, 6> kIsOffered = {true, true, true, true, false, false};
  using Alpha = Complex;
  using Beta = Complex;
  template <typename Element, typename... Arguments>
  static Status call(const Arguments&... arguments) { return hone::convgemm<Element>(arguments...); }
};
/* clang-format on */
