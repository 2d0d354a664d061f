#pragma once

#include "core/family.hpp"
#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {

/// A Solver for products, wherever they come from.
class Kernel {
 public:
  virtual ~Kernel() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Whether it can read a factor through a view.
  [[nodiscard]] virtual bool takes_views() const = 0;
  [[nodiscard]] virtual bool uses_matrix_units() const = 0;
  [[nodiscard]] virtual bool applies(const Device& device, const Product& product) const = 0;
  [[nodiscard]] virtual std::optional<Schedule> schedule(const Device& device, const Product& product,
                                                         const Config& config) const = 0;
  [[nodiscard]] virtual std::vector<Parameter> parameters(const Device& device, const Product& product) const = 0;
  [[nodiscard]] virtual bool promising(const Device& device, const Product& product, const Config& config) const = 0;
  [[nodiscard]] virtual std::vector<Config> guesses(const Device& device, const Product& product) const = 0;
  [[nodiscard]] virtual std::vector<Config> suggestions(const Device& device, const Product& product) const = 0;
};

/// One parameter of a typed configuration, under the name that it is stored with.
template <typename Typed>
using Named = std::pair<std::string_view, int64_t Typed::*>;

/// The values to search for one.
template <typename Typed>
using Choices = std::pair<int64_t Typed::*, std::vector<int64_t>>;

/// Makes a Kernel of a struct whose members are its parameters, so that each name is spelt once. The struct has
/// `names()` and the functions of Kernel, with itself in place of a Config. Its `fill` needs no compilation.
template <typename Typed>
class KernelOf final : public Kernel {
 public:
  explicit KernelOf(std::string_view name, const Typed& blank = {}) : name_(name), blank_(blank) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] bool takes_views() const override { return Typed::kTakesViews; }
  [[nodiscard]] bool uses_matrix_units() const override { return Typed::kUsesMatrixUnits; }
  [[nodiscard]] bool applies(const Device& device, const Product& p) const override {
    return can_read(p) && blank_.applies(device, p);
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p,
                                                 const Config& config) const override {
    return can_read(p) ? typed(config).schedule(device, p) : std::nullopt;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Product& p) const override {
    constexpr auto kNames = Typed::names();
    std::vector<Parameter> all;
    for (auto& [member, values] : blank_.choices(device, p)) {
      const std::string_view stored_name = std::ranges::find(kNames, member, &Named<Typed>::second)->first;
      all.push_back({std::string(stored_name), std::move(values), member != &Typed::fill});
    }
    return all;
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p, const Config& config) const override {
    return typed(config).promising(device, p);
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Product& p) const override {
    return can_read(p) ? stored(blank_.guesses(device, p)) : std::vector<Config>();
  }
  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Product& p) const override {
    return can_read(p) ? stored(blank_.suggestions(device, p)) : std::vector<Config>();
  }

 private:
  static bool can_read(const Product& p) {
    constexpr bool kNormalizes = requires { Typed::kNormalizes; };
    return (!p.view || Typed::kTakesViews) && (!p.norm_epsilon || kNormalizes);
  }

  [[nodiscard]] Typed typed(const Config& config) const {
    Typed values = blank_;
    for (const auto& [name, member] : Typed::names()) values.*member = config[name];
    return values;
  }

  [[nodiscard]] std::vector<Config> stored(const std::vector<Typed>& all) const {
    std::vector<Config> configs;
    for (const Typed& values : all) {
      Config& config = configs.emplace_back(Config{std::string(name_), {}});
      for (const auto& [name, member] : Typed::names()) config.parameters.set(name, values.*member);
    }
    return configs;
  }

  std::string_view name_;
  Typed blank_;
};

/// Those parameters as macros, with further ones. FILL and REGISTERS reach a kernel in other ways.
template <typename Typed>
Settings macros_of(const Typed& values, Settings further = {}) {
  for (const auto& [name, member] : Typed::names()) {
    if (name != "FILL" && name != "REGISTERS") further.set(name, values.*member);
  }
  return further;
}

/// Those that have a chance.
template <typename Typed>
std::vector<Typed> promising_among(std::vector<Typed> all, const Device& device, const Product& p) {
  std::erase_if(all, [&](const Typed& each) { return !each.promising(device, p); });
  return all;
}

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
