#include "kernels/fft/pass.hpp"

#include "kernels/common/options.hpp"
#include "kernels/fft/butterflies.hpp"
#include "kernels/fft/host.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::fft {
namespace {

using TableKey = std::span<const int64_t>;

// Entry r BEFORE + k is the twiddle of input r in a stage's butterflies k, k + BEFORE and so on.
std::vector<Number> stage_twiddles(TableKey radices) {
  std::vector<Number> twiddles = {1};
  for (const int64_t radix : radices) {
    const int64_t before = std::ssize(twiddles);
    for (int64_t i = before; i < before * radix; ++i)
      twiddles.push_back(root_of_unity(i / before * (i % before), before * radix));
  }
  return twiddles;
}

// For the key (n, s), with w the first nth root of unity: w^0 to w^(s-1), then w^0, w^s, w^2s and so on below w^n.
std::vector<Number> fine_and_coarse_roots(TableKey key) {
  std::vector<Number> roots;
  for (int64_t k = 0; k < key[1]; ++k) roots.push_back(root_of_unity(k, key[0]));
  for (int64_t k = 0; k < key[0]; k += key[1]) roots.push_back(root_of_unity(k, key[0]));
  return roots;
}

std::string_view macro_for(Form form) {
  switch (form) {
    case Form::real: return "AS_REAL";
    case Form::pairs: return "AS_PAIRS";
    case Form::half: return "AS_HALF";
    default: return "AS_COMPLEX";
  }
}

std::vector<Number> chirp_table(TableKey key) { return bluestein_chirp(key[0]); }
std::vector<Number> spectrum_table(TableKey key) { return bluestein_spectrum(key[0], key[1]); }

std::string_view stage_heading(size_t stage) {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> texts;
    for (int64_t i = 0; texts.size() < kMaxStages; ++i)
      texts.push_back(formatted("#define STAGE {}\n#define PREVIOUS_STAGE {}", i, i - 1));
    return texts;
  }();
  return all.at(stage);
}

// A constant step saves a GPU's kernel a product for each address.
int64_t compiled_step(const Place& place, size_t axis, const Tiling& tiling) {
  const int64_t step = place.strides.at(axis);
  return tiling.group_size > 1 && step <= 2 ? step : 0;
}

ProgramSource pass_program(Precision precision, const Pass& pass, const Tiling& tiling, size_t stages) {
  Settings macros = {{"LENGTH", pass.length},
                     {"SPLIT", pass.is_split()},
                     {"TILES_SLICES", pass.tiles_slices},
                     {"TWIDDLES", pass.done > 1},
                     {"IN_STEP", compiled_step(pass.from, pass.axis, tiling)},
                     {"OUT_STEP", compiled_step(pass.to, pass.axis, tiling)},
                     {"IN_ACROSS", pass.in_across && tiling.tile > 1},
                     {"OUT_ACROSS", pass.out_across && tiling.tile > 1},
                     {"CHIRPS_IN", pass.chirps_in},
                     {"CHIRPS_OUT", pass.chirps_out},
                     {"FILTER_STAGE", pass.filters ? std::ssize(tiling.radices) - 1 : -1},
                     {"TANGLES", pass.tangles},
                     {"SKIPS_SLICES", pass.skips_slices},
                     {"SKIPS_POINTS", pass.skips_points},
                     {"UNTANGLES", pass.untangles},
                     {"LAST_STAGE", static_cast<int64_t>(stages) - 1},
                     {"ITEMS", tiling.items},
                     {"TILE", tiling.tile},
                     {"LANES", tiling.lanes},
                     {"GROUP_SIZE", tiling.group_size},
                     {"STAGED_IN", tiling.staged_in},
                     {"STAGED_OUT", tiling.staged_out},
                     {"PAD_PERIOD", tiling.pad_period},
                     {"PITCH", tiling.pitch},
                     {"TILE_VALUES", tiling.tile_values}};
  macros.set("READS", macro_for(pass.from.form));
  macros.set("WRITES", macro_for(pass.to.form));
  ProgramSource program{
      {sources::common_types, sources::common_wide, sources::fft_values, sources::fft_access, sources::fft_staging},
      {}};
  int64_t before = 1;
  for (size_t stage = 0; stage < stages; ++stage) {
    const int64_t radix = tiling.radices[stage % tiling.radices.size()];
    if (before == pass.length) before = 1;
    add_stage(program, macros, {stage, radix, before}, sources::fft_stage);
    before *= radix;
  }
  program.parts.push_back(sources::fft_pass);
  program.options = build_options(precision, macros);
  return program;
}

