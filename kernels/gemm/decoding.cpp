// Describes decoding.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Decoding {
  int64_t group_size, lanes, lines, columns, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Decoding>, 5> names() {
    return {{{"GROUP_SIZE", &Decoding::group_size},
             {"LANES", &Decoding::lanes},
             {"LINES", &Decoding::lines},
             {"COLUMNS", &Decoding::columns},
             {"FILL", &Decoding::fill}}};
  }

  static bool applies(const Device& /*device*/, const Product& p) {
    return p.format() != nullptr && tokens(p) <= 2 * kMostColumns;
  }

  static std::vector<Choices<Decoding>> choices(const Device& device, const Product& p) {
    return {{&Decoding::group_size, group_size_parameter(device).values},
            {&Decoding::lanes,
             usual_group_size(device) < 4 ? std::vector<int64_t>{1} : std::vector<int64_t>{4, 8, 16, 32, 64, 128}},
            {&Decoding::lines, {1, 2, 4, 8}},
            {&Decoding::columns, up_to(2 * tokens(p) - 1, {1, 2, 4, 8})},
            {&Decoding::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !valid(device)) return std::nullopt;
    const Factor& slim = p.a.viewed ? p.b : p.a;
    const double share = p.view->bytes_per_line / static_cast<double>(std::max<int64_t>(p.k, 1) * p.stored_bytes());
    return schedule_tiles(
        device, p,
        {.name = "gemm_decoding",
         .sources = {sources::gemm_last_slice, sources::gemm_decoding},
         .macros = macros_of(
             *this, {{"PIECE", kPiece}, {"SLIM_VECTORS", slim.along_k && slim.starts_aligned(16 / p.stored_bytes())}}),
         .group_size = group_size,
         .work = {.m = p.a.viewed ? tile() : columns,
                  .n = p.a.viewed ? columns : tile(),
                  .depth = 2 * kPiece * lanes,
                  .arithmetic = device.is_cpu() ? &Machine::streamed_vectors : &Machine::fma_on_few_columns,
                  .loads = device.is_cpu() ? &Machine::streaming : &Machine::thin_vectors,
                  .item_m = lines,
                  .item_n = columns,
                  .scale = device.is_cpu() ? static_cast<double>(vector_width(device, p.precision)) : 1,
                  .overfetch = {p.a.viewed ? share : 1, p.a.viewed ? 1 : share},
                  .counters = 1},
         .fill = fill});
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    return valid(device) && columns < 2 * tokens(p) && 2 * columns >= tokens(p) && columns * lines <= 16 &&
           kPiece * lanes < p.k;
  }

  static std::vector<Decoding> guesses(const Device& device, const Product& p) {
    if (!applies(device, p) || tokens(p) > kMostColumns) return {};
    const auto side = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(tokens(p))));
    const int64_t items = std::min<int64_t>(usual_group_size(device), 128);
    // With several columns, each line keeps a piece as floats.
    const int64_t in_flight = (side == 1 ? 4 : 2) / (!device.is_cpu() && Traits(device).registers > 128 ? 1 : 2);
    return {
        {.group_size = items, .lanes = std::min<int64_t>(items, 16), .lines = in_flight, .columns = side, .fill = 4}};
  }

  static std::vector<Decoding> suggestions(const Device& device, const Product& p) {
    std::vector<Decoding> all;
    for (Decoding other : guesses(device, p)) {
      for (const int64_t along : {8, 32}) {
        other.lanes = along;
        all.push_back(other);
      }
    }
    return promising_among(all, device, p);
  }

 private:
  static constexpr int64_t kMostColumns = 8, kPiece = 16;

  static int64_t tokens(const Product& p) { return p.a.viewed ? p.n : p.m; }

  [[nodiscard]] int64_t tile() const { return group_size / lanes * lines; }
  [[nodiscard]] bool valid(const Device& device) const {
    return group_size_suits(device, group_size) && power_of_two_up_to(lanes, group_size) &&
           power_of_two_up_to(lines, 8) && within(columns, 1, kMostColumns) &&
           4 * lanes * (columns * tile() + 1) + 32 <= device.local_bytes;
  }
};

}  // namespace

const Kernel& decoding_kernel() {
  static const KernelOf<Decoding> kernel("decoding");
  return kernel;
}

}  // namespace hone::kernels::gemm
