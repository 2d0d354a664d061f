#include <algorithm>

#include "core/error.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/fft/factors.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/fft/reference.hpp"

namespace hone::kernels::fft {
namespace {

constexpr Field choice_field(std::string_view name, std::string_view help, std::string_view labels = "false true",
                             std::string_view synonyms = "0=false no=false 1=true yes=true") {
  return {.name = name,
          .kind = Field::Kind::label,
          .help = help,
          .labels = labels,
          .synonyms = synonyms,
          .is_default_for_lists = true};
}

constexpr Field length_field(std::string_view name, uint8_t axis) {
  return {.name = name,
          .kind = Field::Kind::size,
          .help = axis == 0   ? "The points along the contiguous axis"
                  : axis == 1 ? "The points along the second axis"
                              : "The points along the third axis",
          .aliases = axis == 0 ? "n" : "",
          .compiled = true,
          .list = "length",
          .place_in_list = axis};
}

constexpr Field stride_field(std::string_view name, uint8_t axis) {
  const bool is_input = name.starts_with('i');
  return {.name = name,
          .kind = Field::Kind::layout,
          .help = is_input ? "Input elements from one point of an axis to the next"
                           : "Output elements from one point of an axis to the next",
          .list = is_input ? "istride" : "ostride",
          .place_in_list = axis};
}

constexpr Field group_bound_field(std::string_view name, std::string_view help) {
  return {.name = name, .kind = Field::Kind::hint, .help = help, .is_default_for_lists = true};
}

constexpr Field transform_count_field() {
  Field field = batch_field("The number of transforms. Default: 1");
  field.total = "points";
  return field;
}

constexpr std::array<Field, 19> kFields = {
    choice_field("direction", "The sign of the exponent is -1 forward", "forward backward",
                 "-1=forward 1=backward +1=backward inverse=backward"),
    choice_field("real", "Whether the input, or backward the output, is real"),
    choice_field("inplace", "Whether the output replaces the input"),
    length_field("nx", 0),
    length_field("ny", 1),
    length_field("nz", 2),
    transform_count_field(),
    stride_field("istride_x", 0),
    stride_field("istride_y", 1),
    stride_field("istride_z", 2),
    layout_field("idist", Field::Role::other, "Input elements from one transform to the next"),
    stride_field("ostride_x", 0),
    stride_field("ostride_y", 1),
    stride_field("ostride_z", 2),
    layout_field("odist", Field::Role::other, "Output elements from one transform to the next"),
    offset_field("ioffset"),
    offset_field("ooffset"),
    group_bound_field("min_wgs", "The smallest work-group to try. Default: 64"),
    group_bound_field("max_wgs", "The largest work-group to try. Default: 512")};

// Leaves room for reals, bytes and Bluestein's padding inside 64 bits.
constexpr int64_t kMaxElements = int64_t{1} << 48U;
// The host checks whole transforms of up to so many points, and batches of about so many.
constexpr int64_t kMaxCheckedPoints = 1 << 17;
constexpr int64_t kCheckedBatchPoints = 3000;

bool is_real_side(const Problem& p, size_t strides) {
  return p[kReal] != 0 && (strides == kInStrides) == (p[kDirection] == kForward);
}

int64_t count_along(const Problem& p, size_t strides, size_t axis) {
  return axis == 0 && p[kReal] != 0 && !is_real_side(p, strides) && p[kNx] > 0 ? p[kNx] / 2 + 1 : p[kNx + axis];
}

Side side_of(const Problem& p, size_t strides, size_t offset) {
  Side side{!is_real_side(p, strides), {}, {}, 0};
  for (size_t axis = 0; axis < side.counts.size(); ++axis) {
    side.counts.at(axis) = count_along(p, strides, axis);
    side.strides.at(axis) = side.width() * p[strides + axis];
  }
  side.offset = side.width() * p[offset];
  return side;
}

double point_count(const Problem& p) {
  return static_cast<double>(p[kNx]) * static_cast<double>(p[kNy]) * static_cast<double>(p[kNz]);
}

// In place, the output lies where the input did.
int64_t as_output(const Problem& p, int64_t input_elements) {
  if (p[kReal] == 0) return input_elements;
  return p[kDirection] == kForward ? input_elements / 2 : 2 * std::min(input_elements, kMaxElements);
}

int64_t default_stride(const Problem& p, size_t strides, size_t axis) {
  if (strides == kOutStrides && p[kInPlace] != 0 && (axis > 0 || p[kReal] == 0))
    return as_output(p, p[kInStrides + axis]);
  double span = 1;
  for (size_t inner = 0; inner < axis; ++inner) {
    // In place, a row of reals has room for its transform.
    const bool padded = inner == 0 && p[kInPlace] != 0 && is_real_side(p, strides);
    const int64_t count = padded ? 2 * (p[kNx] / 2 + 1) : count_along(p, strides, inner);
    span = std::max(span, static_cast<double>(p[strides + inner]) * static_cast<double>(count));
  }
  return static_cast<int64_t>(std::min(span, 2.0 * kMaxElements));
}

void check_ranges(const Problem& p) {
  for (size_t field = kNx; field < kFields.size(); ++field) {
    const int64_t least = (field >= kInStrides && field < kInOffset) || field >= kMinGroup ? 1 : 0;
    const int64_t most = field < kBatch ? kMaxLength : kMaxElements;
    if (field == kInStrides && point_count(p) * static_cast<double>(p[kBatch]) > kMaxElements)
      throw Error("the batch has more than 2^48 points");
    if (p[field] < least || p[field] > most)
      throw Error("{} is {}, outside the range from {} to {}", kFields.at(field).name, p[field], least, most);
  }
  for (const size_t field : {kInStrides, kOutStrides}) {
    for (size_t axis = 0; axis <= kAxes; ++axis) {
      if (static_cast<double>(p[field + axis]) * static_cast<double>(p[kNx + axis]) > kMaxElements)
        throw Error("{} spans more than 2^48 elements", kFields.at(field + axis).name);
    }
  }
  if (p[kMinGroup] > p[kMaxGroup]) throw Error("min_wgs is {}, above max_wgs of {}", p[kMinGroup], p[kMaxGroup]);
}

// Each axis has to step over all that the nearer ones span.
void check_apart(const Side& side, size_t strides) {
  std::array<size_t, 4> axes = {0, 1, 2, 3};
  std::ranges::stable_sort(axes, {}, [&](size_t axis) { return side.strides.at(axis); });
  int64_t span = side.width();
  for (const size_t axis : axes) {
    if (side.counts.at(axis) > 1 && side.strides.at(axis) < span) {
      throw Error("{} is {}, and must be at least {} to keep the results apart", kFields.at(strides + axis).name,
                  side.strides.at(axis) / side.width(), span / side.width());
    }
    span += (side.counts.at(axis) - 1) * side.strides.at(axis);
  }
}

void check_in_place(const Problem& p, const Side& in, const Side& out) {
  if (p[kReal] != 0 && (p[kInStrides] != 1 || p[kOutStrides] != 1))
    throw Error("a real transform in place needs a stride of 1 along x");
  for (size_t axis = p[kReal] != 0 ? 1 : 0; axis <= kAxes; ++axis) {
    if (in.counts.at(axis) > 1 && in.strides.at(axis) != out.strides.at(axis)) {
      throw Error("in place, {} and {} must span the same bytes, but they are {} and {}",
                  kFields.at(kInStrides + axis).name, kFields.at(kOutStrides + axis).name, p[kInStrides + axis],
                  p[kOutStrides + axis]);
    }
  }
  if (in.offset != out.offset)
    throw Error("in place, the offsets must name the same byte, but they are {} and {}", p[kInOffset], p[kOutOffset]);
  check_apart(in, kInStrides);
}

std::string lengths_text(const Problem& p) {
  std::string text = formatted("{}", p[kNx]);
  if (p[kNy] != 1 || p[kNz] != 1) text = formatted("{}x{}", p[kNy], text);
  return p[kNz] != 1 ? formatted("{}x{}", p[kNz], text) : text;
}

// A length that the host can check, with the same kind of factors.
int64_t checkable_length(int64_t n) {
  if (n > kMaxCheckedPoints && !is_smooth(n)) return 65'537;
  while (n > kMaxCheckedPoints) n /= smallest_factor(n);
  return n;
}

class Transform final : public Routine {
 public:
  [[nodiscard]] std::string_view name() const override { return "fft"; }
  [[nodiscard]] std::span<const Field> fields() const override { return kFields; }

  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    const Precision real = real_precision(wanted);
    return real == Precision::f32 || real == Precision::f64 ? std::optional(real) : std::nullopt;
  }

