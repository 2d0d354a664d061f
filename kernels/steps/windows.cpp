// Describes windows.cl.
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

class MoveWindows final : public Step {
 public:
  MoveWindows() : Step("step_windows", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Windows w = windows_of(p);
    std::vector all = {Operand::input("the image", p.precision, kOffset, w.pixels() * w.channels),
                       Operand::input("the matrix", p.precision, kOffset, w.count() * w.size())};
    all.at(p[kToImage] != 0 ? 0 : 1).access = Operand::Access::write;
    return all;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    const Windows w = windows_of(p);
    Expecting expecting(0, effort);
    std::vector<std::vector<int64_t>> elements_of_pixels(static_cast<size_t>(w.pixels() * w.channels));
    for (int64_t element = 0; element < w.count() * w.size(); ++element) {
      const std::optional<int64_t> pixel = pixel_at(w, element % w.count(), element / w.count());
      if (pixel) elements_of_pixels.at(*pixel).push_back(element);
      if (p[kToImage] != 0) continue;
      expecting.start(element);
      if (pixel) expecting.add(input(0, *pixel));
    }
    for (int64_t pixel = 0; p[kToImage] != 0 && pixel < std::ssize(elements_of_pixels); ++pixel) {
      expecting.start(pixel);
      expecting.add(input(0, pixel));
      for (const int64_t element : elements_of_pixels[pixel]) expecting.add(input(1, element));
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"channels=5 height=9 kernel_h=3 pad_h=1 width=11 kernel_w=3 pad_w=1",
         "channels=3 flipped=1 height=14 kernel_h=2 stride_h=3 dilation_h=2 width=7 kernel_w=4 pad_w=2 stride_w=2"});
  }

 private:
  enum Index : size_t { kToImage, kChannels, kFlipped, kDown, kAcross = kDown + 5 };
  static constexpr std::array<Field, 13> kFields = {
      operation_field("im2col col2im"), size_field("channels", ""),    plain_field("flipped"),
      size_field("height", ""),         increment_field("kernel_h"),   plain_field("pad_h"),
      increment_field("stride_h"),      increment_field("dilation_h"), size_field("width", ""),
      increment_field("kernel_w"),      plain_field("pad_w"),          increment_field("stride_w"),
      increment_field("dilation_w")};

  static Windows windows_of(const Problem& p) {
    const auto slide = [&](size_t first) {
      return Windows::Slide{p[first], p[first + 1], p[first + 2], p[first + 3], p[first + 4]};
    };
    return {p[kChannels], {slide(kDown), slide(kAcross)}, p[kFlipped] != 0};
  }

  /// Empty in the padding.
  static std::optional<int64_t> pixel_at(const Windows& w, int64_t window, int64_t column) {
    const auto& [down, across] = w.along;
    const int64_t taps = down.kernel * across.kernel, tap = w.flipped ? taps - 1 - column % taps : column % taps;
    const int64_t y = window / across.places() * down.stride + tap / across.kernel * down.dilation - down.padding;
    const int64_t x = window % across.places() * across.stride + tap % across.kernel * across.dilation - across.padding;
    if (y < 0 || y >= down.image || x < 0 || x >= across.image) return std::nullopt;
    return column / taps * w.pixels() + y * across.image + x;
  }

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    using Slide = Windows::Slide;
    const Windows w = windows_of(p);
    std::vector<A> arguments;
    for (const auto part : {&Slide::image, &Slide::kernel, &Slide::padding, &Slide::stride, &Slide::dilation}) {
      for (const Slide& slide : w.along) arguments.push_back(A::int32(slide.*part));
    }
    arguments.insert(arguments.end(),
                     {A::int32(w.along[0].places()), A::int32(w.along[1].places()), A::int32(p[kFlipped]),
                      A::int32(w.channels), A::buffer(0), A::offset(0), A::buffer(1), A::offset(1)});
    const bool to_image = p[kToImage] != 0;
    return tile_launch(device, p.precision, sources::steps_windows, to_image ? "col2im" : "im2col",
                       to_image ? Footprint{w.pixels(), w.channels} : Footprint{w.count(), w.size()},
                       std::move(arguments));
  }
};

Posed moving(bool to_image, const Windows& w) {
  static const MoveWindows step;
  const auto& [down, across] = w.along;
  return step.posed({to_image, w.channels, w.flipped, down.image, down.kernel, down.padding, down.stride, down.dilation,
                     across.image, across.kernel, across.padding, across.stride, across.dilation});
}

}  // namespace

Posed im2col(const Windows& windows) { return moving(false, windows); }
Posed col2im(const Windows& windows) { return moving(true, windows); }

}  // namespace hone::kernels::steps
