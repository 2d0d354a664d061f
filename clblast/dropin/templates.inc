/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
template <typename T>
StatusCode Axpy(size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset,
      size_t y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::axpy<Own>(n, scalar(alpha), x, y, *queue, event); });
}
template decltype(Axpy<cl_half>) Axpy<cl_half>;
template decltype(Axpy<float>) Axpy<float>;
template decltype(Axpy<double>) Axpy<double>;
template decltype(Axpy<std::complex<float>>) Axpy<std::complex<float>>;
template decltype(Axpy<std::complex<double>>) Axpy<std::complex<double>>;

template <typename T>
StatusCode Scal(size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue, cl_event*
      event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .then(queue, [&] { return served::scal<Own>(n, scalar(alpha), x, *queue, event); });
}
template decltype(Scal<cl_half>) Scal<cl_half>;
template decltype(Scal<float>) Scal<float>;
template decltype(Scal<double>) Scal<double>;
template decltype(Scal<std::complex<float>>) Scal<std::complex<float>>;
template decltype(Scal<std::complex<double>>) Scal<std::complex<double>>;

template <typename T>
StatusCode Copy(size_t n, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset, size_t
      y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::copy<Own>(n, x, y, *queue, event); });
}
template decltype(Copy<cl_half>) Copy<cl_half>;
template decltype(Copy<float>) Copy<float>;
template decltype(Copy<double>) Copy<double>;
template decltype(Copy<std::complex<float>>) Copy<std::complex<float>>;
template decltype(Copy<std::complex<double>>) Copy<std::complex<double>>;

template <typename T>
StatusCode Swap(size_t n, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset, size_t
      y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::swap<Own>(n, x, y, *queue, event); });
}
template decltype(Swap<cl_half>) Swap<cl_half>;
template decltype(Swap<float>) Swap<float>;
template decltype(Swap<double>) Swap<double>;
template decltype(Swap<std::complex<float>>) Swap<std::complex<float>>;
template decltype(Swap<std::complex<double>>) Swap<std::complex<double>>;

template <typename T>
StatusCode Dot(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::dot<Own>(n, x, y, result, *queue, event); });
}
template decltype(Dot<cl_half>) Dot<cl_half>;
template decltype(Dot<float>) Dot<float>;
template decltype(Dot<double>) Dot<double>;
template <typename T>
StatusCode Dotu(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::dot<Own>(n, x, y, result, *queue, event); });
}
template decltype(Dotu<std::complex<float>>) Dotu<std::complex<float>>;
template decltype(Dotu<std::complex<double>>) Dotu<std::complex<double>>;

template <typename T>
StatusCode Dotc(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::dotc<Own>(n, x, y, result, *queue, event); });
}
template decltype(Dotc<std::complex<float>>) Dotc<std::complex<float>>;
template decltype(Dotc<std::complex<double>>) Dotc<std::complex<double>>;

template <typename T>
StatusCode Nrm2(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::nrm2<Own>(n, x, result, *queue, event); });
}
template decltype(Nrm2<cl_half>) Nrm2<cl_half>;
template decltype(Nrm2<float>) Nrm2<float>;
template decltype(Nrm2<double>) Nrm2<double>;
template decltype(Nrm2<std::complex<float>>) Nrm2<std::complex<float>>;
template decltype(Nrm2<std::complex<double>>) Nrm2<std::complex<double>>;

template <typename T>
StatusCode Asum(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::asum<Own>(n, x, result, *queue, event); });
}
template decltype(Asum<cl_half>) Asum<cl_half>;
template decltype(Asum<float>) Asum<float>;
template decltype(Asum<double>) Asum<double>;
template decltype(Asum<std::complex<float>>) Asum<std::complex<float>>;
template decltype(Asum<std::complex<double>>) Asum<std::complex<double>>;

template <typename T>
StatusCode Amax(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .index(result)
      .then(queue, [&] { return served::iamax<Own>(n, x, result, *queue, event); });
}
template decltype(Amax<cl_half>) Amax<cl_half>;
template decltype(Amax<float>) Amax<float>;
template decltype(Amax<double>) Amax<double>;
template decltype(Amax<std::complex<float>>) Amax<std::complex<float>>;
template decltype(Amax<std::complex<double>>) Amax<std::complex<double>>;

template <typename T>
StatusCode Amin(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .index(result)
      .then(queue, [&] { return served::iamin<Own>(n, x, result, *queue, event); });
}
template decltype(Amin<cl_half>) Amin<cl_half>;
template decltype(Amin<float>) Amin<float>;
template decltype(Amin<double>) Amin<double>;
template decltype(Amin<std::complex<float>>) Amin<std::complex<float>>;
template decltype(Amin<std::complex<double>>) Amin<std::complex<double>>;

