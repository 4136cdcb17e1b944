find_package(benchmark REQUIRED CONFIG)
add_custom_target(benchmarks)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} ${source})
  target_link_libraries(benchmark_${name} PRIVATE crowdspin::analysis crowdspin::cooperation
                                                  benchmark::benchmark_main)
  add_dependencies(benchmarks benchmark_${name})
endforeach()