  [[nodiscard]] int64_t default_value(const Problem& p, size_t field) const override {
    if (field < kNx || field == kInOffset) return 0;
    if (field <= kBatch) return field == kNx ? Problem::kUnset : 1;
    if (field < kOutStrides) return default_stride(p, kInStrides, field - kInStrides);
    if (field < kInOffset) return default_stride(p, kOutStrides, field - kOutStrides);
    if (field == kOutOffset) return p[kInPlace] != 0 ? as_output(p, p[kInOffset]) : 0;
    return field == kMinGroup ? kUsualMinGroup : std::max(kUsualMaxGroup, p[kMinGroup]);
  }

  void normalize(Problem& p) const override {
    if (precision_for(p.precision) != p.precision) throw Error("a transform's precision is f32 or f64");
    if (p[kMinGroup] == kUsualMinGroup) p[kMinGroup] = std::min(p[kMinGroup], std::max<int64_t>(1, p[kMaxGroup]));
    // As in rocFFT, 0 asks for the default. An axis of one point has no use for a stride.
    for (size_t field = kInStrides; field < kInOffset; ++field) {
      const size_t axis = (field - kInStrides) % 4;
      if (p[field] == 0 || (axis > 0 && p[kNx + axis] == 1)) p[field] = default_value(p, field);
    }
    check_ranges(p);
    if (flops(p) == 0) return;
    if (p[kInPlace] != 0) check_in_place(p, Side::input(p), Side::output(p));
    check_apart(Side::output(p), kOutStrides);
  }

