// Writes butterflies as straight-line code, as OpenCL C cannot compute their constants while it compiles.
#include "kernels/fft/butterflies.hpp"

#include <numeric>

#include "core/text.hpp"
#include "kernels/fft/factors.hpp"
#include "kernels/fft/host.hpp"

namespace hone::kernels::fft {
namespace {

class ButterflyWriter {
 public:
  explicit ButterflyWriter(size_t radix) : text_(formatted("INLINE void butterfly_{}(value* v) {{\n", radix)) {
    Terms terms;
    for (size_t r = 0; r < radix; ++r) terms.push_back(named(formatted("v[{}].x", r), formatted("v[{}].y", r)));
    terms = transformed(terms);
    for (size_t r = 0; r < radix; ++r) text_ += formatted("  v[{}] = pair({}, {});\n", r, terms[r].x, terms[r].y);
    text_ += "}\n";
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// Expressions for the real and the imaginary part.
  struct Term {
    std::string x, y;
  };
  using Terms = std::vector<Term>;

  static std::string scaled(const std::string& part, double factor) { return formatted("{} * K({})", part, factor); }
  static Term times_minus_i(const Term& a) { return {a.y, formatted("(-{})", a.x)}; }

  Term named(const std::string& x, const std::string& y) {
    Term term{formatted("x{}", names_), formatted("y{}", names_)};
    ++names_;
    text_ += formatted("  const part {} = {}, {} = {};\n", term.x, x, term.y, y);
    return term;
  }
  Term sum(const Term& a, const Term& b) {
    return named(formatted("{} + {}", a.x, b.x), formatted("{} + {}", a.y, b.y));
  }
  Term difference(const Term& a, const Term& b) {
    return named(formatted("{} - {}", a.x, b.x), formatted("{} - {}", a.y, b.y));
  }

  Term twiddled(Term a, size_t exponent, size_t n) {
    if (4 * exponent % n == 0) {
      for (size_t quarter = 0; quarter < 4 * exponent / n; ++quarter) a = times_minus_i(a);
      return a;
    }
    const Number root = root_of_unity(static_cast<int64_t>(exponent), static_cast<int64_t>(n));
    return named(formatted("{} - {}", scaled(a.x, root.real()), scaled(a.y, root.imag())),
                 formatted("{} + {}", scaled(a.x, root.imag()), scaled(a.y, root.real())));
  }

  // Points j and n - j meet the same cosines and opposite sines, which saves three quarters of the products.
  Terms by_odd_prime(const Terms& in) {
    const size_t n = in.size();
    Terms out(n, in[0]);
    Terms sums(1);
    Terms differences(1);
    for (size_t j = 1; 2 * j < n; ++j) {
      out[0] = sum(out[0], sums.emplace_back(sum(in[j], in[n - j])));
      differences.push_back(difference(in[j], in[n - j]));
    }
    for (size_t k = 1; 2 * k < n; ++k) {
      Term even = in[0];
      Term odd;
      for (size_t j = 1; 2 * j < n; ++j) {
        const Number root = root_of_unity(static_cast<int64_t>(j * k), static_cast<int64_t>(n));
        even.x += " + " + scaled(sums[j].x, root.real());
        even.y += " + " + scaled(sums[j].y, root.real());
        odd.x += (j > 1 ? " + " : "") + scaled(differences[j].x, -root.imag());
        odd.y += (j > 1 ? " + " : "") + scaled(differences[j].y, -root.imag());
      }
      even = named(even.x, even.y);
      odd = times_minus_i(named(odd.x, odd.y));
      out[k] = sum(even, odd);
      out[n - k] = difference(even, odd);
    }
    return out;
  }

  // Cooley and Tukey's method; or, where the factors are coprime, Good and Thomas's, which needs no twiddles.
  Terms by_factors(const Terms& in, size_t first) {
    const size_t n = in.size();
    const size_t second = n / first;
    const bool coprime = std::gcd(first, second) == 1;
    std::vector<Terms> rows(first);
    for (size_t j = 0; j < second; ++j) {
      Terms column;
      for (size_t i = 0; i < first; ++i) column.push_back(in[(i * second + j * (coprime ? first : 1)) % n]);
      column = transformed(column);
      for (size_t k = 0; k < first; ++k) rows[k].push_back(twiddled(column[k], coprime ? 0 : j * k, n));
    }
    for (Terms& row : rows) row = transformed(row);
    Terms out;
    for (size_t k = 0; k < n; ++k) out.push_back(rows[k % first][coprime ? k % second : k / first]);
    return out;
  }

  Terms transformed(const Terms& in) {
    const size_t n = in.size();
    if (n == 1) return in;
    if (n == 2) return {sum(in[0], in[1]), difference(in[0], in[1])};
    const auto prime = static_cast<size_t>(smallest_factor(std::ssize(in)));
    if (prime == n) return by_odd_prime(in);
    size_t power = prime;
    while (n % (power * prime) == 0) power *= prime;
    return by_factors(in, power < n ? power : n > 4 && prime == 2 ? 4 : prime);
  }

  std::string text_;
  size_t names_ = 0;
};

}  // namespace

std::string_view butterfly_source(int64_t radix) {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> texts(1);
    while (std::ssize(texts) <= kMaxRadix) texts.push_back(ButterflyWriter(texts.size()).text());
    return texts;
  }();
  return all.at(static_cast<size_t>(radix));
}

}  // namespace hone::kernels::fft
