// The plans of the C API. The queues keep the kernels and tables, for as long as a plan for them lives.
#include "kernels/catalogue.hpp"
#include "kernels/fft/family.hpp"
#include "library/api.hpp"
#include "library/arguments.hpp"
#include "library/submission.hpp"

struct hone_fft_plan_s {
  hone::Problem problem;
  double scale;
  std::string kernel;
};

namespace hone::blas {
namespace {

namespace transform = kernels::fft;

const Family& transform_family() {
  static const Family& family = kernels::catalogue().named("fft");
  return family;
}

Problem problem_of(const hone_fft_description& given) {
  using namespace transform;
  const auto precision = routine().precision_for(
      static_cast<Precision>(enumerator(given.precision, HONE_F16, kPrecisions.size(), "hone_precision")));
  if (!precision) throw StatusError(HONE_UNSUPPORTED_PRECISION, "a transform's precision is f32 or f64");
  if (given.direction != HONE_FFT_FORWARD && given.direction != HONE_FFT_BACKWARD)
    refuse("{} is not a hone_fft_direction", static_cast<int>(given.direction));
  if (given.rank < 1 || given.rank > kAxes) refuse("the rank is {}, not 1, 2 or 3", given.rank);

  Problem problem = routine().blank(*precision);
  problem[kDirection] = given.direction == HONE_FFT_FORWARD ? kForward : kBackward;
  problem[kReal] = given.real != 0 ? 1 : 0;
  problem[kInPlace] = given.in_place != 0 ? 1 : 0;
  const auto set_axis = [&](size_t axis, size_t count, size_t in_stride, size_t out_stride) {
    const std::string_view name = axis < kAxes ? "a length" : "the batch";
    if (count == 0) refuse("{} is 0", name);
    problem[kNx + axis] = checked_size(count, name);
    if (in_stride != 0) problem[kInStrides + axis] = checked(in_stride, "a stride");
    if (out_stride != 0) problem[kOutStrides + axis] = checked(out_stride, "a stride");
  };
  for (size_t i = 0; i < given.rank; ++i)
    set_axis(given.rank - 1 - i, given.lengths[i], given.input.strides[i], given.output.strides[i]);
  set_axis(kAxes, given.batch, given.input.distance, given.output.distance);
  return located("fft", [&] { return routine().completed(problem); });
}

void execute(const hone_fft_plan_s& plan, const Vector& input, const Vector& output, cl_command_queue queue,
             cl_event* event) {
  using namespace transform;
  Problem problem = plan.problem;
  const Side in = Side::input(problem);
  const Side out = Side::output(problem);
  const int64_t from = input.offset * in.width();
  const int64_t to = output.offset * out.width();
  if (problem[kInPlace] != 0 && (input.buffer != output.buffer || from != to))
    refuse("the plan works in place, but the input and the output do not begin at the same byte");
  if (problem[kInPlace] == 0 && input.buffer != nullptr && input.buffer == output.buffer && from < to + out.extent() &&
      to < from + in.extent())
    refuse("the input and the output overlap, but the plan does not work in place");
  problem[kInOffset] = from % 2;
  problem[kOutOffset] = to % 2;
  const std::array operands = {Location{input.buffer, from}, Location{output.buffer, to}};
  Submission(process_engine(), queue, problem.precision)
      .run([&](Call& call) { call.add(transform_family(), problem, {plan.scale}, operands); }, event);
}

}  // namespace
}  // namespace hone::blas

hone_status hone_fft_plan_create(const hone_fft_description* description, cl_command_queue queue, hone_fft_plan* plan) {
  using namespace hone;
  return guarded([&] {
    if (plan == nullptr) blas::refuse("the place for the plan is null");
    *plan = nullptr;
    if (description == nullptr) blas::refuse("the description is null");
    const Problem problem = blas::problem_of(*description);
    Submission call(process_engine(), queue, problem.precision);
    *plan = new hone_fft_plan_s{problem, description->scale != 0 ? description->scale : 1,
                                std::string(call.kernel(blas::transform_family(), problem))};
  });
}

hone_status hone_fft_execute(hone_fft_plan plan, cl_mem input, size_t input_offset, cl_mem output, size_t output_offset,
                             cl_command_queue queue, cl_event* event) {
  using namespace hone::blas;
  return hone::guarded([&] {
    if (plan == nullptr) refuse("the plan is null");
    execute(*plan, vector(input, input_offset), vector(output, output_offset), queue, event);
  });
}

const char* hone_fft_plan_kernel(hone_fft_plan plan) { return plan != nullptr ? plan->kernel.c_str() : ""; }

void hone_fft_plan_destroy(hone_fft_plan plan) {
  using namespace hone;
  const std::unique_ptr<hone_fft_plan_s> owned(plan);
  if (!owned) return;
  guarded([&] {
    for (const auto& [in, out] : {std::pair{0, 0}, std::pair{0, 1}, std::pair{1, 0}}) {
      owned->problem[kernels::fft::kInOffset] = in;
      owned->problem[kernels::fft::kOutOffset] = out;
      process_engine().forget(blas::transform_family(), owned->problem);
    }
  });
}
