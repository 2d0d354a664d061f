// Defines the BLAS functions that hone.h declares.
#include "library/api.hpp"
#include "library/routines.hpp"
#include "library/submission.hpp"
#include "library/warming.hpp"

namespace {

using namespace hone;
using namespace hone::blas;

Number number(double value) { return value; }
Number number(cl_float2 value) { return {value.s[0], value.s[1]}; }
Number number(cl_double2 value) { return {value.s[0], value.s[1]}; }

template <typename Value>
std::span<const Value> listed(const Value* values, size_t batch) {
  if (values == nullptr && batch > 0) refuse("an array of scalars or offsets is null");
  return {values, batch};
}

template <typename Scalar>
std::vector<Scalars> paired(std::span<const Scalar> alphas, std::span<const Scalar> betas) {
  std::vector<Scalars> all;
  all.reserve(alphas.size());
  for (size_t i = 0; i < alphas.size(); ++i) all.push_back({number(alphas[i]), number(betas[i])});
  return all;
}

template <typename Action>
hone_status submitted(Precision precision, cl_command_queue queue, cl_event* event, const Action& action) {
  return guarded([&] { Submission(process_engine(), queue, precision).run(action, event); });
}

}  // namespace

#include "library/entry_points.inc"

hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa, hone_transpose transb,
                             size_t m, size_t n, size_t k, size_t batch, cl_command_queue queue, char* text,
                             size_t size) {
  return guarded([&] {
    const int64_t index = enumerator(precision, HONE_F16, kPrecisions.size(), "hone_precision");
    Submission call(process_engine(), queue, kPrecisions.at(index));
    const Product product{transposition(transa), transposition(transb), checked_size(m, "m"),
                          checked_size(n, "n"),  checked_size(k, "k"),  checked_size(batch, "batch")};
    const std::string_view config = gemm_kernel(call, is_row_major(layout), product);
    if (text != nullptr && size > 0) text[config.copy(text, size - 1)] = '\0';
  });
}

hone_status hone_warm(hone_precision precision, cl_command_queue queue) {
  return guarded([&] {
    warm(process_engine(), queue,
         kPrecisions.at(enumerator(precision, HONE_F16, kPrecisions.size(), "hone_precision")));
  });
}