template <typename T>
StatusCode Max(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .index(result)
      .then(queue, [&] { return served::imax<Own>(n, x, result, *queue, event); });
}
template decltype(Max<cl_half>) Max<cl_half>;
template decltype(Max<float>) Max<float>;
template decltype(Max<double>) Max<double>;
template decltype(Max<std::complex<float>>) Max<std::complex<float>>;
template decltype(Max<std::complex<double>>) Max<std::complex<double>>;

template <typename T>
StatusCode Min(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .index(result)
      .then(queue, [&] { return served::imin<Own>(n, x, result, *queue, event); });
}
template decltype(Min<cl_half>) Min<cl_half>;
template decltype(Min<float>) Min<float>;
template decltype(Min<double>) Min<double>;
template decltype(Min<std::complex<float>>) Min<std::complex<float>>;
template decltype(Min<std::complex<double>>) Min<std::complex<double>>;

template <typename T>
StatusCode Sum(size_t n, cl_mem result_buffer, size_t result_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kScalar, 1, result)
      .then(queue, [&] { return served::sum<Own>(n, x, result, *queue, event); });
}
template decltype(Sum<cl_half>) Sum<cl_half>;
template decltype(Sum<float>) Sum<float>;
template decltype(Sum<double>) Sum<double>;
template decltype(Sum<std::complex<float>>) Sum<std::complex<float>>;
template decltype(Sum<std::complex<double>>) Sum<std::complex<double>>;

template <typename T>
StatusCode Had(size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset,
      size_t y_inc, T beta, cl_mem z_buffer, size_t z_offset, size_t z_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto z = vector_of(n, z_buffer, z_offset, z_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .operand(kY, n, z)
      .then(queue, [&] { return served::had<Own>(n, scalar(alpha), x, y, scalar(beta), z, *queue, event); });
}
template decltype(Had<cl_half>) Had<cl_half>;
template decltype(Had<float>) Had<float>;
template decltype(Had<double>) Had<double>;
template decltype(Had<std::complex<float>>) Had<std::complex<float>>;
template decltype(Had<std::complex<double>>) Had<std::complex<double>>;

template <typename T>
StatusCode AxpyBatched(size_t n, const T* alphas, cl_mem x_buffer, const size_t* x_offsets, size_t x_inc, cl_mem
      y_buffer, const size_t* y_offsets, size_t y_inc, size_t batch, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const auto x = Vectors(n, x_buffer, x_offsets, x_inc, batch);
  const auto y = Vectors(n, y_buffer, y_offsets, y_inc, batch);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::axpy_batched<Own>(n, scalars(alphas, batch).data(), x, y, batch, *queue, event);
      });
}
template decltype(AxpyBatched<cl_half>) AxpyBatched<cl_half>;
template decltype(AxpyBatched<float>) AxpyBatched<float>;
template decltype(AxpyBatched<double>) AxpyBatched<double>;
template decltype(AxpyBatched<std::complex<float>>) AxpyBatched<std::complex<float>>;
template decltype(AxpyBatched<std::complex<double>>) AxpyBatched<std::complex<double>>;

template <typename T>
StatusCode Rot(size_t n, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      T cosine, T sine, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::rot<Own>(n, x, y, cosine, sine, *queue, event); });
}
template decltype(Rot<float>) Rot<float>;
template decltype(Rot<double>) Rot<double>;

template <typename T>
StatusCode Rotg(cl_mem a_buffer, size_t a_offset, cl_mem b_buffer, size_t b_offset, cl_mem c_buffer, size_t c_offset,
      cl_mem s_buffer, size_t s_offset, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::ArrayView(a_buffer, a_offset);
  const auto b = hone::ArrayView(b_buffer, b_offset);
  const auto c = hone::ArrayView(c_buffer, c_offset);
  const auto s = hone::ArrayView(s_buffer, s_offset);
  return Checks(sizeof(Own), {})
      .operand(kScalar, 1, a)
      .operand(kScalar, 1, b)
      .operand(kScalar, 1, c)
      .operand(kScalar, 1, s)
      .then(queue, [&] { return served::rotg<Own>(a, b, c, s, *queue, event); });
}
template decltype(Rotg<float>) Rotg<float>;
template decltype(Rotg<double>) Rotg<double>;

template <typename T>
StatusCode Rotm(size_t n, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem y_buffer, size_t y_offset, size_t
      y_inc, cl_mem rotation_buffer, size_t rotation_offset, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto rotation = hone::ArrayView(rotation_buffer, rotation_offset);
  return Checks(sizeof(Own), {n})
      .operand(kX, n, x)
      .operand(kY, n, y)
      .operand(kScalar, 5, rotation)
      .then(queue, [&] { return served::rotm<Own>(n, x, y, rotation, *queue, event); });
}
template decltype(Rotm<float>) Rotm<float>;
template decltype(Rotm<double>) Rotm<double>;

