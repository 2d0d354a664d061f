#pragma once

#include "core/family.hpp"
#include "kernels/common/typed_solver.hpp"
#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {

/// A solver for products, wherever they come from.
class Kernel : public SolverFor<Product> {
 public:
  /// Whether it can read a factor through a view.
  [[nodiscard]] virtual bool takes_views() const = 0;
  [[nodiscard]] virtual bool uses_matrix_units() const = 0;
};

/// It declines the products that the struct cannot read.
template <typename Typed>
class KernelOf final : public SolverOf<Typed, Kernel> {
  using Base = SolverOf<Typed, Kernel>;

 public:
  using Base::Base;

  [[nodiscard]] bool takes_views() const override { return Typed::kTakesViews; }
  [[nodiscard]] bool uses_matrix_units() const override { return Typed::kUsesMatrixUnits; }
  [[nodiscard]] bool applies(const Device& device, const Product& p) const override {
    return can_read(p) && Base::applies(device, p);
  }
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p,
                                                 const Config& config) const override {
    return can_read(p) ? Base::schedule(device, p, config) : std::nullopt;
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Product& p) const override {
    return can_read(p) ? Base::guesses(device, p) : std::vector<Config>();
  }
  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Product& p) const override {
    return can_read(p) ? Base::suggestions(device, p) : std::vector<Config>();
  }

 private:
  static bool can_read(const Product& p) {
    constexpr bool kNormalizes = requires { Typed::kNormalizes; };
    return (!p.view || Typed::kTakesViews) && (!p.norm_epsilon || kNormalizes);
  }
};

/// A Solver for a family whose problems become products.
class ProductSolver : public Solver {
 public:
  explicit ProductSolver(const Kernel& kernel) : kernel_(kernel) {}

  [[nodiscard]] std::string_view name() const override { return kernel_.name(); }
  [[nodiscard]] bool applies(const Device& device, const Problem& p) const override {
    return kernel_.applies(device, typical(p));
  }
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    return kernel_.schedule(device, typical(p), config);
  }
  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    return kernel_.parameters(device, typical(p));
  }
  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    return kernel_.promising(device, typical(p), config);
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    return kernel_.guesses(device, typical(p));
  }
  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return kernel_.suggestions(device, typical(p));
  }

 protected:
  /// The product that a kernel's parameters are chosen for.
  [[nodiscard]] virtual Product typical(const Problem& p) const {
    return kernel_.uses_matrix_units() ? rounded_product_of(p) : product_of(p);
  }

  const Kernel& kernel_;
};

}  // namespace hone::kernels::gemm
