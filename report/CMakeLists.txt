hone_component(report
  SOURCES chart.cpp comparison.cpp details.cpp html.cpp kernel_maps.cpp overview.cpp page.cpp parameters.cpp review.cpp
  USES hone_database pugixml::pugixml)
hone_embed(hone_report report/sources.hpp hone::report::sources style.css)
