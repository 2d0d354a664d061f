// The parameters that recur in CLBlast's C and C++ routines.
#pragma once

#define VECTOR(x) cl_mem x, size_t x##_offset, size_t x##_inc
#define MATRIX(a) cl_mem a, size_t a##_offset, size_t a##_ld
#define ARRAY(a) cl_mem a, size_t a##_offset
#define RESULT ARRAY(result)
#define WINDOWS                                                                                               \
  size_t channels, size_t height, size_t width, size_t kernel_h, size_t kernel_w, size_t pad_h, size_t pad_w, \
      size_t stride_h, size_t stride_w, size_t dilation_h, size_t dilation_w
#define QUEUE cl_command_queue *queue, cl_event *event

// The same, as arguments.
#define PASS_VECTOR(x) x, x##_offset, x##_inc
#define PASS_MATRIX(a) a, a##_offset, a##_ld
#define PASS_ARRAY(a) a, a##_offset
#define PASS_WINDOWS \
  channels, height, width, kernel_h, kernel_w, pad_h, pad_w, stride_h, stride_w, dilation_h, dilation_w

// Both for a square matrix A in each storage, and for its sizes.
#define STORED_FULL MATRIX(a)
#define STORED_BANDED MATRIX(a)
#define STORED_PACKED ARRAY(a)
#define PASS_FULL PASS_MATRIX(a)
#define PASS_BANDED PASS_MATRIX(a)
#define PASS_PACKED PASS_ARRAY(a)
#define ORDER_FULL size_t n
#define ORDER_BANDED size_t n, size_t k
#define ORDER_PACKED size_t n
#define PASS_ORDER_FULL n
#define PASS_ORDER_BANDED n, k
#define PASS_ORDER_PACKED n