  // The same programs serve both placements, and both directions of a complex transform.
  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    const bool is_packed = p == packed(p);
    if (p[kReal] == 0) p[kDirection] = kForward;
    p[kInPlace] = 0;
    return is_packed ? packed(p) : p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Side in = Side::input(p);
    const Side out = Side::output(p);
    if (p[kInPlace] != 0)
      return {{"the data", type_of(p.precision), Operand::Access::in_place, in.offset,
               std::max(in.extent(), out.extent())}};
    return {Operand::input("the input", p.precision, in.offset, in.extent()),
            Operand::output("the output", p.precision, out.offset, out.extent())};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (p[kReal] != 0 ? 2.5 : 5) * static_cast<double>(p[kBatch]) * point_count(p) *
           std::log2(std::max(2.0, point_count(p)));
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    const auto row = static_cast<double>(p[kReal] != 0 ? p[kNx] + 2 * (p[kNx] / 2 + 1) : 4 * p[kNx]);
    return row * static_cast<double>(p[kNy] * p[kNz]) *
           static_cast<double>(p[kBatch] * static_cast<int64_t>(element_bytes(p.precision)));
  }

  [[nodiscard]] std::string_view size_class(const Problem& p) const override {
    return p[kNz] > 1 ? "3D" : p[kNy] > 1 ? "2D" : "1D";
  }

  [[nodiscard]] std::string property(const Problem& p, std::string_view name) const override {
    return std::string(name == "rank" || name == "dimension" ? size_class(p).substr(0, 1) : "");
  }

  [[nodiscard]] std::string labels(const Problem& p) const override {
    return formatted("{}{}{}", value_text(p, kDirection), p[kReal] != 0 ? "_real" : "_complex",
                     p[kInPlace] != 0 ? "_in-place" : "");
  }

  [[nodiscard]] std::string brief(const Problem& p) const override {
    return formatted("{} {}{}", labels(p), lengths_text(p), p[kBatch] != 1 ? formatted(" batch {}", p[kBatch]) : "");
  }

  [[nodiscard]] std::string list_tag(const Problem& p, std::string_view origin) const override {
    return formatted("{}_{}{}{}{}{}", origin.empty() ? name() : origin, size_class(p),
                     p.precision == Precision::f64 ? "_double_" : "_single_", value_text(p, kDirection),
                     p[kReal] != 0 ? "_real" : "_complex", p[kInPlace] != 0 ? "_in-place" : "_out-of-place");
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    return expected_transform(p, scalars.alpha.real(), input, effort);
  }

  // Lengths are compiled in, so these keep them. Each axis is checked alone, beside a few points of the others.
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    std::vector<Problem> problems;
    for (size_t axis = 0; axis < kAxes; ++axis) {
      if (like[kNx + axis] == 1 && (axis > 0 || point_count(like) > 1)) continue;
      Problem p = blank(like.precision);
      for (const size_t field : {kDirection, kReal, kMinGroup, kMaxGroup}) p[field] = like[field];
      const int64_t length = checkable_length(like[kNx + axis]);
      p[kNx] = axis == 0 ? length : std::min(like[kNx], length > 4096 ? int64_t{8} : 18);
      p[kNy] = axis == 0 ? 1 : length;
      p[kBatch] = std::max<int64_t>(length > 4096 ? 1 : 3, kCheckedBatchPoints / (p[kNx] * p[kNy])) | 1;
      problems.push_back(with_gaps(p, false));
      if (axis > 0) continue;
      problems.push_back(with_gaps(p, true));
      p[kInPlace] = 1;
      p[kInOffset] = 6;
      if (p[kReal] == 0) p[kDirection] = 1 - p[kDirection];
      problems.push_back(completed(p));
    }
    return problems;
  }

 private:
  [[nodiscard]] Problem with_gaps(Problem p, bool strided) const {
    p[kInOffset] = strided ? 5 : 64;
    p[kOutOffset] = strided ? 3 : 10;
    p[kInStrides] = strided ? 3 : 1;
    p[kOutStrides] = strided ? 2 : 1;
    p = completed(p);
    for (const size_t strides : {kInStrides, kOutStrides}) p[strides + kAxes] += strided ? 1 : 2;
    return completed(p);
  }
};

}  // namespace

Side Side::input(const Problem& problem) { return side_of(problem, kInStrides, kInOffset); }
Side Side::output(const Problem& problem) { return side_of(problem, kOutStrides, kOutOffset); }

int64_t Side::extent() const {
  int64_t span = width();
  for (size_t axis = 0; axis < counts.size(); ++axis) span += (counts.at(axis) - 1) * strides.at(axis);
  return std::ranges::count(counts, 0) > 0 ? 0 : span;
}

const Routine& routine() {
  static const Transform routine;
  return routine;
}

}  // namespace hone::kernels::fft
