#include "library/warming.hpp"

#include "kernels/catalogue.hpp"
#include "kernels/common/tensor_routine.hpp"
#include "kernels/steps/steps.hpp"
#include "library/submission.hpp"

namespace hone::blas {

void warm(Engine& engine, cl_command_queue queue, Precision precision) {
  const auto compile = [&](const Family& family, const Problem& problem) {
    Submission(engine, queue, precision).warm(family, problem);
  };
  for (const Family& family : kernels::catalogue()) {
    // Each of a transform's lengths has programs of its own.
    if (std::ranges::any_of(family.routine->fields(), &Field::compiled)) continue;
    // A network's layers are too unlike to be guessed at.
    if (family.name == "conv" || dynamic_cast<const kernels::TensorRoutine*>(family.routine) != nullptr) continue;
    // An odd size stands for operands that are not aligned.
    for (const int64_t size : {64, 255, 1024, 4096}) {
      for (const Problem& problem : family.routine->variants(precision, size)) compile(family, problem);
    }
  }
  // One right-hand side has a program of its own.
  for (const Family& step : kernels::steps::families()) {
    if (step.routine->precision_for(precision) != precision) continue;
    for (const int64_t size : {1, 2}) {
      for (const Problem& problem : step.routine->variants(precision, size)) compile(step, problem);
    }
  }
}

}  // namespace hone::blas
