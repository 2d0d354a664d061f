hone_component(report SOURCES chart.cpp page.cpp sections.cpp USES hone_lookup pugixml::pugixml)
hone_embed(hone_report report/sources.hpp hone::report::sources style.css)