template <typename T>
StatusCode Rotmg(cl_mem d1_buffer, size_t d1_offset, cl_mem d2_buffer, size_t d2_offset, cl_mem x1_buffer, size_t
      x1_offset, cl_mem y1_buffer, size_t y1_offset, cl_mem rotation_buffer, size_t rotation_offset, cl_command_queue*
      queue, cl_event* event) {
  using Own = Element<T>;
  const auto d1 = hone::ArrayView(d1_buffer, d1_offset);
  const auto d2 = hone::ArrayView(d2_buffer, d2_offset);
  const auto x1 = hone::ArrayView(x1_buffer, x1_offset);
  const auto y1 = hone::ArrayView(y1_buffer, y1_offset);
  const auto rotation = hone::ArrayView(rotation_buffer, rotation_offset);
  return Checks(sizeof(Own), {})
      .operand(kScalar, 1, d1)
      .operand(kScalar, 1, d2)
      .operand(kScalar, 1, x1)
      .operand(kScalar, 1, y1)
      .operand(kScalar, 5, rotation)
      .then(queue, [&] { return served::rotmg<Own>(d1, d2, x1, y1, rotation, *queue, event); });
}
template decltype(Rotmg<float>) Rotmg<float>;
template decltype(Rotmg<double>) Rotmg<double>;

template <typename T>
StatusCode Gemv(Layout layout, Transpose transa, size_t m, size_t n, T alpha, cl_mem a_buffer, size_t a_offset, size_t
      a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(columns(m, n, transa), x_buffer, x_offset, x_inc);
  const auto y = vector_of(rows(m, n, transa), y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, matrix(m, n), a)
      .operand(kX, columns(m, n, transa), x)
      .operand(kY, rows(m, n, transa), y)
      .then(queue, [&] { return served::gemv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), m, n, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Gemv<cl_half>) Gemv<cl_half>;
template decltype(Gemv<float>) Gemv<float>;
template decltype(Gemv<double>) Gemv<double>;
template decltype(Gemv<std::complex<float>>) Gemv<std::complex<float>>;
template decltype(Gemv<std::complex<double>>) Gemv<std::complex<double>>;

template <typename T>
StatusCode Ger(Layout layout, size_t m, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem
      y_buffer, size_t y_offset, size_t y_inc, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(m, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, matrix(m, n), a)
      .operand(kX, m, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::ger<Own>(static_cast<hone::Layout>(layout), m, n, scalar(alpha), x, y, a,
      *queue, event); });
}
template decltype(Ger<cl_half>) Ger<cl_half>;
template decltype(Ger<float>) Ger<float>;
template decltype(Ger<double>) Ger<double>;
template <typename T>
StatusCode Geru(Layout layout, size_t m, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem
      y_buffer, size_t y_offset, size_t y_inc, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(m, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, matrix(m, n), a)
      .operand(kX, m, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::ger<Own>(static_cast<hone::Layout>(layout), m, n, scalar(alpha), x, y, a,
      *queue, event); });
}
template decltype(Geru<std::complex<float>>) Geru<std::complex<float>>;
template decltype(Geru<std::complex<double>>) Geru<std::complex<double>>;

template <typename T>
StatusCode Gerc(Layout layout, size_t m, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_mem
      y_buffer, size_t y_offset, size_t y_inc, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(m, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, matrix(m, n), a)
      .operand(kX, m, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::gerc<Own>(static_cast<hone::Layout>(layout), m, n, scalar(alpha), x, y, a,
      *queue, event); });
}
template decltype(Gerc<std::complex<float>>) Gerc<std::complex<float>>;
template decltype(Gerc<std::complex<double>>) Gerc<std::complex<double>>;

template <typename T>
StatusCode Trsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::trsv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, a, x, *queue, event); });
}
template decltype(Trsv<cl_half>) Trsv<cl_half>;
template decltype(Trsv<float>) Trsv<float>;
template decltype(Trsv<double>) Trsv<double>;
template decltype(Trsv<std::complex<float>>) Trsv<std::complex<float>>;
template decltype(Trsv<std::complex<double>>) Trsv<std::complex<double>>;

