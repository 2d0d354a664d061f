// The C API's lookup for a user's own kernel.
#include <shared_mutex>
#include "database/folder_index.hpp"
#include "database/spec_references.hpp"
#include "kernels/spec/family.hpp"
#include "kernels/spec/invocation.hpp"
#include "kernels/spec/reading/sources.hpp"
#include "library/api.hpp"
#include "library/arguments.hpp"
#include "library/tuning_job.hpp"
#include "runtime/opencl/devices.hpp"

struct hone_spec_s {
  std::shared_ptr<const hone::spec::Spec> spec;
  hone::Family family;
  const char* source;
  hone::UserDatabase database;
  /// Tuning replaces the selector while other threads may look up.
  std::shared_mutex mutex = {};
  hone::Selector selector = hone::Selector();
};

namespace hone::blas {
namespace {

static_assert(sizeof hone_tuned::options > spec::kMaxOptionBytes &&
              std::extent_v<decltype(hone_tuned::launches)> >= spec::kMaxLaunches &&
              std::extent_v<decltype(hone_tuned::parameters)> >= spec::kMaxParameters &&
              std::extent_v<decltype(hone_tuned::arguments)> >= spec::kMaxArguments);

void read_results(hone_spec_s& opened) {
  const Database stored = opened.database.results_of(opened.spec->name, opened.spec->precision());
  Selector selector;
  try {
    selector.lay_over({&opened.family, 1}, spec::References(opened.spec, opened.family).valid_part(stored),
                      utf8(opened.database.folder));
  } catch (const Error& failure) {
    throw BadDatabase(failure.what());
  }
  const std::lock_guard lock(opened.mutex);
  opened.selector = std::move(selector);
}

hone_spec opened_spec(const Path& file, spec::Texts texts, const char* database) {
  const auto read = std::make_shared<const spec::Spec>(spec::read_spec(file, std::move(texts)));
  if (read->language != spec::Language::opencl)
    refuse("{} is no OpenCL kernel. Look it up through the header of hone emit --spec", utf8(file));
  std::unique_ptr<hone_spec_s> opened(new hone_spec_s{
      read, spec::family_of(read), read->tuned.source.c_str(),
      database != nullptr ? UserDatabase{path_from_utf8(database), "hone_spec_open"} : process_database()});
  read_results(*opened);
  return opened.release();
}

Problem problem_with(const hone_spec_s& opened, std::span<const size_t> sizes) {
  const spec::Spec& described = *opened.spec;
  if (sizes.size() > described.sizes.size())
    refuse("{} has {}, not {}", described.name, counted(described.sizes.size(), "size"), sizes.size());
  Problem problem = opened.family.routine->blank(described.precision());
  for (size_t i = 0; i < sizes.size(); ++i) problem[i] = checked_size(sizes[i], described.sizes[i].name);
  return opened.family.routine->completed(problem);
}

hone_tuned tuned_for(hone_spec_s& opened, const Device& device, const Problem& problem) {
  const spec::Spec& described = *opened.spec;
  if (!device.supports(problem.precision))
    throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("{} does not support double", label(device.identity)));
  const std::shared_lock lock(opened.mutex);
  const Choice choice = opened.selector.choose(opened.family, device, problem);
  const Point point = spec::point_of(described, choice.config).value();
  const spec::Invocation invocation = spec::allowed_invocation(described, point, problem).value();

  hone_tuned tuned{1, &opened.source};
  std::ranges::copy(invocation.options, std::begin(tuned.options));
  std::ranges::copy(invocation.arguments, std::begin(tuned.arguments));
  for (size_t i = 0; i < point.size(); ++i) tuned.parameters[i] = described.parameters[i].number_at(point[i]);
  for (const Launch& launch : choice.schedule.launches) {
    hone_launch& filled = tuned.launches[tuned.launch_count++];
    filled = {launch.kernel.data(), static_cast<cl_uint>(launch.dimensions())};
    for (size_t i = 0; i < launch.groups.along.size(); ++i) {
      filled.local[i] = launch.group_size.along.at(i);
      filled.global[i] = filled.local[i] * launch.groups.along.at(i);
    }
  }
  tuned.is_tuned = choice.size_match != SizeMatch::fallback ? 1 : 0;
  return tuned;
}

}  // namespace
}  // namespace hone::blas

