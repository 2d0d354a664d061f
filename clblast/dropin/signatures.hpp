// The parameters that recur in CLBlast's C and C++ routines.
#pragma once

#define VECTOR(x) cl_mem x, size_t x##_offset, size_t x##_inc
#define MATRIX(a) cl_mem a, size_t a##_offset, size_t a##_ld
#define RESULT cl_mem result, size_t result_offset
#define QUEUE cl_command_queue *queue, cl_event *event

// The same, as arguments.
#define PASS_VECTOR(x) x, x##_offset, x##_inc
#define PASS_MATRIX(a) a, a##_offset, a##_ld