template <typename T>
StatusCode Gbmv(Layout layout, Transpose transa, size_t m, size_t n, size_t kl, size_t ku, T alpha, cl_mem a_buffer,
      size_t a_offset, size_t a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t
      y_offset, size_t y_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(columns(m, n, transa), x_buffer, x_offset, x_inc);
  const auto y = vector_of(rows(m, n, transa), y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, band(kl + ku + 1, lines(layout, m, n)), a)
      .operand(kX, columns(m, n, transa), x)
      .operand(kY, rows(m, n, transa), y)
      .then(queue, [&] { return served::gbmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), m, n, kl, ku, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Gbmv<cl_half>) Gbmv<cl_half>;
template decltype(Gbmv<float>) Gbmv<float>;
template decltype(Gbmv<double>) Gbmv<double>;
template decltype(Gbmv<std::complex<float>>) Gbmv<std::complex<float>>;
template decltype(Gbmv<std::complex<double>>) Gbmv<std::complex<double>>;

template <typename T>
StatusCode Symv(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
      cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::symv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Symv<cl_half>) Symv<cl_half>;
template decltype(Symv<float>) Symv<float>;
template decltype(Symv<double>) Symv<double>;

template <typename T>
StatusCode Sbmv(Layout layout, Triangle triangle, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t a_offset, size_t
      a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, band(k + 1, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::sbmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, k, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Sbmv<cl_half>) Sbmv<cl_half>;
template decltype(Sbmv<float>) Sbmv<float>;
template decltype(Sbmv<double>) Sbmv<double>;

template <typename T>
StatusCode Spmv(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem ap_buffer, size_t ap_offset, cl_mem
      x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_command_queue*
      queue, cl_event* event) {
  using Own = Element<T>;
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::spmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), ap, x, scalar(beta), y, *queue, event); });
}
template decltype(Spmv<cl_half>) Spmv<cl_half>;
template decltype(Spmv<float>) Spmv<float>;
template decltype(Spmv<double>) Spmv<double>;

template <typename T>
StatusCode Hemv(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
      cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::hemv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Hemv<std::complex<float>>) Hemv<std::complex<float>>;
template decltype(Hemv<std::complex<double>>) Hemv<std::complex<double>>;

template <typename T>
StatusCode Hbmv(Layout layout, Triangle triangle, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t a_offset, size_t
      a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, band(k + 1, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::hbmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, k, scalar(alpha), a, x, scalar(beta), y, *queue, event); });
}
template decltype(Hbmv<std::complex<float>>) Hbmv<std::complex<float>>;
template decltype(Hbmv<std::complex<double>>) Hbmv<std::complex<double>>;

template <typename T>
StatusCode Hpmv(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem ap_buffer, size_t ap_offset, cl_mem
      x_buffer, size_t x_offset, size_t x_inc, T beta, cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_command_queue*
      queue, cl_event* event) {
  using Own = Element<T>;
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::hpmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), ap, x, scalar(beta), y, *queue, event); });
}
template decltype(Hpmv<std::complex<float>>) Hpmv<std::complex<float>>;
template decltype(Hpmv<std::complex<double>>) Hpmv<std::complex<double>>;

template <typename T>
StatusCode Trmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::trmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, a, x, *queue, event); });
}
template decltype(Trmv<cl_half>) Trmv<cl_half>;
template decltype(Trmv<float>) Trmv<float>;
template decltype(Trmv<double>) Trmv<double>;
template decltype(Trmv<std::complex<float>>) Trmv<std::complex<float>>;
template decltype(Trmv<std::complex<double>>) Trmv<std::complex<double>>;

template <typename T>
StatusCode Tbmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, size_t k, cl_mem
      a_buffer, size_t a_offset, size_t a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, band(k + 1, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::tbmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, k, a, x, *queue, event); });
}
template decltype(Tbmv<cl_half>) Tbmv<cl_half>;
template decltype(Tbmv<float>) Tbmv<float>;
template decltype(Tbmv<double>) Tbmv<double>;
template decltype(Tbmv<std::complex<float>>) Tbmv<std::complex<float>>;
template decltype(Tbmv<std::complex<double>>) Tbmv<std::complex<double>>;

template <typename T>
StatusCode Tpmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, cl_mem ap_buffer,
      size_t ap_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .then(queue, [&] { return served::tpmv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, ap, x, *queue, event); });
}
template decltype(Tpmv<cl_half>) Tpmv<cl_half>;
template decltype(Tpmv<float>) Tpmv<float>;
template decltype(Tpmv<double>) Tpmv<double>;
template decltype(Tpmv<std::complex<float>>) Tpmv<std::complex<float>>;
template decltype(Tpmv<std::complex<double>>) Tpmv<std::complex<double>>;

template <typename T>
StatusCode Tbsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, size_t k, cl_mem
      a_buffer, size_t a_offset, size_t a_ld, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, band(k + 1, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::tbsv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, k, a, x, *queue, event); });
}
template decltype(Tbsv<cl_half>) Tbsv<cl_half>;
template decltype(Tbsv<float>) Tbsv<float>;
template decltype(Tbsv<double>) Tbsv<double>;
template decltype(Tbsv<std::complex<float>>) Tbsv<std::complex<float>>;
template decltype(Tbsv<std::complex<double>>) Tbsv<std::complex<double>>;

