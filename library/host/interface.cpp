#include "library/host/interface.hpp"

#include <bit>

namespace hone::host {
namespace {

static_assert(std::endian::native == std::endian::little, "a narrow integer is read from the start of a wide one");

// Fortran's letters, in the order of CBLAS's values.
struct Letters {
  std::string_view letters;
  int first;
};
constexpr Letters kLayouts{"RC", HONE_ROW_MAJOR}, kSides{"LR", HONE_LEFT}, kTriangles{"UL", HONE_UPPER},
    kDiagonals{"NU", HONE_NON_UNIT}, kTransposes{"NTC", HONE_NO_TRANSPOSE};
constexpr int kClblastConvolution = 152;

bool strip_start(std::string_view& text, std::string_view start) {
  const bool has = text.starts_with(start);
  if (has) text.remove_prefix(start.size());
  return has;
}

bool strip_end(std::string_view& text, std::string_view end) {
  const bool has = text.ends_with(end);
  if (has) text.remove_suffix(end.size());
  return has;
}

class Decoder {
 public:
  Decoder(const Function& function, std::span<const Passed> arguments, Spare& spare)
      : function_(function), arguments_(arguments), spare_(spare), call_{function.routine, function.precision} {}

  Decoded run() && {
    for (const BlasParameter& parameter : call_.routine->parameters) take(parameter.kind);
    if (invalid_ != 0) return {call_, invalid_};
    const std::vector<Block> blocks = call_.blocks();
    for (size_t i = 0; i < blocks.size(); ++i) {
      const Kind kind = blocks[i].parameter.kind;
      const int64_t step = call_.operands.at(i).step;
      if (kind == Kind::matrix ? step < std::max<int64_t>(1, blocks[i].footprint.rows)
                               : step == 0 && call_.routine->level() > 1)
        return {call_, places_of_steps_.at(i)};
    }
    return {call_};
  }

 private:
  void take(Kind kind) {
    switch (kind) {
      case Kind::layout:
        if (function_.is_cblas) read_option(call_.layout, kLayouts);
        return;
      case Kind::side: return read_option(call_.side, kSides);
      case Kind::triangle: return read_option(call_.triangle, kTriangles);
      case Kind::diagonal: return read_option(call_.diagonal, kDiagonals);
      case Kind::transa: return read_option(call_.transa, kTransposes);
      case Kind::transb: return read_option(call_.transb, kTransposes);
      case Kind::trans:
        read_option(call_.transa, kTransposes);
        return require(!is_complex(call_.precision) ||
                       call_.transa != (call_.routine->is_conjugated ? HONE_TRANSPOSE : HONE_CONJUGATE_TRANSPOSE));
      case Kind::m: return read_size(call_.m);
      case Kind::n: return read_size(call_.n);
      case Kind::k: return read_size(call_.k);
      case Kind::kl: return read_size(call_.kl);
      case Kind::ku: return read_size(call_.ku);
      case Kind::alpha: return read_scalar(call_.alpha, call_.precision);
      case Kind::beta: return read_scalar(call_.beta, call_.precision);
      case Kind::real_alpha: return read_scalar(call_.alpha, real_precision(call_.precision));
      case Kind::real_beta: return read_scalar(call_.beta, real_precision(call_.precision));
      case Kind::windows: return read_windows(call_.windows);
      default: return read_operand(kind);
    }
  }

  const Passed& next() { return arguments_[taken_++]; }
  std::byte* address() { return reinterpret_cast<std::byte*>(next().word); }  // NOLINT(performance-no-int-to-ptr)
  int64_t integer() {
    const void* where = function_.is_cblas ? static_cast<const void*>(&next().word) : address();
    int64_t value = 0;
    std::memcpy(&value, where, function_.spelling.is_wide ? sizeof(int64_t) : sizeof(int32_t));
    return function_.spelling.is_wide ? value : static_cast<int32_t>(value);
  }
  // Of the argument that was taken last.
  void require(bool is_valid) {
    if (!is_valid && invalid_ == 0) invalid_ = taken_;
  }

  template <typename Enum>
  void read_option(Enum& option, const Letters& known) {
    const size_t place = function_.is_cblas
                             ? static_cast<size_t>(int64_t{static_cast<int32_t>(next().word)} - known.first)
                             : known.letters.find(static_cast<char>(*address() & ~std::byte{'a' - 'A'}));
    require(place < known.letters.size());
    if (place < known.letters.size()) option = static_cast<Enum>(known.first + place);
  }

  void read_size(int64_t& size) {
    size = integer();
    // To the vector routines, a negative length is none.
    if (call_.routine->level() == 1) size = std::max<int64_t>(size, 0);
    require(size >= 0);
  }

  void read_scalar(Number& scalar, Precision type) {
    scalar = function_.is_cblas && !is_complex(type) ? next().real : decode(type, address());
  }

  void read_windows(hone_windows& windows) {
    const auto read = [&](size_t& size, int64_t least) {
      const int64_t value = integer();
      require(value >= least);
      size = static_cast<size_t>(value);
    };
    windows.flipped = integer() == kClblastConvolution ? 1 : 0;
    read(windows.channels, 0);
    for (size_t* pair : {windows.image, windows.kernel, windows.padding, windows.stride, windows.dilation}) {
      for (const size_t side : {0U, 1U}) read(pair[side], pair == windows.image || pair == windows.padding ? 0 : 1);
    }
  }

