#include "kernels/steps/steps.hpp"

#include "core/problem.hpp"
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

// As in tiles.cl.
constexpr int64_t kSide = 32;
constexpr int64_t kSystemWidth = 16, kSweepWidth = 8;
// With fewer work-items, sweep.cl would take shorter blocks than substitute.cl.
constexpr int64_t kLeastSweepGroup = 64;
// As in chain.cl. Beyond the longest chain, its few groups cannot keep memory as busy as a GEMV does.
constexpr int64_t kChainSide = 64, kChainGroup = 256, kLongestChain = 8192;

int64_t tiles(int64_t rows, int64_t columns) { return ceil_div(rows, kSide) * ceil_div(columns, kSide); }

A flag(bool value) { return A::int32(value ? 1 : 0); }

}  // namespace

Steps::Steps(const Device& device, Precision precision, int64_t largest_group)
    : precision_(precision), group_size_(std::min(usual_group_size(device), largest_group)) {
  const auto bytes = static_cast<int64_t>(element_bytes(sum_precision(precision)));
  chains_ = device.has(kHandoff) && group_size_ >= kChainGroup &&
            2 * kChainSide * kChainSide * bytes <= usable_local_bytes(device);
  if (group_size_ >= kLeastSweepGroup) {
    block_ = group_size_;
    // Two chunks are in registers at a time.
    chunk_ = (Traits(device).registers > 128 ? 128 : 64) / bytes;
    return;
  }
  while (block_ > 1 && (block_ + kSystemWidth) * (block_ + 1) * bytes > device.local_bytes / 2) block_ /= 2;
}

ProgramSource Steps::tile_program(Source source) const {
  return {{sources::common_types, sources::steps_tiles, source},
          build_options(precision_, {{"GROUP_SIZE", group_size_}})};
}

Launch Steps::expand(const Triangle& triangle, int64_t full_ld) const {
  return {tile_program(sources::steps_expand),
          "expand",
          tiles(triangle.order, triangle.order),
          group_size_,
          {A::int32(triangle.order), flag(triangle.lower), flag(triangle.mirror != Mirror::none),
           flag(triangle.mirror == Mirror::hermitian), flag(triangle.unit_diagonal), A::buffer(0), A::offset(0),
           A::int64(triangle.ld), A::buffer(1), A::int64(full_ld)}};
}

Launch Steps::merge(const Triangle& triangle, int64_t product_ld, bool twice) const {
  return {tile_program(sources::steps_merge),
          "merge",
          tiles(triangle.order, triangle.order),
          group_size_,
          {A::int32(triangle.order), flag(triangle.lower), flag(triangle.mirror == Mirror::hermitian), flag(twice),
           A::beta(), A::buffer(0), A::int64(product_ld), A::buffer(1), A::offset(1), A::int64(triangle.ld)}};
}

Launch Steps::repair(const TriangularProduct& p) const {
  return {tile_program(sources::steps_repair),
          "repair",
          tiles(p.m, p.n),
          group_size_,
          {A::int32(p.m), A::int32(p.n), flag(p.left), flag(p.lower), flag(p.conjugated), A::alpha(), A::buffer(0),
           A::int64(p.a.down), A::int64(p.a.across), A::buffer(1), A::int64(p.ldb), A::buffer(2), A::offset(2),
           A::int64(p.ldc)}};
}

Launch Steps::widen(const View& view, int64_t wide_ld) const {
  return {tile_program(sources::steps_convert),
          "widen_matrix",
          tiles(view.rows, view.columns),
          group_size_,
          {A::int32(view.rows), A::int32(view.columns), A::buffer(0), A::offset(0), A::int64(view.strides.down),
           A::int64(view.strides.across), A::buffer(1), A::int64(wide_ld)}};
}

Launch Steps::narrow(const View& view, int64_t wide_ld) const {
  Launch launch = widen(view, wide_ld);
  launch.kernel = "narrow_matrix";
  return launch;
}