template <typename T>
StatusCode Tpsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, cl_mem ap_buffer,
      size_t ap_offset, cl_mem x_buffer, size_t x_offset, size_t x_inc, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .then(queue, [&] { return served::tpsv<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), n, ap, x, *queue, event); });
}
template decltype(Tpsv<cl_half>) Tpsv<cl_half>;
template decltype(Tpsv<float>) Tpsv<float>;
template decltype(Tpsv<double>) Tpsv<double>;
template decltype(Tpsv<std::complex<float>>) Tpsv<std::complex<float>>;
template decltype(Tpsv<std::complex<double>>) Tpsv<std::complex<double>>;

template <typename T>
StatusCode Syr(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::syr<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, a, *queue, event); });
}
template decltype(Syr<cl_half>) Syr<cl_half>;
template decltype(Syr<float>) Syr<float>;
template decltype(Syr<double>) Syr<double>;

template <typename T>
StatusCode Spr(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem ap_buffer, size_t ap_offset, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .then(queue, [&] { return served::spr<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, ap, *queue, event); });
}
template decltype(Spr<cl_half>) Spr<cl_half>;
template decltype(Spr<float>) Spr<float>;
template decltype(Spr<double>) Spr<double>;

template <typename T>
StatusCode Syr2(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue*
      queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::syr2<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, y, a, *queue, event); });
}
template decltype(Syr2<cl_half>) Syr2<cl_half>;
template decltype(Syr2<float>) Syr2<float>;
template decltype(Syr2<double>) Syr2<double>;

template <typename T>
StatusCode Spr2(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_mem ap_buffer, size_t ap_offset, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::spr2<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, y, ap, *queue, event); });
}
template decltype(Spr2<cl_half>) Spr2<cl_half>;
template decltype(Spr2<float>) Spr2<float>;
template decltype(Spr2<double>) Spr2<double>;

template <typename T>
StatusCode Her(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue* queue, cl_event* event) {
  using Own = std::complex<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .then(queue, [&] { return served::her<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, alpha, x, a, *queue, event); });
}
template decltype(Her<float>) Her<float>;
template decltype(Her<double>) Her<double>;

template <typename T>
StatusCode Hpr(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem ap_buffer, size_t ap_offset, cl_command_queue* queue, cl_event* event) {
  using Own = std::complex<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .then(queue, [&] { return served::hpr<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, alpha, x, ap, *queue, event); });
}
template decltype(Hpr<float>) Hpr<float>;
template decltype(Hpr<double>) Hpr<double>;

template <typename T>
StatusCode Her2(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_command_queue*
      queue, cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, matrix(n, n), a)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::her2<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, y, a, *queue, event); });
}
template decltype(Her2<std::complex<float>>) Her2<std::complex<float>>;
template decltype(Her2<std::complex<double>>) Her2<std::complex<double>>;

template <typename T>
StatusCode Hpr2(Layout layout, Triangle triangle, size_t n, T alpha, cl_mem x_buffer, size_t x_offset, size_t x_inc,
      cl_mem y_buffer, size_t y_offset, size_t y_inc, cl_mem ap_buffer, size_t ap_offset, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto x = vector_of(n, x_buffer, x_offset, x_inc);
  const auto y = vector_of(n, y_buffer, y_offset, y_inc);
  const auto ap = hone::ArrayView(ap_buffer, ap_offset);
  return Checks(sizeof(Own), {n}, layout)
      .operand(kA, packed(n), ap)
      .operand(kX, n, x)
      .operand(kY, n, y)
      .then(queue, [&] { return served::hpr2<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), n, scalar(alpha), x, y, ap, *queue, event); });
}
template decltype(Hpr2<std::complex<float>>) Hpr2<std::complex<float>>;
template decltype(Hpr2<std::complex<double>>) Hpr2<std::complex<double>>;

template <typename T>
StatusCode Omatcopy(Layout layout, Transpose transa, size_t m, size_t n, T alpha, cl_mem a_buffer, size_t a_offset,
      size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, matrix(m, n), a)
      .operand(kB, matrix(m, n, transa), b)
      .then(queue, [&] { return served::omatcopy<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), m, n, scalar(alpha), a, b, *queue, event); });
}
template decltype(Omatcopy<cl_half>) Omatcopy<cl_half>;
template decltype(Omatcopy<float>) Omatcopy<float>;
template decltype(Omatcopy<double>) Omatcopy<double>;
template decltype(Omatcopy<std::complex<float>>) Omatcopy<std::complex<float>>;
template decltype(Omatcopy<std::complex<double>>) Omatcopy<std::complex<double>>;

