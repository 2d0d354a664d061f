// Solvers whose configuration is a struct, so that each parameter's name is spelt once.
#pragma once

#include "core/solver.hpp"

namespace hone::kernels {

enum class Use : uint8_t {
  compiled,
  compiler_option,
  free,      ///< another value needs no compilation
  optional,  ///< compiled, and left out of a guess where it is 0
};

/// One member of such a struct, under the name that it is stored with.
template <typename Typed>
struct Named {
  std::string_view name;
  int64_t Typed::*member;
  Use use = Use::compiled;
};

/// The names of a base's members, and then those of the struct's own.
template <typename Typed, size_t Own, typename Base, size_t Inherited>
constexpr auto names_after(const std::array<Named<Base>, Inherited>& inherited,
                           const std::array<Named<Typed>, Own>& own) {
  std::array<Named<Typed>, Inherited + Own> all{};
  auto next = all.begin();
  for (const Named<Base>& named : inherited) *next++ = {named.name, named.member, named.use};
  std::ranges::copy(own, next);
  return all;
}

/// The values to search for one.
template <typename Typed>
using Choices = std::pair<int64_t Typed::*, std::vector<int64_t>>;

/// Makes a solver of a struct that has `names()`, `choices()` and the functions of SolverFor, with itself in place of a
/// Config. It may leave out those that SolverFor has a default for.
template <typename Typed, typename Interface = Solver>
class SolverOf : public Interface {
 public:
  using ProblemType = typename Interface::ProblemType;

  /// `blank` has the members that are no parameters.
  explicit SolverOf(std::string_view name, const Typed& blank = {}) : name_(name), blank_(blank) {}

  [[nodiscard]] std::string_view name() const override { return name_; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const ProblemType& p,
                                                 const Config& config) const override {
    return typed(config).schedule(device, p);
  }

  [[nodiscard]] bool applies(const Device& device, const ProblemType& p) const override {
    if constexpr (requires { &Typed::applies; }) return blank_.applies(device, p);
    return true;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const ProblemType& p) const override {
    std::vector<Parameter> all;
    for (auto& [member, values] : blank_.choices(device, p)) {
      for (const auto& named : Typed::names()) {
        if (named.member == member) all.push_back({std::string(named.name), values, named.use != Use::free});
      }
    }
    return all;
  }

  [[nodiscard]] bool promising(const Device& device, const ProblemType& p, const Config& config) const override {
    if constexpr (requires { &Typed::promising; }) return typed(config).promising(device, p);
    return true;
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const ProblemType& p) const override {
    return stored(blank_.guesses(device, p));
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const ProblemType& p) const override {
    if constexpr (requires { &Typed::suggestions; }) return stored(blank_.suggestions(device, p));
    return {};
  }

 private:
  [[nodiscard]] Typed typed(const Config& config) const {
    Typed values = blank_;
    for (const auto& named : Typed::names()) values.*named.member = config[named.name];
    return values;
  }

  template <typename Shape>
  [[nodiscard]] std::vector<Config> stored(const std::vector<Shape>& all) const {
    std::vector<Config> configs;
    for (const Shape& values : all) {
      Config& config = configs.emplace_back(Config{std::string(name_), {}});
      for (const auto& [name, member, use] : Typed::names()) {
        if (use != Use::optional || values.*member != 0) config.parameters.set(name, values.*member);
      }
    }
    return configs;
  }

  std::string_view name_;
  Typed blank_;
};

/// The compiled parameters as macros, with further ones.
template <typename Typed>
Settings macros_of(const Typed& values, Settings further = {}) {
  for (const auto& [name, member, use] : Typed::names()) {
    if (use == Use::compiled) further.set(name, values.*member);
  }
  return further;
}

/// Those that have a chance.
template <typename Typed, typename ProblemType>
std::vector<Typed> promising_among(std::vector<Typed> all, const Device& device, const ProblemType& p) {
  std::erase_if(all, [&](const Typed& each) { return !each.promising(device, p); });
  return all;
}

}  // namespace hone::kernels
