find_package(benchmark REQUIRED CONFIG)
add_custom_target(benchmarks)
add_library(benchmark_main OBJECT main/main.cpp)
target_link_libraries(benchmark_main PUBLIC crowdspin::core benchmark::benchmark)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} ${source})
  target_link_libraries(benchmark_${name} PRIVATE crowdspin::rhythms crowdspin::cooperation
                                                  crowdspin::inputs benchmark_main)
  add_dependencies(benchmarks benchmark_${name})
endforeach()

target_link_libraries(benchmark_limits PRIVATE PkgConfig::highway)
target_include_directories(benchmark_limits PRIVATE .)
set_target_properties(benchmark_limits PROPERTIES UNITY_BUILD OFF)
