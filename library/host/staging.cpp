#include "library/host/staging.hpp"

#include "core/platform/parallel.hpp"

namespace hone::host {
namespace {

// One thread cannot copy as fast as the bus, and starting one costs as much as copying a tenth of this.
constexpr int64_t kBytesPerThread = int64_t{2} << 20U;
constexpr int64_t kAllocationStep = int64_t{64} << 10U;

}  // namespace

PackedBlock::PackedBlock(const Block& block)
    : block_(block),
      ld_(block.parameter.kind == Kind::matrix && block.footprint.rows >= kOffsetPeriod
              ? round_up(block.footprint.rows, kOffsetPeriod)
              : std::max<int64_t>(1, block.footprint.rows)) {}

// `copy` gets the host's address, the place among the packed bytes, and a length.
template <typename Copy>
void PackedBlock::for_each_line(int64_t first, int64_t count, const Copy& copy) const {
  const Footprint& shape = block_.footprint;
  const int64_t element = block_.element_bytes, pitch = ld_ * element;
  const bool is_whole = std::min(shape.above, shape.below) == Footprint::kAllDiagonals;
  const auto copy_share = [&](size_t share) {
    const int64_t begin = first + static_cast<int64_t>(share) * kBytesPerThread;
    const int64_t end = std::min(begin + kBytesPerThread, first + count);
    for (int64_t column = begin / pitch; column * pitch < end; ++column) {
      const int64_t top = std::max<int64_t>(0, column - shape.above),
                    bottom = std::min(shape.rows, column + shape.below + 1);
      const int64_t from = std::max(begin, column * pitch + (is_whole ? 0 : top) * element);
      const int64_t to = std::min(end, column * pitch + (is_whole ? shape.rows : bottom) * element);
      if (from < to) copy(block_.data + column * (shape.ld * element - pitch) + from, from, to - from);
    }
  };
  const auto shares = static_cast<size_t>(ceil_div(count, kBytesPerThread));
  try {
    if (shares > 1) return parallel_for(shares, copy_share);
  } catch (const std::exception&) {
    // No thread could be started. A result must still land whole, and copying twice does no harm.
  }
  for (size_t share = 0; share < shares; ++share) copy_share(share);
}

void PackedBlock::gather(int64_t first, int64_t count, std::byte* packed) const {
  for_each_line(first, count, [&](const std::byte* host, int64_t place, int64_t length) {
    std::memcpy(packed + (place - first), host, length);
  });
}

void PackedBlock::scatter(const std::byte* packed) const {
  for_each_line(0, bytes(),
                [&](std::byte* host, int64_t place, int64_t length) { std::memcpy(host, packed + place, length); });
}

Memory::Memory(const cl::CommandQueue& queue, Where where, int64_t bytes) : queue_(queue), bytes_(bytes) {
  const bool is_pinned = where == Where::pinned_on_host;
  cl_int status = CL_SUCCESS;
  buffer_ = cl::Buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE | (is_pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                       bytes, nullptr, &status);
  check(status, "allocate a buffer");
  if (!is_pinned) return;
  address_ = static_cast<std::byte*>(
      queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status));
  check(status, "map a buffer");
}

Memory::~Memory() {
  if (address_ != nullptr) queue_.enqueueUnmapMemObject(buffer_, address_);
}

std::shared_ptr<Memory> MemoryPool::take(int64_t bytes) {
  bytes = round_up(std::max<int64_t>(bytes, 1), kAllocationStep);
  const auto fitting = std::ranges::find_if(all_, [&](const std::shared_ptr<Memory>& each) {
    return each.use_count() == 1 && each->bytes() >= bytes && each->bytes() <= 2 * bytes;
  });
  if (fitting != all_.end()) {
    std::rotate(fitting, fitting + 1, all_.end());
    return all_.back();
  }
  trim();
  return all_.emplace_back(std::make_shared<Memory>(queue_, where_, bytes));
}

void MemoryPool::keep_idle(int64_t bytes) {
  for (size_t i = all_.size(); i-- > 0;) {
    if (all_[i].use_count() == 1 && (bytes -= all_[i]->bytes()) < 0)
      all_.erase(all_.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace hone::host
