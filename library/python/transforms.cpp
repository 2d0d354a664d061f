// Fourier transforms with NumPy's shapes and scaling.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <map>

#include "library/python/call.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

using Axes = std::variant<ptrdiff_t, std::vector<ptrdiff_t>>;

constexpr size_t kMostPlans = 64;

// The GIL guards it.
class PlanCache {
 public:
  std::shared_ptr<const FftPlan> plan(const hone_fft_description& d, cl_command_queue queue) {
    cl_device_id device = nullptr;
    check(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr),
          "ask for a queue's device");
    const Key key = {device,
                     {static_cast<size_t>(d.precision), static_cast<size_t>(d.direction), static_cast<size_t>(d.real),
                      static_cast<size_t>(d.in_place), d.batch, d.lengths[0], d.lengths[1], d.lengths[2],
                      d.input.strides[0], d.input.strides[1], d.input.strides[2], d.input.distance, d.output.strides[0],
                      d.output.strides[1], d.output.strides[2], d.output.distance}};
    if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
    const auto made = std::make_shared<FftPlan>();
    Status status{};
    {
      const nb::gil_scoped_release released;
      status = made->create(d, queue);
    }
    raise_unless_ok(status);
    if (plans_.size() == kMostPlans) plans_.clear();
    return plans_[key] = made;
  }

  void clear() { plans_.clear(); }

 private:
  using Key = std::pair<cl_device_id, std::array<size_t, 16>>;
  std::map<Key, std::shared_ptr<const FftPlan>> plans_;
};

PlanCache& plans() {
  // Never destroyed: at exit the driver may already be gone.
  static auto* const cache = new PlanCache;
  return *cache;
}

std::vector<size_t> axes_of(const Axes& given, const Array& x) {
  std::vector<size_t> axes;
  const auto rank = static_cast<ptrdiff_t>(x.rank);
  for (const ptrdiff_t axis : given.index() == 0 ? std::vector{std::get<0>(given)} : std::get<1>(given)) {
    if (axis < -rank || axis >= rank) refuse_value("x has no axis {}", axis);
    axes.push_back((axis + rank) % rank);
    if (std::ranges::count(axes, axes.back()) > 1) refuse_value("axis {} is named twice", axis);
    if (x.sizes.at(axes.back()) == 0) refuse_value("x has no points along axis {}", axis);
  }
  if (axes.empty() || axes.size() > 3) refuse_value("a transform has 1 to 3 axes, not {}", axes.size());
  return axes;
}

// So many transforms, which lie so far apart.
struct Repeat {
  size_t count, input, output;
};

size_t stride_of(const Array& array, size_t axis) {
  if (array.sizes.at(axis) == 1) return 1;
  if (array.strides.at(axis) <= 0) refuse_value("{} has a stride of 0 or less", array.name);
  return array.strides.at(axis);
}

// The other axes, joined where their strides allow. The longest comes last.
std::vector<Repeat> repeats_of(const Array& x, const Array& y, const std::vector<size_t>& axes) {
  std::vector<Repeat> all;
  for (size_t axis = 0; axis < x.rank; ++axis) {
    if (std::ranges::count(axes, axis) > 0 || x.sizes[axis] == 1) continue;
    Repeat next{x.sizes[axis], stride_of(x, axis), stride_of(y, axis)};
    if (!all.empty() && all.back().input == next.count * next.input && all.back().output == next.count * next.output) {
      next.count *= all.back().count;
      all.pop_back();
    }
    all.push_back(next);
  }
  std::ranges::sort(all, {}, &Repeat::count);
  return all.empty() ? std::vector<Repeat>{{1, 0, 0}} : all;
}

struct Transform {
  hone_fft_direction direction;
  bool is_real;

  [[nodiscard]] bool reads_reals() const { return is_real && direction == HONE_FFT_FORWARD; }

