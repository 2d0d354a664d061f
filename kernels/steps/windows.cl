// Between images and the matrix whose rows are the windows that a convolution slides over them. That matrix is
// column-major, and has a column for each channel and tap. A step's tiles lie over what it writes.

#define WINDOW_ARGUMENTS                                                                                          \
  const int height, const int width, const int kernel_h, const int kernel_w, const int pad_h, const int pad_w,     \
      const int stride_h, const int stride_w, const int dilation_h, const int dilation_w, const int output_h,      \
      const int output_w, const int flipped, const int channels, global stored *image, const long offset_image, \
      global stored *matrix, const long offset_matrix
#define TAPS (kernel_h * kernel_w)
#define TAP(t) (flipped ? TAPS - 1 - (t) : (t))

// The images of a batch are only further channels.
STEP im2col(WINDOW_ARGUMENTS) {
  const int windows = output_h * output_w;
  const Tile tile = find_tile(windows, channels * TAPS);
  FOR_EACH_ELEMENT(tile, windows, channels * TAPS) {
    const int tap = TAP(j % TAPS);
    const int y = i / output_w * stride_h + tap / kernel_w * dilation_h - pad_h;
    const int x = i % output_w * stride_w + tap % kernel_w * dilation_w - pad_w;
    const bool is_inside = y >= 0 && y < height && x >= 0 && x < width;
    matrix[offset_matrix + (long)j * windows + i] =
        is_inside ? image[offset_image + ((long)(j / TAPS) * height + y) * width + x] : (stored)(0);
  }
}

// Each pixel gathers from the windows that have it, so the order of its sum is fixed.
STEP col2im(WINDOW_ARGUMENTS) {
  const Tile tile = find_tile(height * width, channels);
  FOR_EACH_ELEMENT(tile, height * width, channels) {
    global stored* pixel = image + offset_image + (long)j * height * width + i;
    number sum = ZERO;
    for (int down = 0; down < kernel_h; ++down) {
      const int y = i / width + pad_h - down * dilation_h;
      if (y < 0 || y % stride_h != 0 || y / stride_h >= output_h) continue;
      for (int across = 0; across < kernel_w; ++across) {
        const int x = i % width + pad_w - across * dilation_w;
        if (x < 0 || x % stride_w != 0 || x / stride_w >= output_w) continue;
        const long column = (long)j * TAPS + TAP(down * kernel_w + across);
        sum += widen(matrix[offset_matrix + (column * output_h + y / stride_h) * output_w + x / stride_w]);
      }
    }
    *pixel = narrow(widen(*pixel) + sum);
  }
}