hone_status hone_spec_open(const char* file, const char* database, hone_spec* spec) {
  return hone::guarded([&] {
    if (spec != nullptr) *spec = nullptr;
    if (file == nullptr || spec == nullptr) hone::blas::refuse("the file or the place for the spec is NULL");
    *spec = hone::blas::opened_spec(hone::path_from_utf8(file), {}, database);
  });
}

hone_status hone_spec_open_texts(const hone_text* texts, size_t count, const char* database, hone_spec* spec) {
  return hone::guarded([&] {
    if (spec != nullptr) *spec = nullptr;
    if (texts == nullptr || count == 0 || spec == nullptr)
      hone::blas::refuse("there is no text, or no place for the spec");
    const auto key_of = [](const hone_text& text) { return hone::path_from_utf8(text.name).lexically_normal(); };
    hone::spec::Texts all;
    for (const hone_text& text : std::span(texts, count)) {
      if (text.name == nullptr || text.text == nullptr) hone::blas::refuse("a text or its name is NULL");
      all[hone::utf8(key_of(text))] = hone::spec::plain_lines(text.text);
    }
    *spec = hone::blas::opened_spec(key_of(*texts), std::move(all), database);
  });
}

hone_status hone_spec_tune(hone_spec spec, cl_device_id device, const size_t* sizes, size_t size_count,
                           size_t problem_count, const hone_tuning* options, hone_gain* gain) {
  using namespace hone;
  return guarded([&] {
    if (spec == nullptr || device == nullptr || problem_count == 0 || (sizes == nullptr && size_count > 0))
      blas::refuse("the spec, the device or the sizes are NULL, or there is no problem");
    const Device described = describe(cl::Device(device, true));
    CallTally tally;
    for (size_t i = 0; i < problem_count; ++i) {
      CallTally::Count* count =
          tally.count_of(described, spec->family, blas::problem_with(*spec, {sizes + i * size_count, size_count}));
      if (count == nullptr) blas::refuse("there are too many problems");
      tally.add_call(*count);
    }
    const Json briefing = {{"file", utf8(spec->spec->file)}, {"texts", spec->spec->texts}};
    if (run_tuning_job({{"records", tally.records(described)}, {"spec", briefing}}, spec->database, options, gain))
      blas::read_results(*spec);
  });
}

hone_status hone_spec_lookup(hone_spec spec, cl_device_id device, const size_t* sizes, size_t size_count,
                             hone_tuned* tuned) {
  return hone::guarded([&] {
    if (spec == nullptr || device == nullptr || tuned == nullptr || (sizes == nullptr && size_count > 0))
      hone::blas::refuse("the spec, the device, the sizes or the place for the result is NULL");
    *tuned = hone::blas::tuned_for(*spec, hone::describe(cl::Device(device, true)),
                                   hone::blas::problem_with(*spec, {sizes, size_count}));
  });
}

hone_status hone_spec_argument(hone_spec spec, size_t index, const void** bytes, size_t* size) {
  return hone::guarded([&] {
    if (spec == nullptr || bytes == nullptr || size == nullptr)
      hone::blas::refuse("the spec or a place for the result is NULL");
    const auto& arguments = spec->spec->arguments;
    if (index >= arguments.size() || arguments[index].literal.empty())
      hone::blas::refuse("argument {} is not one whose bytes the spec gives", index);
    *bytes = arguments[index].literal.data();
    *size = arguments[index].literal.size();
  });
}

void hone_spec_close(hone_spec spec) { const std::unique_ptr<hone_spec_s> closed(spec); }
