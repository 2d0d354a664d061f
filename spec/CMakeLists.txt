# What libhone needs in order to look a user's kernel up.
hone_component(spec
  SOURCES data.cpp defaults.cpp family.cpp invocation.cpp npy.cpp references.cpp
          expression/evaluation.cpp expression/operations.cpp expression/parser.cpp expression/tokens.cpp expression/value.cpp
          reading/arguments.cpp reading/literals.cpp reading/programs.cpp reading/reader.cpp reading/section.cpp
          reading/sources.cpp reading/space.cpp
  USES hone_lookup)
# It uses the names of Python's functions unqualified.
set_source_files_properties(expression/operations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(HONE_LIBRARY_ONLY)
  return()
endif()

hone_component(spec_tuning
  SOURCES tuning/comparison.cpp tuning/examiner.cpp tuning/guarded_buffer.cpp tuning/other_sizes.cpp
          tuning/signature.cpp tuning/size_checks.cpp tuning/target.cpp
  USES hone_spec hone_tuner)