  [[nodiscard]] hone_precision result_type(const Array& x) const {
    const hone_precision real = real_type(x.type);
    if (is_complex(x.type) == reads_reals() || (real != HONE_F32 && real != HONE_F64))
      refuse_type("x is {}{}", type_name(x.type),
                  reads_reals() ? ", not float32 or float64" : ", not complex64 or complex128; rfft takes reals");
    return is_real && !reads_reals() ? real : real == HONE_F32 ? HONE_C32 : HONE_C64;
  }

  nb::object operator()(Object x_given, const Axes& given_axes, std::optional<size_t> n, Object out, Object queue,
                        Object wait_for) const {
    Call call(queue, wait_for, is_any_layout);
    const bool in_place = out.is(x_given) && !is_real;
    const Array x = in_place ? call.written(x_given, "x") : call.read(x_given, "x");
    const std::vector<size_t> axes = axes_of(given_axes, x);
    std::array shape = x.sizes;
    if (size_t& last = shape.at(axes.back()); reads_reals()) {
      last = last / 2 + 1;
    } else if (is_real) {
      const size_t points = std::exchange(last, n.value_or(2 * (last - 1)));
      if (last == 0 || last / 2 + 1 != points)
        refuse_value("x has {}, so n has to be {}{}{}", counted(points, "point"),
                     points > 1 ? formatted("{} or ", 2 * points - 2) : "", 2 * points - 1,
                     n ? formatted(", not {}", *n) : "");
    }
    const Object dtype = imports().dtypes.at(result_type(x));
    const Array y = in_place ? x : call.result(out, Shape(shape).first(x.rank), Layout::row_major, dtype);
    if (y.size() == 0) return y.object;

    std::vector<Repeat> repeats = repeats_of(x, y, axes);
    hone_fft_description d{real_type(x.type),           direction, axes.size(), {},
                           repeats.back().count,        is_real,   in_place,    {{}, repeats.back().input},
                           {{}, repeats.back().output}, 1};
    repeats.pop_back();
    for (size_t i = 0; i < axes.size(); ++i) {
      d.lengths[i] = (reads_reals() ? x : y).sizes.at(axes[i]);
      d.input.strides[i] = stride_of(x, axes[i]);
      d.output.strides[i] = stride_of(y, axes[i]);
      if (direction == HONE_FFT_BACKWARD) d.scale /= static_cast<double>(d.lengths[i]);
    }
    const auto plan = plans().plan(d, call.queue());
    size_t executions = 1;
    for (const Repeat& repeat : repeats) executions *= repeat.count;
    if (executions > 1 && !in_place) y.require_apart_from(x);
    for (size_t index = 0; index < executions; ++index) {
      FftView input(x.buffer, x.offset), output(y.buffer, y.offset);
      size_t rest = index;
      for (const Repeat& repeat : repeats) {
        input.offset += rest % repeat.count * repeat.input;
        output.offset += rest % repeat.count * repeat.output;
        rest /= repeat.count;
      }
      call.submit([&](cl_command_queue on, cl_event* event) { return plan->execute(input, output, on, event); });
    }
    return y.object;
  }
};

}  // namespace

void forget_transform_plans() { plans().clear(); }

void define_transforms(nb::module_& m) {
  const auto add = [&](const char* name, const char* about, Transform transform) {
    const auto function = [=](Object x, const Axes& axes, Object out, Object queue, Object wait_for) {
      return transform(x, axes, std::nullopt, out, queue, wait_for);
    };
    define(m, name, about, function, "x"_a, kKeywords, "axes"_a = -1, "out"_a = nb::none());
  };
  add("fft", "As numpy.fft.fftn, along one to three axes. With out=x it works in place.", {HONE_FFT_FORWARD, false});
  add("ifft", "The inverse of fft.", {HONE_FFT_BACKWARD, false});
  add("rfft", "As numpy.fft.rfftn: n reals along the last of the axes give n // 2 + 1 points.",
      {HONE_FFT_FORWARD, true});
  define(m, "irfft", "The inverse of rfft. An odd length n has to be given.", Transform{HONE_FFT_BACKWARD, true}, "x"_a,
         kKeywords, "axes"_a = -1, "n"_a = nb::none(), "out"_a = nb::none());
}

}  // namespace hone::python
