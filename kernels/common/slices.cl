// For a kernel whose work may be cut into slices. With HANDOFF, the group that finishes the last of `slices_here` joins
// them. Where that is 0, or without HANDOFF, a further launch does.
#if HANDOFF
#define HANDOFF_ARGUMENTS , global int *counters, const int slices_here
#define DECLARE_HANDOFF local int arrivals;
#else
#define HANDOFF_ARGUMENTS
#define DECLARE_HANDOFF
#endif