  void read_operand(Kind kind) {
    const bool is_passed_by_value = kind == Kind::number && function_.is_cblas;
    const bool is_returned =
        kind >= Kind::result && !(kind == Kind::result && function_.is_cblas && is_complex(call_.precision));
    if (is_passed_by_value) encode(call_.precision, next().real, spare_.bytes.data());
    HostOperand& operand = call_.operands.at(operands_);
    operand.data = is_passed_by_value || is_returned ? spare_.bytes.data() : address();
    if (kind == Kind::vector || kind == Kind::matrix) operand.step = integer();
    places_of_steps_.at(operands_++) = taken_;
  }

  const Function& function_;
  std::span<const Passed> arguments_;
  Spare& spare_;
  HostCall call_;
  int32_t taken_ = 0, invalid_ = 0;
  size_t operands_ = 0;
  std::array<int32_t, kMaxOperands> places_of_steps_ = {};
};

// The addresses that Fortran takes, and the values behind them.
class Encoder {
 public:
  explicit Encoder(const HostCall& call) : call_(call) {
    for (const BlasParameter& parameter : call.routine->parameters) put(parameter.kind);
  }

  template <size_t... Index>
  void pass_to(void* function, std::index_sequence<Index...> /*places*/) const {
    const auto call_for = [&]<typename Result>(Result /*type*/) {
      return reinterpret_cast<Result (*)(decltype(static_cast<void>(Index), static_cast<void*>(nullptr))...)>(function)(
          addresses_[Index]...);
    };
    const Precision real = real_precision(call_.precision);
    const bool is_number = returned_ == Kind::total || (returned_ == Kind::result && !is_complex(call_.precision));
    if (is_number) {
      encode(real, real == Precision::f32 ? call_for(0.0F) : call_for(0.0), result_);
    } else if (returned_ == Kind::result) {
      const bool is_single = real == Precision::f32;
      encode(call_.precision, is_single ? Number(call_for(std::complex<float>())) : call_for(Number()), result_);
    } else if (const int32_t place = call_for(0); returned_ == Kind::index) {
      encode(ElementType::u32, std::max(place - 1, 0), result_);
    }
  }

  /// As many as any routine has.
  static constexpr size_t kMaxArguments = 13;

 private:
  void put(Kind kind) {
    switch (kind) {
      case Kind::layout: return;
      case Kind::side: return put_option(call_.side, kSides);
      case Kind::triangle: return put_option(call_.triangle, kTriangles);
      case Kind::diagonal: return put_option(call_.diagonal, kDiagonals);
      case Kind::trans:
      case Kind::transa: return put_option(call_.transa, kTransposes);
      case Kind::transb: return put_option(call_.transb, kTransposes);
      case Kind::m: return put_integer(call_.m);
      case Kind::n: return put_integer(call_.n);
      case Kind::k: return put_integer(call_.k);
      case Kind::kl: return put_integer(call_.kl);
      case Kind::ku: return put_integer(call_.ku);
      // A real number is the start of a complex one.
      case Kind::real_alpha:
      case Kind::alpha: return encode(call_.precision, call_.alpha, new_value());
      case Kind::real_beta:
      case Kind::beta: return encode(call_.precision, call_.beta, new_value());
      default: return put_operand(kind, call_.operands.at(operands_++));
    }
  }

  std::byte* new_value() {
    std::byte* value = values_.at(count_).bytes.data();
    addresses_.at(count_++) = value;
    return value;
  }
  void put_integer(int64_t value) { std::memcpy(new_value(), &value, sizeof value); }
  void put_option(int value, const Letters& known) { put_integer(known.letters[value - known.first]); }
  void put_operand(Kind kind, const HostOperand& operand) {
    if (kind >= Kind::result) {
      returned_ = kind;
      result_ = operand.data;
      return;
    }
    addresses_.at(count_++) = operand.data;
    if (kind == Kind::vector || kind == Kind::matrix) put_integer(operand.step);
  }

  const HostCall& call_;
  std::array<void*, kMaxArguments> addresses_ = {};
  std::array<Spare, kMaxArguments> values_ = {};
  size_t count_ = 0, operands_ = 0;
  std::optional<Kind> returned_;
  std::byte* result_ = nullptr;
};

}  // namespace

Function::Function(std::string_view name) {
  std::string_view bare = name;
  if (strip_start(bare, "scipy_")) spelling.prefix = "scipy_";
  is_cblas = strip_start(bare, "cblas_");
  spelling.is_wide = strip_end(bare, "64_");
  strip_end(bare, is_cblas ? "_sub" : "_");
  for (const HostRoutine& each : routines()) {
    const auto* const found = std::ranges::find(each.blas_names, bare);
    if (bare.empty() || found == each.blas_names.end()) continue;
    routine = &each;
    precision = kBlasPrecisions.at(found - each.blas_names.begin());
    return;
  }
  throw Error("'{}' is not a function of BLAS", excerpt(name));
}

Decoded decoded(const Function& function, std::span<const Passed> arguments, Spare& spare) {
  return Decoder(function, arguments, spare).run();
}

void call_fortran(void* function, const HostCall& call) {
  Encoder(call).pass_to(function, std::make_index_sequence<Encoder::kMaxArguments>());
}

}  // namespace hone::host