std::string pass_detail(const Pass& pass, const Tiling& tiling) {
  return formatted("{}: {} = {}{}, {} a transform, {} a group", std::string_view("xyz").substr(pass.axis, 1),
                   pass.length, join(tiling.radices, "x"),
                   pass.padded_length != pass.axis_length ? formatted(" for Bluestein's {}", pass.padded_length) : "",
                   counted(static_cast<size_t>(tiling.items), "work-item"),
                   counted(static_cast<size_t>(tiling.tile * tiling.lanes), "transform"));
}

Argument table_in(Schedule& schedule, const Constants& wanted) {
  const int64_t index = std::ranges::find(schedule.constants, wanted) - schedule.constants.begin();
  if (index == std::ssize(schedule.constants)) schedule.constants.push_back(wanted);
  return Argument::constants(index);
}

}  // namespace

void add_stage(ProgramSource& program, Settings& macros, const Stage& stage, Source text) {
  macros.set(formatted("RADIX_{}", stage.index), stage.radix);
  macros.set(formatted("BEFORE_{}", stage.index), stage.before);
  if (const Source butterfly = butterfly_source(stage.radix); std::ranges::count(program.parts, butterfly) == 0)
    program.parts.push_back(butterfly);
  program.parts.insert(program.parts.end(), {stage_heading(stage.index), text});
}

Argument twiddle_table(Schedule& schedule, Precision precision, const Factors& radices) {
  return table_in(schedule, {stage_twiddles, radices, complex_of(precision)});
}

bool add_launch(Schedule& schedule, Precision precision, const Pass& pass, const Tiling& tiling) {
  const size_t stages = tiling.radices.size() * (pass.chirps_in && pass.chirps_out ? 2 : 1);
  const auto& levels = pass.levels;
  const int64_t lines = pass.skips_slices ? levels[0].count / 2 + 1 : levels[0].count;
  const int64_t groups =
      ceil_div(lines, tiling.tile * tiling.lanes) * levels[1].count * levels[2].count * levels[3].count;
  if (stages > kMaxStages || groups > INT32_MAX) return false;

  using A = Argument;
  const auto table = [&](decltype(Constants::compute) compute, std::vector<int64_t> key) {
    return table_in(schedule, {compute, std::move(key), complex_of(precision)});
  };
  // It also stands in for the tables that the pass does not read.
  const A twiddles = twiddle_table(schedule, precision, tiling.radices);
  const auto root_bits = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(pass.done * pass.length))) / 2;
  A roots = twiddles;
  if (pass.done > 1) roots = table(fine_and_coarse_roots, {pass.done * pass.length, int64_t{1} << root_bits});
  if (pass.tangles || pass.untangles) roots = table(fine_and_coarse_roots, {2 * pass.length, pass.points()});

  std::vector<A> arguments;
  for (const auto& [place, gap] : {std::pair{&pass.from, &Level::in_gap}, std::pair{&pass.to, &Level::out_gap}}) {
    arguments.insert(arguments.end(),
                     {place->buffer, place->offset, A::int64(place->start), A::int64(place->strides.at(pass.axis))});
    for (const Level& level : levels) arguments.push_back(A::int64(level.*gap));
  }
  for (const int64_t value :
       {levels[0].count, levels[1].count, levels[2].count, pass.axis_length, pass.done, root_bits})
    arguments.push_back(A::int32(value));
  arguments.insert(arguments.end(),
                   {A::int32(pass.conjugates_in ? -1 : 1), A::int32(pass.conjugates_out ? -1 : 1),
                    A::int32(pass.is_last ? 1 : 0), A::alpha(), twiddles, roots,
                    pass.chirps_in || pass.chirps_out ? table(chirp_table, {pass.axis_length}) : twiddles,
                    pass.filters ? table(spectrum_table, {pass.axis_length, pass.padded_length}) : twiddles});
  schedule.launches.push_back({pass_program(complex_of(precision), pass, tiling, stages), "fft_pass", groups,
                               tiling.group_size, std::move(arguments), pass_detail(pass, tiling)});
  return true;
}

}  // namespace hone::kernels::fft
