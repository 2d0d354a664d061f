#include "bench/peer_transform.hpp"

#include "cli/command.hpp"
#include "hone/hone.hpp"

namespace hone::bench {

tuner::Timed checked_on_own_data(const Stage& stage, const workload::Item& item, std::string_view library,
                                 const Runnable& runnable) {
  const auto own = std::make_shared<tuner::Workbench>(stage.session, stage.device);
  const tuner::Verdict verdict =
      own->run_checked(item.routine(), item.problem, {}, runnable, tuner::Rigour::of_hone(item.problem.precision), 1e6)
          .verdict;
  // The test data is not Hermitian, and only Hone says what a backward real transform then gives.
  const Transform t(item);
  if (!verdict.fault.empty() && (library == "Hone" || !t.is_real || t.is_forward)) {
    cli::note(formatted("{} is wrong at {}: {}", library, item.tag(), verdict.fault));
    return {};
  }
  return [own, call = tuner::timed(stage.session, runnable, own->bind(item.routine(), item.problem))](size_t calls) {
    return call(calls);
  };
}

Peer hone_transform_peer(const Stage& stage) {
  return [stage](const workload::Item& item) -> tuner::Timed {
    namespace fft = kernels::fft;
    const Transform t(item);
    hone_fft_description description =
        (t.is_double ? fft_description<double>
                     : fft_description<float>)(t.is_forward ? FftDirection::forward : FftDirection::backward,
                                               t.row_major<size_t>(fft::kNx), t.from<size_t>(fft::kNx).back());
    description.real = t.is_real ? 1 : 0;
    description.in_place = t.in_place ? 1 : 0;
    for (const auto& [layout, field] :
         {std::pair{&description.input, fft::kInStrides}, std::pair{&description.output, fft::kOutStrides}}) {
      std::ranges::copy(t.row_major<size_t>(field), layout->strides);
      layout->distance = t.from<size_t>(field).back();
    }
    const auto plan = std::make_shared<FftPlan>();
    const auto succeed = [](Status status) {
      if (!status.ok()) throw Error(status.message());
    };
    succeed(plan->create(description, stage.session.queue()));
    return checked_on_own_data(stage, item, "Hone", [=](const Bindings& bindings) {
      succeed(plan->execute({bindings.operands[0].buffer, t.from<size_t>(fft::kInOffset)[0]},
                            {bindings.operands[t.in_place ? 0 : 1].buffer, t.from<size_t>(fft::kInOffset)[1]},
                            stage.session.queue()));
    });
  };
}

}  // namespace hone::bench