int64_t Steps::block(int64_t columns) const { return chains_ && columns == 1 ? kLongestChain : block_; }

Launch Steps::substitute(const System& system) const {
  const int64_t width = system.columns == 1 ? 1
                        : chunk_ > 0        ? kSweepWidth / (needs_fp64(precision_) && is_complex(precision_) ? 2 : 1)
                                            : kSystemWidth;
  Launch launch{
      {{sources::common_types, sources::steps_system, chunk_ > 0 ? sources::steps_sweep : sources::steps_substitute},
       build_options(precision_,
                     {{"GROUP_SIZE", group_size_}, {"BLOCK", block_}, {"WIDTH", width}, {"CHUNK", chunk_}})},
      "substitute",
      ceil_div(system.columns, width),
      group_size_,
      {A::int32(system.size), A::int32(system.columns), flag(system.conjugated), flag(system.unit_diagonal), A::alpha(),
       A::buffer(0), A::offset(0), A::int64(system.a.down), A::int64(system.a.across), A::buffer(1), A::offset(1),
       A::int64(system.b.down), A::int64(system.b.across)}};
  if (!chains_ || system.columns != 1) return launch;
  launch.program = {{sources::common_types, sources::common_handoff, sources::steps_system, sources::steps_chain},
                    build_options(precision_)};
  launch.groups = ceil_div(system.size, kChainSide);
  launch.group_size = kChainGroup;
  launch.arguments.push_back(A::counters());
  return launch;
}

Launch Steps::gather(const Listed& listed) const {
  return {tile_program(sources::steps_batch),
          "gather",
          tiles(listed.rows, listed.columns) * listed.batch,
          group_size_,
          {A::int32(listed.rows), A::int32(listed.columns), A::buffer(0), A::offset(0), A::buffer(1),
           A::int64(listed.ld), A::buffer(2)}};
}

Launch Steps::scatter(const Listed& listed) const {
  Launch launch = gather(listed);
  launch.kernel = "scatter";
  launch.arguments.push_back(A::buffer(3));
  return launch;
}

Launch Steps::axpy_batch(int64_t n, int64_t batch, int64_t incx, int64_t incy) const {
  return {tile_program(sources::steps_axpy_batch),
          "axpy_batch",
          tiles(n, batch),
          group_size_,
          {A::int32(n), A::int32(batch), A::buffer(0), A::buffer(1), A::buffer(2), A::int64(incx), A::buffer(3),
           A::int64(incy)}};
}

Launch Steps::im2col(const Windows& windows) const {
  using Slide = Windows::Slide;
  std::vector<A> arguments;
  for (const auto part : {&Slide::image, &Slide::kernel, &Slide::padding, &Slide::stride, &Slide::dilation}) {
    for (const Slide& slide : windows.along) arguments.push_back(A::int32(slide.*part));
  }
  arguments.insert(arguments.end(),
                   {A::int32(windows.along[0].places()), A::int32(windows.along[1].places()), flag(windows.flipped),
                    A::int32(windows.channels), A::buffer(0), A::offset(0), A::buffer(1), A::offset(1)});
  return {tile_program(sources::steps_windows), "im2col", tiles(windows.count(), windows.size()), group_size_,
          std::move(arguments)};
}

Launch Steps::col2im(const Windows& windows) const {
  Launch launch = im2col(windows);
  launch.kernel = "col2im";
  launch.groups = tiles(windows.pixels(), windows.channels);
  return launch;
}

Launch Steps::rotation(bool modified) const {
  Launch launch{{{sources::common_types, sources::steps_rotations}, build_options(precision_)},
                modified ? "rotmg" : "rotg",
                1,
                1};
  for (int64_t i = 0; i < (modified ? 5 : 4); ++i)
    launch.arguments.insert(launch.arguments.end(), {A::buffer(i), A::offset(i)});
  return launch;
}

}  // namespace hone::kernels::steps