template <typename T>
StatusCode Gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha, cl_mem
      a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, T beta, cl_mem c_buffer,
      size_t c_offset, size_t c_ld, cl_command_queue* queue, cl_event* event, cl_mem /*temp_buffer*/) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {m, n, k}, layout)
      .operand(kA, matrix(m, k, transa), a)
      .operand(kB, matrix(k, n, transb), b)
      .operand(kC, matrix(m, n), c)
      .then(queue, [&] { return served::gemm<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), static_cast<hone::Transpose>(transb), m, n, k, scalar(alpha), a, b,
      scalar(beta), c, *queue, event); });
}
template decltype(Gemm<cl_half>) Gemm<cl_half>;
template decltype(Gemm<float>) Gemm<float>;
template decltype(Gemm<double>) Gemm<double>;
template decltype(Gemm<std::complex<float>>) Gemm<std::complex<float>>;
template decltype(Gemm<std::complex<double>>) Gemm<std::complex<double>>;

template <typename T>
StatusCode GemmStridedBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha,
      cl_mem a_buffer, size_t a_offset, size_t a_ld, size_t a_stride, cl_mem b_buffer, size_t b_offset, size_t b_ld,
      size_t b_stride, T beta, cl_mem c_buffer, size_t c_offset, size_t c_ld, size_t c_stride, size_t batch,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset, a_stride);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset, b_stride);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset, c_stride);
  return Checks(sizeof(Own), {m, n, k}, layout)
      .operand(kA, matrix(m, k, transa), a, batch)
      .operand(kB, matrix(k, n, transb), b, batch)
      .operand(kC, matrix(m, n), c, batch)
      .then(queue, [&] { return served::gemm_strided_batched<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), static_cast<hone::Transpose>(transb), m, n, k, scalar(alpha), a, b,
      scalar(beta), c, batch, *queue, event); });
}
template decltype(GemmStridedBatched<cl_half>) GemmStridedBatched<cl_half>;
template decltype(GemmStridedBatched<float>) GemmStridedBatched<float>;
template decltype(GemmStridedBatched<double>) GemmStridedBatched<double>;
template decltype(GemmStridedBatched<std::complex<float>>) GemmStridedBatched<std::complex<float>>;
template decltype(GemmStridedBatched<std::complex<double>>) GemmStridedBatched<std::complex<double>>;

template <typename T>
StatusCode GemmBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, const T* alphas,
      cl_mem a_buffer, const size_t* a_offsets, size_t a_ld, cl_mem b_buffer, const size_t* b_offsets, size_t b_ld,
      const T* betas, cl_mem c_buffer, const size_t* c_offsets, size_t c_ld, size_t batch, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const auto a = hone::MatrixList{a_buffer, a_ld, a_offsets};
  const auto b = hone::MatrixList{b_buffer, b_ld, b_offsets};
  const auto c = hone::MatrixList{c_buffer, c_ld, c_offsets};
  return Checks(sizeof(Own), {m, n, k}, layout)
      .operand(kA, matrix(m, k, transa), a, batch)
      .operand(kB, matrix(k, n, transb), b, batch)
      .operand(kC, matrix(m, n), c, batch)
      .then(queue, [&] { return served::gemm_batched<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Transpose>(transa), static_cast<hone::Transpose>(transb), m, n, k, scalars(alphas,
      batch).data(), a, b, scalars(betas, batch).data(), c, batch, *queue, event); });
}
template decltype(GemmBatched<cl_half>) GemmBatched<cl_half>;
template decltype(GemmBatched<float>) GemmBatched<float>;
template decltype(GemmBatched<double>) GemmBatched<double>;
template decltype(GemmBatched<std::complex<float>>) GemmBatched<std::complex<float>>;
template decltype(GemmBatched<std::complex<double>>) GemmBatched<std::complex<double>>;

template <typename T>
StatusCode Symm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, T beta, cl_mem c_buffer, size_t c_offset,
      size_t c_ld, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, square(side, m, n), a)
      .operand(kB, matrix(m, n), b)
      .operand(kC, matrix(m, n), c)
      .then(queue, [&] { return served::symm<Own>(static_cast<hone::Layout>(layout), static_cast<hone::Side>(side),
      static_cast<hone::Triangle>(triangle), m, n, scalar(alpha), a, b, scalar(beta), c, *queue, event); });
}
template decltype(Symm<cl_half>) Symm<cl_half>;
template decltype(Symm<float>) Symm<float>;
template decltype(Symm<double>) Symm<double>;
template decltype(Symm<std::complex<float>>) Symm<std::complex<float>>;
template decltype(Symm<std::complex<double>>) Symm<std::complex<double>>;

