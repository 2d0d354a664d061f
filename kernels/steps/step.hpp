#pragma once

#include "kernels/common/reference.hpp"
#include "kernels/steps/steps.hpp"

namespace hone::kernels::steps {

/// A routine that is one launch with nothing to tune, and so is its own solver.
class Step : public PackedRoutine, private Solver {
 public:
  Step(std::string_view name, std::span<const Field> fields);

  [[nodiscard]] const Family& family() const { return family_; }
  [[nodiscard]] Posed posed(std::initializer_list<int64_t> values) const;

  [[nodiscard]] std::string_view name() const override { return PackedRoutine::name(); }
  [[nodiscard]] double flops(const Problem& problem) const override;
  [[nodiscard]] double bytes(const Problem& problem) const override;

 protected:
  /// Where the ragged problems' operands begin.
  static constexpr int64_t kOffset = 5;

  [[nodiscard]] virtual Launch launch(const Device& device, const Problem& problem) const = 0;

  /// For a kernel of tiles.cl on a batch of matrices.
  static Launch tile_launch(const Device& device, Precision precision, Source source, std::string_view kernel,
                            const Footprint& matrices, std::vector<Argument> arguments);

 private:
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& problem,
                                                 const Config& /*config*/) const override {
    return Schedule{{launch(device, problem)}};
  }
  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {{std::string(name()), {}}};
  }

  Family family_;
};

/// A field that is 0 unless it is given.
constexpr Field plain_field(std::string_view name) { return {name, Field::Kind::layout}; }

inline Footprint footprint_of(const View& view) {
  return view.down == 1 ? Footprint{view.rows, view.columns, std::max(view.across, view.rows)}
                        : Footprint{view.columns, view.rows, view.down};
}
/// Where an element lies, from the view's lowest.
inline int64_t place_in(const View& view, int64_t row, int64_t column) {
  return Strided{view.rows, view.down}.place(row) + column * view.across;
}

}  // namespace hone::kernels::steps
