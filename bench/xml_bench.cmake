galley_benchmark(xml SOURCES xml_bench.cpp USES galley_data galley_test_support pugixml::pugixml)