template <typename T>
StatusCode Hemm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, T beta, cl_mem c_buffer, size_t c_offset,
      size_t c_ld, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, square(side, m, n), a)
      .operand(kB, matrix(m, n), b)
      .operand(kC, matrix(m, n), c)
      .then(queue, [&] { return served::hemm<Own>(static_cast<hone::Layout>(layout), static_cast<hone::Side>(side),
      static_cast<hone::Triangle>(triangle), m, n, scalar(alpha), a, b, scalar(beta), c, *queue, event); });
}
template decltype(Hemm<std::complex<float>>) Hemm<std::complex<float>>;
template decltype(Hemm<std::complex<double>>) Hemm<std::complex<double>>;

template <typename T>
StatusCode Syrk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, T beta, cl_mem c_buffer, size_t c_offset, size_t c_ld, cl_command_queue* queue, cl_event*
      event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {n, k}, layout)
      .operand(kA, matrix(n, k, trans), a)
      .operand(kC, matrix(n, n), c)
      .then(queue, [&] { return served::syrk<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(trans), n, k, scalar(alpha), a, scalar(beta),
      c, *queue, event); });
}
template decltype(Syrk<cl_half>) Syrk<cl_half>;
template decltype(Syrk<float>) Syrk<float>;
template decltype(Syrk<double>) Syrk<double>;
template decltype(Syrk<std::complex<float>>) Syrk<std::complex<float>>;
template decltype(Syrk<std::complex<double>>) Syrk<std::complex<double>>;

template <typename T>
StatusCode Herk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, T beta, cl_mem c_buffer, size_t c_offset, size_t c_ld, cl_command_queue* queue, cl_event*
      event) {
  using Own = std::complex<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {n, k}, layout)
      .operand(kA, matrix(n, k, trans), a)
      .operand(kC, matrix(n, n), c)
      .then(queue, [&] { return served::herk<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(trans), n, k, alpha, a, beta, c, *queue,
      event); });
}
template decltype(Herk<float>) Herk<float>;
template decltype(Herk<double>) Herk<double>;

template <typename T>
StatusCode Syr2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, T beta, cl_mem c_buffer, size_t c_offset,
      size_t c_ld, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {n, k}, layout)
      .operand(kA, matrix(n, k, trans), a)
      .operand(kB, matrix(n, k, trans), b)
      .operand(kC, matrix(n, n), c)
      .then(queue, [&] { return served::syr2k<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(trans), n, k, scalar(alpha), a, b,
      scalar(beta), c, *queue, event); });
}
template decltype(Syr2k<cl_half>) Syr2k<cl_half>;
template decltype(Syr2k<float>) Syr2k<float>;
template decltype(Syr2k<double>) Syr2k<double>;
template decltype(Syr2k<std::complex<float>>) Syr2k<std::complex<float>>;
template decltype(Syr2k<std::complex<double>>) Syr2k<std::complex<double>>;

template <typename T, typename U>
StatusCode Her2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, cl_mem a_buffer, size_t
      a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld, U beta, cl_mem c_buffer, size_t c_offset,
      size_t c_ld, cl_command_queue* queue, cl_event* event) {
  using Own = T;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  const auto c = hone::MatrixView(c_buffer, c_ld, c_offset);
  return Checks(sizeof(Own), {n, k}, layout)
      .operand(kA, matrix(n, k, trans), a)
      .operand(kB, matrix(n, k, trans), b)
      .operand(kC, matrix(n, n), c)
      .then(queue, [&] { return served::her2k<Own>(static_cast<hone::Layout>(layout),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(trans), n, k, scalar(alpha), a, b, beta, c,
      *queue, event); });
}
template decltype(Her2k<std::complex<float>, float>) Her2k<std::complex<float>, float>;
template decltype(Her2k<std::complex<double>, double>) Her2k<std::complex<double>, double>;

template <typename T>
StatusCode Trmm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n, T
      alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, square(side, m, n), a)
      .operand(kB, matrix(m, n), b)
      .then(queue, [&] { return served::trmm<Own>(static_cast<hone::Layout>(layout), static_cast<hone::Side>(side),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), m, n, scalar(alpha), a, b, *queue, event); });
}
template decltype(Trmm<cl_half>) Trmm<cl_half>;
template decltype(Trmm<float>) Trmm<float>;
template decltype(Trmm<double>) Trmm<double>;
template decltype(Trmm<std::complex<float>>) Trmm<std::complex<float>>;
template decltype(Trmm<std::complex<double>>) Trmm<std::complex<double>>;

