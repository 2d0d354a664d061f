hone_component(report
  SOURCES chart.cpp comparison.cpp details.cpp html.cpp kernel_maps.cpp markup.cpp overview.cpp
          page.cpp parameters.cpp review.cpp
  USES hone_database)
hone_embed(hone_report database/report/sources.hpp hone::report::sources style.css)
