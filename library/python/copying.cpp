// Copies arrays of any rank and type with hone_convert, which takes four axes of reals.
#include "library/python/call.hpp"

namespace hone::python {
namespace {

struct CopiedAxis {
  size_t size;
  /// In reals, of the source and the target.
  std::array<ptrdiff_t, 2> steps;
};

// The target's finest first. The parts of a complex number are one more.
std::vector<CopiedAxis> axes_of_copy(const Array& source, const Array& target) {
  const ptrdiff_t parts = is_complex(source.type) ? 2 : 1;
  std::vector<CopiedAxis> all;
  for (size_t axis = 0; axis < source.rank; ++axis) {
    if (source.sizes[axis] == 1) continue;
    if (target.strides[axis] == 0) refuse_value("{} has a stride of 0", target.name);
    all.push_back({source.sizes[axis], {parts * source.strides[axis], parts * target.strides[axis]}});
  }
  std::ranges::sort(all, {}, [](const CopiedAxis& axis) { return std::abs(axis.steps[1]); });
  std::vector<CopiedAxis> joined = {{static_cast<size_t>(parts), {1, 1}}};
  for (const CopiedAxis& axis : all) {
    CopiedAxis& last = joined.back();
    const auto length = static_cast<ptrdiff_t>(last.size);
    if (last.size == 1) {
      last = axis;
    } else if (axis.steps == std::array{last.steps[0] * length, last.steps[1] * length} &&
               last.size * axis.size < (size_t{1} << 30U)) {
      last.size *= axis.size;
    } else {
      joined.push_back(axis);
    }
  }
  return joined;
}

}  // namespace

void copy_elements(Call& call, const Array& source, const Array& target) {
  if (is_complex(source.type) != is_complex(target.type))
    refuse_type("{} cannot be converted to {}", type_name(source.type), type_name(target.type));
  if (source.size() == 0) return;
  std::vector<CopiedAxis> axes = axes_of_copy(source, target);
  // Beyond four, the shortest are counted through here.
  std::ranges::stable_sort(axes.begin() + 1, axes.end(), std::greater{}, &CopiedAxis::size);
  const size_t rank = std::min<size_t>(axes.size(), 4);
  const auto counted_axes = std::span(axes).subspan(rank);
  size_t calls = 1;
  for (const CopiedAxis& axis : counted_axes) calls *= axis.size;
  if (calls > 1) target.require_apart_from(source);

  for (size_t part = 0; part < calls; ++part) {
    std::array<hone_tensor, 2> tensors{};
    for (const size_t side : {0U, 1U}) {
      const Array& array = side == 0 ? source : target;
      hone_tensor& tensor = tensors.at(side);
      tensor = {real_type(array.type), array.buffer, array.offset * (is_complex(array.type) ? 2 : 1), rank};
      for (size_t axis = 0; axis < rank; ++axis) {
        tensor.strides[rank - 1 - axis] = axes[axis].steps.at(side);
        tensor.shape[rank - 1 - axis] = axes[axis].steps.at(side) == 0 ? 1 : axes[axis].size;
      }
      size_t rest = part;
      for (const CopiedAxis& axis : counted_axes) {
        tensor.offset += rest % axis.size * axis.steps.at(side);
        rest /= axis.size;
      }
    }
    call.submit([&](cl_command_queue on, cl_event* event) { return convert(tensors[0], tensors[1], on, event); });
  }
}

}  // namespace hone::python