template <typename T>
StatusCode Trsm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n, T
      alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer, size_t b_offset, size_t b_ld,
      cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  const auto a = hone::MatrixView(a_buffer, a_ld, a_offset);
  const auto b = hone::MatrixView(b_buffer, b_ld, b_offset);
  return Checks(sizeof(Own), {m, n}, layout)
      .operand(kA, square(side, m, n), a)
      .operand(kB, matrix(m, n), b)
      .then(queue, [&] { return served::trsm<Own>(static_cast<hone::Layout>(layout), static_cast<hone::Side>(side),
      static_cast<hone::Triangle>(triangle), static_cast<hone::Transpose>(transa),
      static_cast<hone::Diagonal>(diagonal), m, n, scalar(alpha), a, b, *queue, event); });
}
template decltype(Trsm<cl_half>) Trsm<cl_half>;
template decltype(Trsm<float>) Trsm<float>;
template decltype(Trsm<double>) Trsm<double>;
template decltype(Trsm<std::complex<float>>) Trsm<std::complex<float>>;
template decltype(Trsm<std::complex<double>>) Trsm<std::complex<double>>;

template <typename T>
StatusCode Im2col(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h, size_t kernel_w,
      size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w, size_t dilation_h, size_t dilation_w, cl_mem
      image_buffer, size_t image_offset, cl_mem columns_buffer, size_t columns_offset, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto windows = hone_windows{channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, {stride_h,
      stride_w}, {dilation_h, dilation_w}, mode == KernelMode::kConvolution};
  const auto image = hone::ArrayView(image_buffer, image_offset);
  const auto columns = hone::ArrayView(columns_buffer, columns_offset);
  return Checks(sizeof(Own), {channels, height, width})
      .then(queue, [&] { return served::im2col<Own>(windows, image, columns, *queue, event); });
}
template decltype(Im2col<cl_half>) Im2col<cl_half>;
template decltype(Im2col<float>) Im2col<float>;
template decltype(Im2col<double>) Im2col<double>;
template decltype(Im2col<std::complex<float>>) Im2col<std::complex<float>>;
template decltype(Im2col<std::complex<double>>) Im2col<std::complex<double>>;

template <typename T>
StatusCode Col2im(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h, size_t kernel_w,
      size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w, size_t dilation_h, size_t dilation_w, cl_mem
      columns_buffer, size_t columns_offset, cl_mem image_buffer, size_t image_offset, cl_command_queue* queue,
      cl_event* event) {
  using Own = Element<T>;
  const auto windows = hone_windows{channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, {stride_h,
      stride_w}, {dilation_h, dilation_w}, mode == KernelMode::kConvolution};
  const auto columns = hone::ArrayView(columns_buffer, columns_offset);
  const auto image = hone::ArrayView(image_buffer, image_offset);
  return Checks(sizeof(Own), {channels, height, width})
      .then(queue, [&] { return served::col2im<Own>(windows, columns, image, *queue, event); });
}
template decltype(Col2im<cl_half>) Col2im<cl_half>;
template decltype(Col2im<float>) Col2im<float>;
template decltype(Col2im<double>) Col2im<double>;
template decltype(Col2im<std::complex<float>>) Col2im<std::complex<float>>;
template decltype(Col2im<std::complex<double>>) Col2im<std::complex<double>>;

template <typename T>
StatusCode Convgemm(KernelMode mode, size_t channels, size_t height, size_t width, size_t kernel_h, size_t kernel_w,
      size_t pad_h, size_t pad_w, size_t stride_h, size_t stride_w, size_t dilation_h, size_t dilation_w, size_t
      filters, size_t batch, cl_mem image_buffer, size_t image_offset, cl_mem weights_buffer, size_t weights_offset,
      cl_mem result_buffer, size_t result_offset, cl_command_queue* queue, cl_event* event) {
  using Own = Element<T>;
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const auto windows = hone_windows{channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, {stride_h,
      stride_w}, {dilation_h, dilation_w}, mode == KernelMode::kConvolution};
  const auto image = hone::ArrayView(image_buffer, image_offset);
  const auto weights = hone::ArrayView(weights_buffer, weights_offset);
  const auto result = hone::ArrayView(result_buffer, result_offset);
  return Checks(sizeof(Own), {filters, channels, height, width})
      .operand(kB, filter_elements(windows, filters), weights)
      .operand(kC, output_elements(windows, filters, batch), result)
      .then(queue, [&] { return served::convgemm<Own>(windows, filters, batch, image, weights, result, *queue, event);
      });
}
template decltype(Convgemm<cl_half>) Convgemm<cl_half>;
template decltype(Convgemm<float>) Convgemm<float>;
template decltype(Convgemm<double>) Convgemm<double>;
/* clang-format on */
